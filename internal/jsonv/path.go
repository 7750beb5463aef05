package jsonv

import (
	"strconv"
	"strings"
	"unicode"
)

// FieldPath extends a path, as a person writes one, by a member's key:
// notes[].due. A key that could be misread is quoted: headers["a.b"].
func FieldPath(path, key string) string { return path + fieldStep(key, path == "") }

func fieldStep(key string, first bool) string {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-$@/:", r)
	}
	switch {
	case key == "" || strings.ContainsFunc(key, odd):
		return "[" + string(AppendString(nil, key)) + "]"
	case first:
		return key
	}
	return "." + key
}

// AnyFieldPath extends a path by every member of a map: labels.*.
func AnyFieldPath(path string) string { return strings.TrimPrefix(path+".*", ".") }

// ItemPath extends a path by one item of an array: pair[0].
func ItemPath(path string, i int) string { return path + "[" + strconv.Itoa(i) + "]" }

// AnyItemPath extends a path by every item of an array: notes[].
func AnyItemPath(path string) string { return path + "[]" }

// Pointer extends a JSON Pointer by keys and indexes.
func Pointer(pointer string, keys ...string) string {
	for _, key := range keys {
		pointer += "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
	}
	return pointer
}

// PointerKeys splits a JSON Pointer into its keys and indexes.
func PointerKeys(pointer string) []string {
	keys := strings.Split(pointer, "/")[1:]
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
	}
	return keys
}

// Child returns the member or item that one key of a JSON Pointer names, or nil.
func (v *Value) Child(key string) *Value {
	if v.Kind() != Array {
		return v.Get(key)
	}
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(v.items) && key == strconv.Itoa(i) {
		return v.items[i]
	}
	return nil
}

// PathTo returns the path, as a person writes one, of what the keys of a JSON
// Pointer lead to inside v.
func (v *Value) PathTo(keys []string) string { return v.path(keys, true) }

// AnyItemPathTo is [Value.PathTo] without the indexes: notes[].due.
func (v *Value) AnyItemPathTo(keys []string) string { return v.path(keys, false) }

func (v *Value) path(keys []string, indexes bool) string {
	var path strings.Builder
	for _, key := range keys {
		switch {
		case v.Kind() != Array:
			path.WriteString(fieldStep(key, path.Len() == 0))
		case indexes:
			path.WriteString("[" + key + "]")
		default:
			path.WriteString("[]")
		}
		v = v.Child(key)
	}
	return path.String()
}

// Walk calls visit for v and for each value inside it, parents first, with the
// keys of its JSON Pointer. The keys are valid only during the call.
func (v *Value) Walk(visit func(keys []string, v *Value)) {
	if v != nil {
		v.walk(make([]string, 0, 16), visit)
	}
}

func (v *Value) walk(keys []string, visit func([]string, *Value)) {
	visit(keys, v)
	for i, item := range v.Items() {
		item.walk(append(keys, strconv.Itoa(i)), visit)
	}
	for _, m := range v.Members() {
		m.Value.walk(append(keys, m.Key), visit)
	}
}

// Depth returns how many arrays and objects lie around the innermost value of v,
// or are empty there.
func (v *Value) Depth() int {
	if v.Kind() < Array {
		return 0
	}
	deepest := 0
	for _, item := range v.items {
		deepest = max(deepest, item.Depth())
	}
	for _, m := range v.members {
		deepest = max(deepest, m.Value.Depth())
	}
	return 1 + deepest
}
