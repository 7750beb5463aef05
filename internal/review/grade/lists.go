package grade

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A list is one kind of named entries: prompts, resources, templates, or the
// arguments of one prompt.
type list struct {
	// place is that of the list. Its Path, if any, starts those of the entries.
	place contract.Place
	// noun starts each message, and key is the member that names an entry.
	noun, key      string
	removed, added Rule
}

type entry struct {
	*jsonv.Value
	name  string
	index int
}

func listChanges(before, after *contract.Snapshot) []Change {
	parse := func(raws []json.RawMessage) []*jsonv.Value {
		values := make([]*jsonv.Value, len(raws))
		for i, raw := range raws {
			values[i] = withoutNoise(jsonv.Of(raw))
		}
		return values
	}
	prompts := list{contract.Place{In: contract.InPrompts, Pointer: "/prompts"}, "prompt", "name", promptRemoved, promptAdded}
	resources := list{contract.Place{In: contract.InResources, Pointer: "/resources"}, "resource", "uri", resourceRemoved, resourceAdded}
	templates := list{contract.Place{In: contract.InTemplates, Pointer: "/resourceTemplates"}, "template", "uriTemplate", templateRemoved, templateAdded}
	return slices.Concat(
		prompts.changes(parse(before.Prompts), parse(after.Prompts)),
		resources.changes(parse(before.Resources), parse(after.Resources)),
		templates.changes(parse(before.Templates), parse(after.Templates)),
	)
}

// withoutNoise drops when a resource was last modified, which is no part of the contract.
func withoutNoise(v *jsonv.Value) *jsonv.Value {
	if annotations := v.Get("annotations"); annotations.Get("lastModified") != nil {
		return v.With("annotations", annotations.With("lastModified", nil))
	}
	return v
}

func (l list) changes(before, after []*jsonv.Value) []Change {
	pairs, removed, added := match(l.entries(before), l.entries(after),
		func(e entry) string { return e.name }, func(a, b entry) bool { return jsonv.Equal(a.Value, b.Value) })
	var changes []Change
	for _, pair := range pairs {
		changes = append(changes, l.edits(pair[0], pair[1])...)
	}
	renamed := renames(l.identities(removed), l.identities(added))
	former := map[string]entry{}
	for _, e := range removed {
		place := l.placeOf(e)
		place.Pointer = l.place.Pointer
		changes = append(changes, l.removed.at(place, l.subject(e)+" removed"+suggestion(renamed[e.name])))
		if name, ok := renamed[e.name]; ok && l.added == promptAdded {
			former[name] = e
		}
	}
	for _, e := range added {
		c := l.added.at(l.placeOf(e), l.subject(e)+" added")
		if l.isRequired(e) {
			c = argumentRequired.at(c.Place, c.Message+", and required")
		}
		if was, ok := former[e.name]; ok {
			changes = append(changes, acrossRename(c, was.name, l.edits(was, e))...)
		} else {
			c.Texts = entryTexts(e.Value)
			changes = append(changes, c)
		}
	}
	return changes
}

// edits compares two versions of one entry.
func (l list) edits(a, b entry) []Change {
	place, subject := l.placeOf(b), l.subject(b)
	text := func(rule Rule, key string) []Change {
		at := place
		at.Pointer = jsonv.Pointer(place.Pointer, key)
		return rule.prose(at, subject+" "+key, a.Get(key).Text(), b.Get(key).Text())
	}
	changes := slices.Concat(text(descriptionChanged, "description"), text(titleChanged, "title"))
	judged := []string{l.key, "description", "title"}
	switch l.added {
	case promptAdded:
		arguments := list{place, subject + " argument", "name", argumentRemoved, argumentAdded}
		arguments.place.Pointer += "/arguments"
		changes = append(changes, arguments.changes(a.Get("arguments").Items(), b.Get("arguments").Items())...)
		judged = append(judged, "arguments")
	case argumentAdded:
		if was, is := l.isRequired(a), l.isRequired(b); is && !was {
			changes = append(changes, argumentRequired.at(place, subject+" is now required"))
		} else if was && !is {
			changes = append(changes, argumentOptional.at(place, subject+" is no longer required"))
		}
		judged = append(judged, "required")
	}
	return append(changes, fieldChanges(place, subject+" ", a.Value, b.Value, judged...)...)
}

func (l list) isRequired(e entry) bool { return l.added == argumentAdded && e.Get("required").IsTrue() }

func (l list) entries(values []*jsonv.Value) []entry {
	entries := make([]entry, len(values))
	for i, v := range values {
		entries[i] = entry{v, v.Get(l.key).Text(), i}
	}
	return entries
}

func (l list) identities(entries []entry) []identity {
	all := make([]identity, len(entries))
	for i, e := range entries {
		all[i] = identity{name: e.name, prose: e.Get("description").Text()}
		if l.key != "name" {
			all[i].build = e.Get("name").Text()
		}
	}
	return all
}

func (l list) subject(e entry) string { return l.noun + " " + jsonv.NewString(e.name).String() }

func (l list) placeOf(e entry) contract.Place {
	place := l.place
	if place.Pointer += "/" + strconv.Itoa(e.index); place.Path == "" {
		place.Path = e.name
	} else {
		place.Path = jsonv.FieldPath(place.Path, e.name)
	}
	return place
}
