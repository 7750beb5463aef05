// Package gotype knows what encoding/json does with a Go type: the schema of
// the JSON that it reads and writes, and where a value of the type lies in that
// JSON. Encoding and decoding themselves are left to encoding/json.
package gotype

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// field is a struct field that is a member of the struct's JSON object.
type field struct {
	reflect.StructField // Index runs from the outermost struct

	key       string
	tagged    bool // key comes from the json tag
	omittable bool // omitempty or omitzero
	quoted    bool // the string option, on a kind that takes it
	// via are the embedded pointers that the field is promoted through.
	via []reflect.StructField
}

type fieldSet struct {
	list  []*field // in the order written
	byKey map[string]*field
}

var fieldSets sync.Map // reflect.Type → *fieldSet

func fieldsOf(t reflect.Type) *fieldSet {
	if set, ok := fieldSets.Load(t); ok {
		return set.(*fieldSet)
	}
	set := &fieldSet{byKey: map[string]*field{}}
	candidates := candidateFields(t)
	rivals := map[string][]*field{}
	for _, f := range candidates {
		rivals[f.key] = append(rivals[f.key], f)
	}
	for _, f := range candidates {
		if !slices.ContainsFunc(rivals[f.key], func(g *field) bool { return g != f && !f.beats(g) }) {
			set.list = append(set.list, f)
			set.byKey[f.key] = f
		}
	}
	slices.SortFunc(set.list, func(f, g *field) int { return slices.Compare(f.Index, g.Index) })
	fieldSets.Store(t, set)
	return set
}

// beats reports whether f hides g, which has the same key.
func (f *field) beats(g *field) bool {
	if len(f.Index) != len(g.Index) {
		return len(f.Index) < len(g.Index)
	}
	return f.tagged && !g.tagged
}

// candidateFields lists the fields of t and of the structs that it embeds, level
// by level, hidden ones included.
func candidateFields(t reflect.Type) (found []*field) {
	expanded := map[reflect.Type]int{} // the depth at which each struct was first met
	for queue := []*field{{StructField: reflect.StructField{Type: t}}}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		holder := pointee(parent.Type)
		depth, again := expanded[holder]
		if again && depth < len(parent.Index) {
			continue
		}
		expanded[holder] = len(parent.Index)
		for i := range holder.NumField() {
			f, ok := newField(parent, holder.Field(i))
			switch {
			case !ok:
			case f.tagged || !f.Anonymous || pointee(f.Type).Kind() != reflect.Struct:
				found = append(found, f)
			case !again: // a struct embedded twice conflicts in its own fields only
				queue = append(queue, f)
			}
		}
	}
	return found
}

func newField(parent *field, sf reflect.StructField) (*field, bool) {
	tag := sf.Tag.Get("json")
	kind := pointee(sf.Type).Kind()
	if visible := sf.IsExported() || sf.Anonymous && kind == reflect.Struct; !visible || tag == "-" {
		return nil, false
	}
	options := strings.Split(tag, ",")
	key, options := options[0], options[1:]
	f := &field{
		StructField: sf,
		key:         sf.Name,
		omittable:   slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero"),
		quoted:      slices.Contains(options, "string") && isQuotable(kind),
		via:         parent.via,
	}
	f.Index = slices.Concat(parent.Index, sf.Index)
	if parent.Type.Kind() == reflect.Pointer {
		f.via = append(slices.Clone(parent.via), parent.StructField)
	}
	if key != "" && !strings.ContainsFunc(key, isReserved) {
		f.key, f.tagged = key, true
	}
	return f, true
}

// isReserved reports whether r in a tag's name makes encoding/json ignore it.
func isReserved(r rune) bool {
	if r <= unicode.MaxASCII {
		return !unicode.IsPrint(r) || strings.ContainsRune("\"'`\\", r)
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// pointee follows one unnamed pointer, as encoding/json does for a field.
func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		return t.Elem()
	}
	return t
}
