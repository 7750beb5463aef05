package gotype

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Infer returns a new schema for the JSON of type t once its nulls are stripped.
// The schema of a verbatim key says nothing of what lies beneath it.
func Infer(t reflect.Type, direction Direction, verbatim []string) (*jsonschema.Schema, error) {
	root, err := indirect(t)
	if err != nil {
		return nil, err
	}
	in := inferrer{
		direction: direction, verbatim: verbatim, root: root,
		open: map[reflect.Type]bool{}, names: map[reflect.Type]string{}, defs: map[string]*jsonschema.Schema{},
	}
	schema, err := in.schema(root)
	if err != nil {
		return nil, fmt.Errorf("%v: %w", t, err)
	}
	if len(in.defs) > 0 {
		schema.Defs = in.defs
	}
	// Some clients send an argument that is only a $ref as a string of JSON.
	for _, argument := range schema.Properties {
		name, _ := strings.CutPrefix(argument.Ref, "#/$defs/")
		if target := in.defs[name]; target != nil && direction == Decoding {
			argument.Type = target.Type
		}
	}
	return schema, nil
}

type inferrer struct {
	direction Direction
	verbatim  []string
	root      reflect.Type
	open      map[reflect.Type]bool   // the types being described
	names     map[reflect.Type]string // of the recursive types, in defs
	defs      map[string]*jsonschema.Schema
}

// indirect follows every pointer.
func indirect(t reflect.Type) (reflect.Type, error) {
	for seen := []reflect.Type{}; t.Kind() == reflect.Pointer; t = t.Elem() {
		if slices.Contains(seen, t) {
			return nil, fmt.Errorf("type %v points only to itself", t)
		}
		seen = append(seen, t)
	}
	return t, nil
}

// schema describes t in place, or by reference if t contains itself.
func (in *inferrer) schema(t reflect.Type) (*jsonschema.Schema, error) {
	t, err := indirect(t)
	if err != nil {
		return nil, err
	}
	if in.open[t] && t.Name() != "" || in.names[t] != "" {
		return in.ref(t), nil
	}
	s, whole, err := in.outline(t)
	if whole || err != nil {
		return s, err
	}
	in.open[t] = true
	defer delete(in.open, t)
	switch t.Kind() {
	case reflect.Struct:
		err = in.describeFields(s, t)
	case reflect.Map:
		err = in.describeEntries(s, t)
	default:
		s.Items, err = in.schema(t.Elem())
	}
	if name := in.names[t]; name != "" {
		in.defs[name] = s
		return in.ref(t), err
	}
	return s, err
}

func (in *inferrer) ref(t reflect.Type) *jsonschema.Schema {
	if t == in.root {
		return &jsonschema.Schema{Ref: "#"}
	}
	if in.names[t] == "" {
		base, _, _ := strings.Cut(t.Name(), "[")
		base = cmp.Or(strings.Map(asciiOnly, base), "Type")
		name := base
		for n := 2; in.defs[name] != nil; n++ {
			name = base + strconv.Itoa(n)
		}
		in.names[t], in.defs[name] = name, new(jsonschema.Schema)
	}
	return &jsonschema.Schema{Ref: "#/$defs/" + in.names[t]}
}

func asciiOnly(r rune) rune {
	if r > '~' {
		return -1
	}
	return r
}

// outline describes t but not its items. It reports whether that is the whole.
func (in *inferrer) outline(t reflect.Type) (s *jsonschema.Schema, whole bool, err error) {
	if s := in.opaque(t); s != nil {
		return s, true, nil
	}
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}, true, nil
	case kind == reflect.String:
		return &jsonschema.Schema{Type: "string"}, true, nil
	case isInteger(kind):
		return integer(t), true, nil
	case isFloat(kind):
		return &jsonschema.Schema{Type: "number"}, true, nil
	case isBytes(t):
		return &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}, true, nil
	case kind == reflect.Interface && (t.NumMethod() == 0 || in.direction == Encoding):
		return in.anyValue(), true, nil
	case kind == reflect.Slice:
		return &jsonschema.Schema{Type: "array"}, false, nil
	case kind == reflect.Array:
		return &jsonschema.Schema{Type: "array", MinItems: jsonschema.Ptr(t.Len()), MaxItems: jsonschema.Ptr(t.Len())}, false, nil
	case kind == reflect.Struct || kind == reflect.Map:
		return OpenObject(), false, nil
	default:
		return nil, false, fmt.Errorf("encoding/json does not support %v", t)
	}
}

// OpenObject returns the schema of an object with any members.
func OpenObject() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
}

// integer states no bound past 32 bits: clients cannot hold 64-bit bounds exactly.
func integer(t reflect.Type) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "integer"}
	kind, span := t.Kind(), math.Exp2(float64(t.Bits()))
	least := -span / 2
	if isUnsigned(kind) {
		least, s.Minimum = 0, new(float64)
	}
	if t.Bits() <= 32 && kind != reflect.Int && kind != reflect.Uint && kind != reflect.Uintptr {
		s.Minimum, s.Maximum = &least, jsonschema.Ptr(least+span-1)
	}
	return s
}
