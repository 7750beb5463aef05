package grade

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// fieldChanges reports the members of two objects that differ, but for some
// that are judged elsewhere. The subject starts each message.
func fieldChanges(place contract.Place, subject string, a, b *jsonv.Value, judged ...string) []Change {
	for _, key := range judged {
		if a.Get(key) != nil {
			a = a.With(key, nil)
		}
		if b.Get(key) != nil {
			b = b.With(key, nil)
		}
	}
	return memberChanges(place, subject, "", a, b)
}

// memberChanges descends into objects, so that no difference hides behind
// another, and the same one reads the same in every tool. Path is that of a and b.
func memberChanges(place contract.Place, subject, path string, a, b *jsonv.Value) []Change {
	gone, added := onlyIn(a, b), onlyIn(b, a)
	isRename := len(gone) == 1 && len(added) == 1 && a.Get(gone[0]).Kind() == jsonv.Object && jsonv.Equal(a.Get(gone[0]), b.Get(added[0]))
	var changes []Change
	for _, key := range keysOf(a, b) {
		was, now := orAbsent(a.Get(key)), orAbsent(b.Get(key))
		at, name := place, jsonv.FieldPath(path, key)
		at.Path, at.Pointer = jsonv.FieldPath(place.Path, key), jsonv.Pointer(place.Pointer, key)
		switch {
		case jsonv.Equal(was, now), isRename && key == gone[0]:
		case isRename && key == added[0]:
			changes = append(changes, metadataChanged.at(at, subject+jsonv.FieldPath(path, gone[0])+" was renamed to "+name))
		case now.Kind() == jsonv.Object && (was == nil || was.Kind() == jsonv.Object):
			changes = append(changes, memberChanges(at, subject, name, was, now)...)
		default:
			changes = append(changes, metadataChanged.at(at, subject+valueChange(name, was, now)))
		}
	}
	return changes
}

// onlyIn returns the keys that object a has a value for, and b has not.
func onlyIn(a, b *jsonv.Value) []string {
	return slices.DeleteFunc(keysOf(a, nil), func(key string) bool { return orAbsent(a.Get(key)) == nil || orAbsent(b.Get(key)) != nil })
}

// valueChange words the first place at which two values differ.
func valueChange(name string, a, b *jsonv.Value) string {
	keys, was, now := firstDifference(a, b)
	if path := a.PathTo(keys); strings.HasPrefix(path, "[") {
		name += path
	} else if path != "" {
		name += "." + path
	}
	return name + " " + step(was, now)
}

func step(was, now *jsonv.Value) string {
	switch {
	case was == nil:
		return "added: " + now.Brief()
	case now == nil:
		return "removed"
	case was.Brief() == now.Brief():
		return "changed"
	}
	return "changed from " + was.Brief() + " to " + now.Brief()
}

// firstDifference descends into two unequal values, to the first place at which
// they differ.
func firstDifference(a, b *jsonv.Value) (keys []string, was, now *jsonv.Value) {
	for a.Kind() == b.Kind() {
		children := slices.Sorted(slices.Values(keysOf(a, b)))
		for i := range max(len(a.Items()), len(b.Items())) {
			children = append(children, strconv.Itoa(i))
		}
		i := slices.IndexFunc(children, func(key string) bool { return !jsonv.Equal(a.Child(key), b.Child(key)) })
		if i < 0 {
			break
		}
		keys, a, b = append(keys, children[i]), a.Child(children[i]), b.Child(children[i])
	}
	return keys, a, b
}
