package core

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcpsnap/mcpsnap/core/internal/gotype"
	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
	"github.com/mcpsnap/mcpsnap/core/internal/validator"
)

// SchemaFor returns a new JSON Schema 2020-12 for what encoding/json writes for a
// *T, once [Strip] has removed the nulls. No type in it is null; a field that can be
// null is optional instead.
//
// A field's jsonschema tag is its description, as in go-sdk. These tags set the
// keyword of the same name: enum (separated by commas), default, format, pattern,
// minLength, maxLength, minimum, maximum, exclusiveMinimum, exclusiveMaximum,
// multipleOf, minItems, maxItems and uniqueItems. The tag required:"true" or
// required:"false" overrides what the field's type implies. See also [SelfDescriber].
//
// SchemaFor panics if T cannot be described, as mcp.AddTool does: that is a fault
// in the program, and the same on every run. [Registrar.Register] returns an error
// for such a type.
func SchemaFor[T any]() *jsonschema.Schema { return forValue.mustInfer(reflect.TypeFor[T]()) }

// InputSchemaFor is [SchemaFor] for arguments, and returns what a [Registrar]
// advertises for an In of type T. The two differ only where encoding/json reads a type
// otherwise than it writes it, and in that an any describes the elements of its
// arrays, as some clients demand of arguments.
func InputSchemaFor[T any]() *jsonschema.Schema { return forInput.mustInfer(reflect.TypeFor[T]()) }

// A SelfDescriber is a type that states its own schema, such as an enumeration or
// a type with a MarshalJSON method. JSONSchema is called on the zero value.
type SelfDescriber interface {
	JSONSchema() *jsonschema.Schema
}

// role is what a schema is for, which decides what it must be like.
type role string

const (
	forInput    role = "input schema"
	forOutput   role = "output schema"
	forQuestion role = "form"   // for Ask
	forValue    role = "schema" // of any JSON value
)

// schema is a compiled schema, which every server that uses it shares.
type schema struct {
	*validator.Schema
	raw json.RawMessage
	// advertised is raw in the form that mcp.Server.AddTool takes most quickly,
	// or cut down to a form.
	advertised any
}

// build compiles the supplied schema, or that of t if supplied is nil.
func (r role) build(t reflect.Type, supplied json.RawMessage, verbatim []string) (*schema, error) {
	var source any = supplied
	if supplied == nil {
		inferred, err := r.infer(t, verbatim)
		if err != nil {
			return nil, err
		}
		source = inferred
	}
	document, err := jsontree.Marshal(source)
	if err != nil {
		return nil, err
	}
	if r == forInput || r == forOutput {
		if err := completeRoot(&document); err != nil {
			return nil, err
		}
	}
	s := &schema{raw: document.JSON()}
	if s.Schema, err = validator.Compile(&document); err != nil || r == forValue {
		return s, err
	}
	if r == forQuestion {
		s.advertised, err = formOf(&document)
		return s, err
	}
	s.advertised = s.raw
	if inferred, ok := source.(*jsonschema.Schema); ok && r == forOutput && inferred.Properties != nil {
		s.advertised = inferred // the SDK decodes any other form, on every AddTool
	}
	return s, r.checkToolSchema(s, &document, verbatim)
}

// mustInfer returns a new schema for t, and panics if it would not compile.
func (r role) mustInfer(t reflect.Type) *jsonschema.Schema {
	if _, err := compile(r, t, nil, nil); err != nil {
		panic(fmt.Errorf("core: %w", err))
	}
	s, _ := r.infer(t, nil) // cannot fail: compile has inferred it
	return s
}

func (r role) infer(t reflect.Type, verbatim []string) (*jsonschema.Schema, error) {
	s, err := gotype.Infer(t, r == forInput || r == forQuestion, verbatim)
	if err == nil && r != forValue && slices.Contains(s.Types, "object") {
		return gotype.OpenObject(), nil // a type that can be anything must be an object here
	}
	return s, err
}
