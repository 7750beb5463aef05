package zerovalue

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonfields"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A location is a place in a Go value, with the way to it in Go and in JSON.
type location struct {
	value reflect.Value
	// field is the nearest struct field on the way.
	field jsonfields.Field
	// nesting counts the lists and maps between field and value.
	nesting int
	name    string // FindOut.Notes[].Tags
	path    string // notes[].tags
}

// deref follows the pointers that are not nil.
func (s location) deref() location {
	for s.value.Kind() == reflect.Pointer && !s.value.IsNil() {
		s.value = s.value.Elem()
	}
	return s
}

// element returns the location of the first item of a list, or the entry of a map.
func (s location) element() (_ location, ok bool) {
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
	location
	// absent is the nil embedded pointer that the field would come through.
	absent *location
}

// members returns the fields of the struct that s is or points to, promoted ones
// included. Those that encoding/json drops, for a key that they share, come last.
func (s location) members() []member {
	fields := jsonfields.Of(jsonfields.Pointee(s.value.Type()))
	var members []member
	for _, f := range slices.Concat(fields.List, fields.Hidden) {
		m := member{location: s}
		for _, i := range f.Index {
			holder := m.deref().value
			if holder.Kind() == reflect.Pointer {
				embedded := m.location
				holder, m.absent = reflect.Zero(holder.Type().Elem()), cmp.Or(m.absent, &embedded)
			}
			field := holder.Type().Field(i)
			m.location = location{value: holder.Field(i), field: jsonfields.Field{StructField: field, Owner: holder.Type()}, name: m.name + "." + field.Name, path: s.path}
		}
		m.field, m.path = *f, jsonv.FieldPath(s.path, f.Key)
		members = append(members, m)
	}
	return members
}

func embedsStruct(f jsonfields.Field) bool {
	return f.Anonymous && jsonfields.Pointee(f.Type).Kind() == reflect.Struct
}

// marshals reports whether t, or a pointer to it, encodes itself.
func marshals(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Marshaler]()) || p.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}
