package gotype

import (
	"encoding/json"
	"log/slog"
	"math/big"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcpsnap/mcpsnap/internal/jsonfields"
)

// opaque describes a type whose JSON does not follow from its kind. It returns
// nil for the others.
func (in *inferrer) opaque(t reflect.Type) *jsonschema.Schema {
	if s := ownSchema(t); s != nil {
		return s.CloneSchemas()
	}
	if s := standard(t); s != nil {
		return s
	}
	switch in.direction.codec(t) {
	case byJSON:
		return in.anyValue()
	case byText:
		return &jsonschema.Schema{Type: "string"}
	default:
		return nil
	}
}

// selfDescriber is core.SelfDescriber.
type selfDescriber interface{ JSONSchema() *jsonschema.Schema }

// ownSchema returns the schema that t states for itself, or nil. A struct without
// marshalers is written field by field, so the schema that it inherits from an
// embedded field does not describe it.
func ownSchema(t reflect.Type) *jsonschema.Schema {
	s := statedSchema(t)
	if s != nil && t.Kind() == reflect.Struct && codecsOf(t) == (codecs{}) {
		for i := range t.NumField() {
			if f := t.Field(i); f.Anonymous && reflect.DeepEqual(s, statedSchema(jsonfields.Pointee(f.Type))) {
				return nil
			}
		}
	}
	return s
}

// statedSchema calls the JSONSchema method of a zero t, if it has one.
func statedSchema(t reflect.Type) *jsonschema.Schema {
	zero := reflect.New(t)
	describer, ok := reflect.TypeAssert[selfDescriber](zero)
	if !ok {
		return nil
	}
	if t.Kind() == reflect.Struct {
		for _, f := range reflect.VisibleFields(t) { // the method may come through an embedded pointer
			field, err := zero.Elem().FieldByIndexErr(f.Index)
			if err == nil && f.Anonymous && f.Type.Kind() == reflect.Pointer && field.CanSet() {
				field.Set(reflect.New(f.Type.Elem()))
			}
		}
	}
	return describer.JSONSchema()
}

// standard describes the standard library's types with a JSON form of their own.
func standard(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[time.Time]():
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case reflect.TypeFor[slog.Level]():
		return &jsonschema.Schema{Type: "string"}
	case reflect.TypeFor[json.Number]():
		return &jsonschema.Schema{Type: "number"}
	case reflect.TypeFor[big.Int]():
		return &jsonschema.Schema{Type: "integer"}
	default:
		return nil
	}
}

// anyValue returns the schema of any value but null. Clients want an input array
// to describe its items, which takes a recursive definition; an output array says
// nothing of them, so that it can carry a null element.
func (in *inferrer) anyValue() *jsonschema.Schema {
	s := &jsonschema.Schema{Types: []string{"string", "number", "boolean", "object", "array"}}
	if in.direction == Decoding {
		t := reflect.TypeFor[anyJSON]()
		s.Items = in.ref(t)
		in.defs[in.names[t]] = s.CloneSchemas()
	}
	return s
}

// anyJSON gives its name to the definition that anyValue needs.
type anyJSON any

// mayBeNull reports whether null is among the values of t, and so whether a field of
// the type is optional. A marshaler may write null for any value, but an argument
// that is left out is the zero value.
func (d Direction) mayBeNull(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface {
		return true
	}
	isCustom := codecsOf(t).encode == byJSON && d.codec(t) == byJSON && standard(t) == nil
	return isCustom && (d == Encoding || zeroIsNull(t))
}

func zeroIsNull(t reflect.Type) bool {
	defer func() { _ = recover() }() // a marshaler that cannot write its zero value
	data, _ := json.Marshal(reflect.New(t).Interface())
	return string(data) == "null"
}
