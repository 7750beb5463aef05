package gotype

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
	"github.com/mcpsnap/mcpsnap/internal/jsonfields"
)

// member describes the value of a key.
func (in *inferrer) member(key string, t reflect.Type) (*jsonschema.Schema, error) {
	if !slices.Contains(in.verbatim, key) {
		return in.schema(t)
	}
	t, err := indirect(t)
	if err != nil {
		return nil, err
	}
	s, _, err := in.outline(t)
	return s, err
}

func (in *inferrer) describeFields(s *jsonschema.Schema, t reflect.Type) error {
	s.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	if t.NumField() == 0 && t != in.root {
		s.MaxProperties = new(int) // empty on purpose, unlike a struct whose fields are all hidden
	}
	for _, f := range jsonfields.Of(t).List {
		property, err := in.field(f)
		if err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
		s.Properties[f.Key] = property
		s.PropertyOrder = append(s.PropertyOrder, f.Key)
		if in.isRequired(f, property) {
			s.Required = append(s.Required, f.Key)
		} else if in.direction == Decoding && f.Type.Kind() == reflect.Struct && needsEmptyDefault(property) {
			property.Default = json.RawMessage("{}")
		}
	}
	return nil
}

func (in *inferrer) field(f *jsonfields.Field) (*jsonschema.Schema, error) {
	if in.direction == Decoding && slices.ContainsFunc(append(slices.Clone(f.Via), f.StructField), isUnsettable) {
		return nil, errors.New("encoding/json cannot fill an embedded pointer to an unexported struct")
	}
	s, err := in.member(f.Key, f.Type)
	if err != nil {
		return nil, err
	}
	if t := jsonfields.Pointee(f.Type); f.Quoted && in.direction.codec(t) == byKind {
		s = quoted(t)
	}
	if err := applyTags(s, f.Tag); err != nil || in.direction == Encoding || s.Default == nil {
		return s, err
	}
	return s, checkDefault(f, s.Default)
}

// checkDefault refuses a default that the field's type cannot read, which would
// fail every call that leaves the field out.
func checkDefault(f *jsonfields.Field, text json.RawMessage) error {
	value, err := jsontree.Parse(text)
	if err != nil {
		return err
	}
	var report jsontree.Report
	prepareField(f, &value, &report)
	if report.Count() > 0 {
		return fmt.Errorf("the default %s %s", text, report.Problems[0].Message)
	}
	return nil
}

func isUnsettable(f reflect.StructField) bool {
	return !f.IsExported() && f.Type.Kind() == reflect.Pointer
}

// isRequired reports whether the field is always written, and never as null.
func (in *inferrer) isRequired(f *jsonfields.Field, s *jsonschema.Schema) bool {
	if tag := f.Tag.Get("required"); tag != "" {
		return tag == "true"
	}
	return !f.Omittable() && len(f.Via) == 0 && s.Default == nil && !in.direction.mayBeNull(f.Type)
}

// needsEmptyDefault reports whether an absent struct would miss its fields' defaults.
func needsEmptyDefault(s *jsonschema.Schema) bool {
	hasDefault := func(key string) bool { return s.Properties[key].Default != nil }
	return s.Default == nil && len(s.Required) == 0 && slices.ContainsFunc(s.PropertyOrder, hasDefault)
}

// quoted describes a number, boolean or string that is written inside a string.
func quoted(t reflect.Type) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		s.Enum = []any{"true", "false"}
	case isSigned(kind):
		s.Pattern = "^-?[0-9]+$"
	case isUnsigned(kind):
		s.Pattern = "^[0-9]+$"
	case isFloat(kind), t == reflect.TypeFor[json.Number]():
		s.Pattern = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`
	default:
		s.Pattern = `^".*"$`
	}
	return s
}

func (in *inferrer) describeEntries(s *jsonschema.Schema, t reflect.Type) (err error) {
	key, elem := t.Key(), t.Elem()
	isText := implements[encoding.TextMarshaler](key)
	if in.direction == Decoding {
		isText = implements[encoding.TextUnmarshaler](reflect.PointerTo(key))
	}
	switch {
	case isText || key.Kind() == reflect.String:
	case isInteger(key.Kind()):
		s.PropertyNames = quoted(key)
	default:
		return fmt.Errorf("encoding/json does not support map keys of type %v", key)
	}
	if in.direction == Encoding && needsAddress(elem) {
		return fmt.Errorf("encoding/json skips marshalers with pointer receivers in the values of %v; store pointers", t)
	}
	if s.AdditionalProperties, err = in.schema(elem); err != nil {
		return err
	}
	if entry := s.AdditionalProperties; entry.Ref != "" || entry.Type == "object" || entry.Type == "array" {
		for _, key := range in.verbatim {
			if s.Properties[key], err = in.member(key, elem); err != nil {
				return err
			}
		}
	}
	return nil
}
