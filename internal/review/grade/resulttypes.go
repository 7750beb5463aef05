package grade

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking"
	"github.com/mcpsnap/mcpsnap/internal/masking/shape"
)

// compareTypes finds the fields that are gone or have another type. It is given
// all the values that each result has at a path, since a path stands for every
// item of a list.
//
// The items of a list need not be alike, so a list of another length may lack a
// field or bring in a type by chance. Then only what held for all the old items
// is a promise. sameItems says that no list on the way has changed in length.
func (d *resultDiff) compareTypes(path string, was, now []*jsonv.Value, sameItems bool) {
	if len(was) == 0 || len(now) == 0 {
		return
	}
	if d.shapes {
		was, now = choices(was), choices(now)
	}
	sameItems = d.shapes || sameItems && len(was) == len(now)
	oldTypes, newTypes := d.typesOf(was), d.typesOf(now)
	novel := slices.DeleteFunc(slices.Clone(newTypes), func(t valueType) bool { return slices.ContainsFunc(oldTypes, t.agrees) })
	// A null tells nothing of what the field holds at other times.
	onlyNull := slices.Equal(oldTypes, []valueType{{kind: jsonv.Null}})
	if len(novel) > 0 && !onlyNull && (sameItems || len(novel) == len(newTypes)) {
		d.broke(resultTypeChanged, path, "changed type from "+typeWords(oldTypes)+" to "+typeWords(newTypes))
	}
	d.compareTypes(jsonv.AnyItemPath(path), items(was), items(now), sameItems)
	d.compareFields(path, objects(was), objects(now), sameItems)
}

func (d *resultDiff) compareFields(path string, was, now []*jsonv.Value, sameItems bool) {
	if len(was) == 0 || len(now) == 0 {
		return
	}
	before, after := fieldsOf(was, d.shapes), fieldsOf(now, d.shapes)
	if isMap(before.names) && isMap(after.names) {
		d.compareTypes(jsonv.AnyFieldPath(path), entries(was), entries(now), sameItems)
		return
	}
	var removed, added []identity
	for _, name := range before.names {
		a, b := before.values[name], after.values[name]
		if len(b) == 0 && (sameItems || len(a) == len(was)) {
			removed = append(removed, d.fieldIdentity(name, a))
		} else if after.optional[name] && !before.optional[name] {
			d.broke(resultFieldRemoved, jsonv.FieldPath(path, name), "is now missing at times")
		}
		if !slices.EqualFunc(a, b, sameScalar) { // most fields are, and in a deep result each path is long
			d.compareTypes(jsonv.FieldPath(path, name), a, b, sameItems)
		}
	}
	for _, name := range after.names {
		if before.values[name] == nil {
			added = append(added, d.fieldIdentity(name, after.values[name]))
		}
	}
	renamed := renames(removed, added)
	for _, field := range removed {
		d.broke(resultFieldRemoved, jsonv.FieldPath(path, field.name), "is gone"+suggestion(renamed[field.name]))
		if name, ok := renamed[field.name]; ok {
			d.said[jsonv.FieldPath(path, name)] = true
		}
	}
}

func sameScalar(a, b *jsonv.Value) bool { return a.Kind() < jsonv.Array && jsonv.Equal(a, b) }

func (d *resultDiff) broke(rule Rule, path, words string) {
	place := d.place
	place.Path, d.said[path] = path, true
	d.changes = append(d.changes, rule.at(place, "sample "+place.Where()+" "+words))
}

// fieldIdentity lets a field be known by its first value, as a tool is by its description.
func (d *resultDiff) fieldIdentity(name string, values []*jsonv.Value) identity {
	id := identity{name: name, build: typeWords(d.typesOf(values))}
	if _, _, masked := masking.TypeOf(values[0]); !masked && len(values[0].String()) > len("false") {
		id.prose = values[0].Brief()
	}
	return id
}

// isMap reports whether the keys of an object are data, such as ids or dates.
func isMap(keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool {
		_, _, masked := masking.TypeOf(jsonv.NewString(key))
		stem := strings.TrimRightFunc(key, unicode.IsDigit)
		// In sha256 or line1, the digits belong to a name.
		isName := !strings.ContainsFunc(stem, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }) && len(stem) > 1
		return !masked && (isName || !strings.ContainsFunc(key, unicode.IsDigit))
	})
}

// A valueType is the JSON type that a value had before it was masked.
type valueType struct {
	// kind is Absent if the goldens do not say.
	kind jsonv.Kind
	// timeForm is set for a masked time.
	timeForm string
}

func (t valueType) agrees(u valueType) bool {
	return t.kind == jsonv.Absent || u.kind == jsonv.Absent ||
		t.kind == u.kind && (t.timeForm == u.timeForm || t.timeForm == "" || u.timeForm == "")
}

func (d *resultDiff) typesOf(values []*jsonv.Value) (types []valueType) {
	for _, v := range values {
		kind, timeForm, masked := masking.TypeOf(v)
		if masked && d.untyped {
			kind = jsonv.Absent
		}
		if t := (valueType{kind, timeForm}); !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	return types
}

func typeWords(types []valueType) string {
	words := make([]string, len(types))
	for i, t := range types {
		words[i] = t.timeForm
		if t.timeForm == "" {
			words[i] = t.kind.String()
		}
	}
	return strings.Join(words, " or ")
}

func objects(values []*jsonv.Value) []*jsonv.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v *jsonv.Value) bool { return v.Kind() != jsonv.Object })
}

func items(lists []*jsonv.Value) (all []*jsonv.Value) {
	for _, list := range lists {
		all = append(all, list.Items()...)
	}
	return all
}

func entries(maps []*jsonv.Value) (all []*jsonv.Value) {
	for _, v := range maps {
		for _, m := range v.Members() {
			all = append(all, m.Value)
		}
	}
	return all
}

func choices(shapes []*jsonv.Value) (all []*jsonv.Value) {
	for _, v := range shapes {
		all = append(all, shape.Choices(v)...)
	}
	return all
}

// A fieldSet is the members of several objects.
type fieldSet struct {
	names  []string
	values map[string][]*jsonv.Value
	// optional are those that a shape marks so.
	optional map[string]bool
}

func fieldsOf(objects []*jsonv.Value, areShapes bool) fieldSet {
	set := fieldSet{values: map[string][]*jsonv.Value{}, optional: map[string]bool{}}
	for _, v := range objects {
		for _, m := range v.Members() {
			if name, optional := shape.Member(m.Key); areShapes && optional {
				m.Key, set.optional[name] = name, true
			}
			if set.values[m.Key] == nil {
				set.names = append(set.names, m.Key)
			}
			set.values[m.Key] = append(set.values[m.Key], m.Value)
		}
	}
	return set
}
