// Package jsonfields says which fields of a struct encoding/json reads and
// writes, and under which keys.
//
// The fields of an embedded struct without a name in its json tag count as the
// outer struct's own. Of several fields with one key, the least deeply embedded
// wins, and at equal depth the one whose tag gives the key. After a tie, the
// object has no such key.
package jsonfields

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A Field is a struct field that is a member of the struct's JSON object.
type Field struct {
	reflect.StructField // Index runs from the outermost struct

	// Key is the member's name.
	Key string
	// Owner is the struct that declares the field.
	Owner reflect.Type
	// OmitEmpty and OmitZero are the options of those names in the json tag.
	OmitEmpty, OmitZero bool
	// Quoted is the string option, on a kind that takes it.
	Quoted bool
	// Via are the embedded pointers that the field is promoted through, outermost
	// first. Their Index runs from the outermost struct too.
	Via []reflect.StructField

	tagged bool // Key comes from the json tag
}

// Omittable reports whether the field's tag leaves some values out.
func (f *Field) Omittable() bool { return f.OmitEmpty || f.OmitZero }

// Fields are the members of a struct. All callers share them, and none may change them.
type Fields struct {
	// List is in the order that encoding/json writes.
	List  []*Field
	ByKey map[string]*Field
	// Hidden are the fields that lose their key to another, or tie for it.
	Hidden []*Field
}

var cache sync.Map // reflect.Type → *Fields

// Of returns the fields of a struct type.
func Of(t reflect.Type) *Fields {
	if fields, ok := cache.Load(t); ok {
		return fields.(*Fields)
	}
	fields := &Fields{ByKey: map[string]*Field{}}
	all := candidates(t)
	sameKey := map[string][]*Field{}
	for _, f := range all {
		sameKey[f.Key] = append(sameKey[f.Key], f)
	}
	for _, f := range all {
		if !slices.ContainsFunc(sameKey[f.Key], func(g *Field) bool { return g != f && !f.hides(g) }) {
			fields.List = append(fields.List, f)
			fields.ByKey[f.Key] = f
		} else {
			fields.Hidden = append(fields.Hidden, f)
		}
	}
	slices.SortFunc(fields.List, func(f, g *Field) int { return slices.Compare(f.Index, g.Index) })
	cache.Store(t, fields)
	return fields
}

// hides reports whether f wins over g, which has the same key.
func (f *Field) hides(g *Field) bool {
	if len(f.Index) != len(g.Index) {
		return len(f.Index) < len(g.Index)
	}
	return f.tagged && !g.tagged
}

// candidates lists the fields of t and of the structs that it embeds, level by
// level, hidden ones included.
func candidates(t reflect.Type) (found []*Field) {
	expanded := map[reflect.Type]int{} // the depth at which each struct was first met
	for queue := []*Field{{StructField: reflect.StructField{Type: t}}}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		owner := Pointee(parent.Type)
		depth, again := expanded[owner]
		if again && depth < len(parent.Index) {
			continue
		}
		expanded[owner] = len(parent.Index)
		for i := range owner.NumField() {
			f, ok := newField(parent, owner.Field(i))
			switch {
			case !ok:
			case f.tagged || !f.Anonymous || Pointee(f.Type).Kind() != reflect.Struct:
				found = append(found, f)
			case !again: // a struct embedded twice conflicts in its own fields only
				queue = append(queue, f)
			}
		}
	}
	return found
}

func newField(parent *Field, sf reflect.StructField) (*Field, bool) {
	tag := sf.Tag.Get("json")
	kind := Pointee(sf.Type).Kind()
	if visible := sf.IsExported() || sf.Anonymous && kind == reflect.Struct; !visible || tag == "-" {
		return nil, false
	}
	options := strings.Split(tag, ",")
	key, options := options[0], options[1:]
	f := &Field{
		StructField: sf,
		Key:         sf.Name,
		Owner:       Pointee(parent.Type),
		OmitEmpty:   slices.Contains(options, "omitempty"),
		OmitZero:    slices.Contains(options, "omitzero"),
		Quoted:      slices.Contains(options, "string") && isQuotable(kind),
		Via:         parent.Via,
	}
	f.Index = slices.Concat(parent.Index, sf.Index)
	if parent.Type.Kind() == reflect.Pointer {
		f.Via = append(slices.Clone(parent.Via), parent.StructField)
	}
	if key != "" && !strings.ContainsFunc(key, isReserved) {
		f.Key, f.tagged = key, true
	}
	return f, true
}

// isQuotable reports whether k is a boolean, an integer, a float or a string.
func isQuotable(k reflect.Kind) bool {
	return reflect.Bool <= k && k <= reflect.Float64 || k == reflect.String
}

// isReserved reports whether r in a tag's name makes encoding/json ignore the name.
func isReserved(r rune) bool {
	if r <= unicode.MaxASCII {
		return !unicode.IsPrint(r) || strings.ContainsRune("\"'`\\", r)
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// Pointee follows one unnamed pointer, as encoding/json does for a field.
func Pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		return t.Elem()
	}
	return t
}
