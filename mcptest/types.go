package mcptest

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcpsnap/mcpsnap/core"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/zerovalue"
	"github.com/mcpsnap/mcpsnap/internal/check/equivalence"
)

// Types names the Go types of a tool that was added with mcp.AddTool or by hand.
// Its schemas must match a direct conversion of them, though they may add
// descriptions and constraints and drop inferred nulls. Empty values of Out, as
// encoding/json writes them, must fit the output schema. Give any for a type that
// is not to be checked. For the tools of package core, use [Tools].
func Types[In, Out any](tool string) Option {
	return option(func(s *settings) {
		in, inErr := convert[In](core.InputSchemaFor[In], core.SchemaFor[In])
		out, outErr := convert[Out](core.SchemaFor[Out])
		if err := errors.Join(inErr, outErr); err != nil {
			s.fail(fmt.Errorf("mcptest.Types of %s: %w", tool, err))
		}
		s.expect(tool, equivalence.Expected{Input: in, Output: out})
		if out != nil {
			s.Outputs[tool] = zerovalue.Output{Type: reflect.TypeFor[Out]()}
		}
	})
}

// Tools is [Types] for a registry of core tools, which also must be exactly the
// tools that the server has, beside any that Types names.
func Tools[C any](registry ...core.Entry[C]) Option {
	return option(func(s *settings) {
		s.Types.Exact = true
		for _, entry := range registry {
			info, err := entry.Inspect()
			if err != nil {
				s.fail(fmt.Errorf("mcptest.Tools: %w", err))
				continue
			}
			s.expect(info.Name, equivalence.Expected{
				Input: converted(info.In, info.InputSchema), Output: converted(info.Out, info.OutputSchema),
			})
			if info.Out != nil {
				s.Outputs[info.Name] = zerovalue.Output{Type: info.Out, Wire: info.Encode}
			}
		}
	})
}

func (s *settings) expect(tool string, types equivalence.Expected) {
	if s.Outputs == nil {
		s.Types.Expected, s.Outputs = map[string]equivalence.Expected{}, map[string]zerovalue.Output{}
	}
	s.Types.Expected[tool] = types
}

// converted describes one type by its schema. A nil type stands for no schema.
func converted(t reflect.Type, schema json.RawMessage) *equivalence.Type {
	if t == nil {
		return &equivalence.Type{Name: "core.NoOutput"}
	}
	return &equivalence.Type{Name: t.String(), Schemas: []json.RawMessage{schema}}
}

// convert returns what go-sdk and core make of a type, as a tool may use either.
// It returns nil for an interface, which says nothing.
func convert[T any](byCore ...func() *jsonschema.Schema) (*equivalence.Type, error) {
	t := reflect.TypeFor[T]()
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Interface {
		return nil, nil
	}
	result := &equivalence.Type{Name: t.String()}
	bySDK, err := jsonschema.ForType(t, nil)
	schemas := []*jsonschema.Schema{bySDK}
	for _, infer := range byCore {
		schemas = append(schemas, orNil(infer))
	}
	for _, schema := range schemas {
		if raw, err := json.Marshal(schema); schema != nil && err == nil {
			result.Schemas = append(result.Schemas, raw)
		}
	}
	if result.Schemas == nil {
		return nil, err
	}
	return result, nil
}

// orNil returns nil for a type that core cannot describe.
func orNil(infer func() *jsonschema.Schema) *jsonschema.Schema {
	defer func() { _ = recover() }()
	return infer()
}
