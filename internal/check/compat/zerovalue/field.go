package zerovalue

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A spot is a place in a Go value, with the way to it in Go and in JSON.
type spot struct {
	value reflect.Value
	// field is the nearest struct field on the way, and owner its struct.
	field reflect.StructField
	owner reflect.Type
	// nesting counts the lists and maps between field and value.
	nesting int
	name    string // FindOut.Notes[].Tags
	path    string // notes[].tags
}

// deref follows the pointers that are not nil.
func (s spot) deref() spot {
	for s.value.Kind() == reflect.Pointer && !s.value.IsNil() {
		s.value = s.value.Elem()
	}
	return s
}

// element returns the spot of the first item of a list, or the entry of a map.
func (s spot) element() (_ spot, ok bool) {
	s.nesting++
	s.name += "[]"
	if s.value.Kind() == reflect.Map {
		s.path = jsonv.AnyFieldPath(s.path)
	} else {
		s.path = jsonv.AnyItemPath(s.path)
	}
	for _, s.value = range s.value.Seq2() {
		return s, true
	}
	return s, false
}

// A member is a struct field that has a key in JSON.
type member struct {
	spot
	key    string
	tagged bool
	// absent is the nil embedded pointer that the field would come through.
	absent *spot
}

// members returns the fields of a struct, promoted ones included. Of those
// that share a key, the one that encoding/json prefers comes first.
func (s spot) members() (found []member) {
	seen := map[reflect.Type]bool{}
	for level := []member{{spot: s}}; len(level) > 0; {
		var embedded, tagged, plain []member
		for _, holder := range level {
			for _, m := range holder.fields(seen) {
				switch {
				case m.tagged:
					tagged = append(tagged, m)
				case embedsStruct(m.field):
					embedded = append(embedded, m)
				default:
					plain = append(plain, m)
				}
			}
		}
		for _, m := range slices.Concat(tagged, plain) {
			m.path = jsonv.FieldPath(s.path, m.key)
			found = append(found, m)
		}
		level = embedded
	}
	return found
}

// fields returns the encoded fields of the struct that holder is or points to,
// unless its type has been seen.
func (holder member) fields(seen map[reflect.Type]bool) (fields []member) {
	v := holder.deref().value
	if v.Kind() == reflect.Pointer {
		v = reflect.Zero(v.Type().Elem())
		if holder.absent == nil {
			holder.absent = &holder.spot
		}
	}
	if seen[v.Type()] {
		return nil
	}
	seen[v.Type()] = true
	for i := range v.NumField() {
		field := v.Type().Field(i)
		if !isEncoded(field) {
			continue
		}
		m := member{key: field.Name, absent: holder.absent}
		m.spot = spot{value: v.Field(i), field: field, owner: v.Type(), name: holder.name + "." + field.Name, path: holder.path}
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
			m.key, m.tagged = key, true
		}
		fields = append(fields, m)
	}
	return fields
}

// fieldOf returns a field of an addressable struct such that it can be set,
// even if it embeds an unexported type.
func fieldOf(v reflect.Value, i int) reflect.Value {
	field := v.Field(i)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

func isEncoded(f reflect.StructField) bool {
	return (f.IsExported() || embedsStruct(f)) && f.Tag.Get("json") != "-"
}

func embedsStruct(f reflect.StructField) bool {
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return f.Anonymous && t.Kind() == reflect.Struct
}

func hasOption(f reflect.StructField, option string) bool {
	return slices.Contains(strings.Split(f.Tag.Get("json"), ",")[1:], option)
}

func omits(f reflect.StructField) bool { return hasOption(f, "omitempty") || hasOption(f, "omitzero") }

// marshals reports whether t, or a pointer to it, encodes itself.
func marshals(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Marshaler]()) || p.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}
