package core

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/internal/gotype"
	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// A Tool takes arguments of type In and returns structured output of type Out.
// Each is a struct or a map, or a pointer to one; Out may be [NoOutput]. C is the
// per-call context that [Registrar.NewContext] builds.
//
// A Tool holds no state, and any number of servers may share it.
type Tool[In, Out, C any] struct {
	// Name is 1 to 128 ASCII letters, digits, hyphens, underscores and dots.
	Name string
	// Title replaces the one that the registrar makes from Name.
	Title       string
	Description string
	Hints       Hints
	Icons       []mcp.Icon
	// Meta is the tool's _meta. If it has just one of ui.resourceUri and
	// "ui/resourceUri", the tool is advertised with both.
	Meta mcp.Meta

	// InputSchema and OutputSchema replace the schemas inferred from In and Out.
	// Each is anything that marshals to a JSON Schema 2020-12 of type object, such
	// as a json.RawMessage or an edited result of [SchemaFor]. An output schema must
	// not admit null.
	InputSchema, OutputSchema any
	// Verbatim names the keys, at any depth of the output, beneath which nothing is
	// stripped.
	Verbatim []string

	// Run does the work. Its arguments are valid and have their defaults. If it
	// returns an error, its result is ignored.
	Run func(ctx context.Context, c C, in In) (Result[Out], error)
}

// NoOutput is the Out of a tool that has no structured output.
type NoOutput = struct{}

// An Entry is a *[Tool] of any input and output, so that []Entry[C] is a registry.
type Entry[C any] interface {
	// Inspect returns what a test harness needs to know of the tool.
	Inspect() (Info, error)

	prepare(r *Registrar[C]) (*endpoint[C], error)
}

// Info is what a tool's Go types say of it.
type Info struct {
	Name string
	// In and Out are the tool's types. Out is nil if it advertises no output.
	In, Out reflect.Type
	// InputSchema and OutputSchema are inferred from In and Out, even if the tool
	// advertises others. OutputSchema is nil when Out is.
	InputSchema, OutputSchema json.RawMessage
	// Encode returns the structuredContent that the tool would send for a value of
	// type Out, without validating it. It is nil when Out is.
	Encode func(out any) (json.RawMessage, error)
}

// Inspect implements [Entry].
func (t *Tool[In, Out, C]) Inspect() (Info, error) {
	if t == nil {
		return Info{}, errNilTool
	}
	info, err := t.inspect()
	return info, t.named(err)
}

func (t *Tool[In, Out, C]) inspect() (Info, error) {
	info := Info{Name: t.Name, In: reflect.TypeFor[In]()}
	input, err := compile(forInput, info.In, nil, nil)
	if err != nil {
		return Info{}, err
	}
	info.InputSchema = slices.Clone(input.raw)
	advertised, err := t.output()
	if advertised == nil {
		return info, err
	}
	info.Out = reflect.TypeFor[Out]()
	inferred, err := compile(forOutput, info.Out, nil, t.Verbatim)
	if err != nil {
		return Info{}, err
	}
	info.OutputSchema = slices.Clone(inferred.raw)
	info.Encode = func(out any) (_ json.RawMessage, err error) {
		defer catch(&err)
		return encodeOutput(out, advertised, t.Verbatim, nil)
	}
	return info, nil
}

// output returns the output schema, or nil if the tool has none.
func (t *Tool[In, Out, C]) output() (*schema, error) {
	out := reflect.TypeFor[Out]()
	if t.OutputSchema == nil && (out == reflect.TypeFor[NoOutput]() || out == reflect.TypeFor[any]()) {
		return nil, nil
	}
	return compile(forOutput, out, t.OutputSchema, t.Verbatim)
}

var errNilTool = errors.New("core: nil tool")

// named puts the name of the tool before err, if there is one.
func (t *Tool[In, Out, C]) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("core: tool %q: %w", t.Name, err)
}

func (t *Tool[In, Out, C]) prepare(r *Registrar[C]) (*endpoint[C], error) {
	if t == nil {
		return nil, errNilTool
	}
	var runErr error
	if t.Run == nil {
		runErr = errors.New("missing Run")
	}
	input, inputErr := compile(forInput, reflect.TypeFor[In](), t.InputSchema, nil)
	output, outputErr := t.output()
	meta, metaErr := completeMeta(t.Meta)
	if err := errors.Join(checkName(t.Name), t.Hints.check(), runErr, inputErr, outputErr, metaErr); err != nil {
		return nil, t.named(err)
	}
	title := t.Title
	if title == "" {
		title = titleOf(r.TitlePrefix, t.Name)
	}
	e := &endpoint[C]{
		registrar: r,
		hints:     t.Hints,
		input:     input,
		output:    output,
		options:   ResultOptions{Verbatim: slices.Clone(t.Verbatim), OmitJSONText: r.OmitJSONText},
		bind:      bind(t.Run),
		listing: mcp.Tool{
			Name: t.Name, Title: title, Description: t.Description, Icons: slices.Clone(t.Icons),
			Meta: meta, Annotations: t.Hints.annotations(title), InputSchema: input.advertised,
		},
	}
	if output != nil {
		e.listing.OutputSchema = output.advertised
	}
	return e, nil
}

// A binder decodes arguments, and returns the tool's function applied to them.
// It adds those that it cannot decode to the report.
type binder[C any] func(*jsontree.Value, *jsontree.Report) func(context.Context, C) (Result[any], error)

func bind[In, Out, C any](run func(context.Context, C, In) (Result[Out], error)) binder[C] {
	return func(arguments *jsontree.Value, report *jsontree.Report) func(context.Context, C) (Result[any], error) {
		var first In
		gotype.Decode(arguments, &first, report)
		var used atomic.Bool
		return func(ctx context.Context, c C) (Result[any], error) {
			in := &first
			if used.Swap(true) { // a retry must not see what an earlier run did to its input
				in = new(In)
				if err := arguments.Unmarshal(in); err != nil {
					return Result[any]{}, err
				}
			}
			result, err := run(ctx, c, *in)
			return result.untyped(), err
		}
	}
}
