package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/internal/gotype"
	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
	"github.com/mcpsnap/mcpsnap/core/internal/rule"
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
	forInput  role = "input schema"
	forOutput role = "output schema"
	forValue  role = "schema" // of any JSON value
)

// schema is a compiled schema, which every server that uses it shares.
type schema struct {
	*rule.Schema
	raw json.RawMessage
	// advertised is raw in the form that mcp.Server.AddTool takes most quickly.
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
	if r != forValue {
		if err := completeRoot(&document); err != nil {
			return nil, err
		}
	}
	s := &schema{raw: document.JSON()}
	s.advertised = s.raw
	if s.Schema, err = rule.Compile(&document); err != nil {
		return nil, err
	}
	switch r {
	case forInput:
		return s, checkInput(s, &document)
	case forOutput:
		if inferred, ok := source.(*jsonschema.Schema); ok && inferred.Properties != nil {
			s.advertised = inferred // the SDK decodes any other form, on every AddTool
		}
		if at := s.Nullable(verbatim); at != "" {
			return nil, fmt.Errorf("%s: admits null; give it a type without null, and leave it out when empty", at)
		}
	}
	return s, nil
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
	s, err := gotype.Infer(t, r == forInput, verbatim)
	if err == nil && r != forValue && slices.Contains(s.Types, "object") {
		return gotype.OpenObject(), nil // a type that can be anything must be an object here
	}
	return s, err
}

// completeRoot checks the root of a tool's schema, and adds an empty properties
// if there is none, which some clients refuse.
func completeRoot(root *jsontree.Value) error {
	if t := root.Member("type"); t == nil || t.Literal != `"object"` {
		return errors.New(`the root must have type "object": use a struct or a map`)
	}
	if root.Member("properties") == nil {
		root.Items = append(root.Items, jsontree.Value{Key: "properties", Kind: jsontree.Object})
	}
	for _, property := range root.Member("properties").Items {
		if property.Kind == jsontree.Boolean {
			return fmt.Errorf("property %q is a bare %s, for which clients refuse the whole tool list", property.Key, property.Literal)
		}
	}
	return nil
}

// checkInput refuses the legal input schemas for which a client drops the tool.
func checkInput(s *schema, root *jsontree.Value) error {
	const maxArgumentName = 64
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		if root.Member(keyword) != nil {
			return fmt.Errorf("clients refuse %s at the root; move it into a property", keyword)
		}
	}
	for _, property := range root.Member("properties").Items {
		if !isName(property.Key, maxArgumentName) {
			return fmt.Errorf("clients refuse the argument name %q; use 1 to %d ASCII letters, digits, hyphens, underscores and dots", property.Key, maxArgumentName)
		}
	}
	if at := s.ArrayWithoutItems(); at != "" {
		return fmt.Errorf("%s: clients refuse an array without items", at)
	}
	return checkHeaders(s.raw)
}

// checkHeaders has the SDK judge x-mcp-header, which it does only by panicking.
func checkHeaders(input json.RawMessage) (err error) {
	if !bytes.Contains(input, []byte(`"x-mcp-header"`)) {
		return nil
	}
	defer func() {
		if refusal := recover(); refusal != nil {
			err = fmt.Errorf("%v", refusal)
		}
	}()
	mcp.NewServer(&mcp.Implementation{}, nil).AddTool(&mcp.Tool{Name: "tool", InputSchema: input}, nil)
	return nil
}
