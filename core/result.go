package core

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/internal/gotype"
	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// A Result is what a tool returns on success. On the wire, its content is Content,
// then Data as JSON text, then Text.
type Result[Out any] struct {
	// Text is prose for the model. Some clients show the model only Data, so Text
	// should add no fact of its own.
	Text string
	// Data is the structured output.
	Data Out
	// Content holds further items, such as images and resource links.
	Content []mcp.Content
	// Meta is the result's _meta.
	Meta mcp.Meta
}

func (r Result[Out]) untyped() Result[any] {
	return Result[any]{Text: r.Text, Data: r.Data, Content: r.Content, Meta: r.Meta}
}

// ResultOptions adjust [SuccessResult] as the fields of the same names in [Tool] and
// [Registrar] adjust a registered tool.
type ResultOptions struct {
	Verbatim     []string
	OmitJSONText bool
}

// SuccessResult returns what a registered tool would send for r, for use in a
// handler that was added in some other way. The error is an *[OutputError].
func SuccessResult[Out any](r Result[Out], options ResultOptions) (*mcp.CallToolResult, error) {
	output, err := (&Tool[NoOutput, Out, any]{Verbatim: options.Verbatim}).output()
	if err != nil {
		return nil, &OutputError{cause: err}
	}
	return success(r.untyped(), output, options)
}

// ErrorResult returns a result that reports a failure in one text block.
func ErrorResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

// Strip returns value as compact JSON, without HTML escaping, in the shape that
// [SchemaFor] describes for its type.
//
// Null members go, and so do members that end up as empty objects, unless the
// schema requires them. The root, array elements, empty arrays and zero values stay.
// A nil slice is [] and a required nil map {}. Nothing changes beneath a verbatim
// key, at any depth.
func Strip(value any, verbatim ...string) (json.RawMessage, error) {
	if value == nil {
		return json.RawMessage("null"), nil
	}
	s, err := compile(forValue, reflect.TypeOf(value), nil, verbatim)
	if err != nil {
		return nil, fmt.Errorf("core.Strip: %w", err)
	}
	data, err := encodeOutput(value, s, verbatim, nil)
	if err != nil {
		return nil, fmt.Errorf("core.Strip: %w", err)
	}
	return data, nil
}

// encodeOutput encodes and strips a value, whose schema may be nil. Given a report, it also
// adds the ways in which the result breaks the schema.
func encodeOutput(value any, s *schema, verbatim []string, report *jsontree.Report) (json.RawMessage, error) {
	tree, err := gotype.Encode(value, verbatim)
	if err != nil {
		return nil, err
	}
	defer tree.Release()
	if s != nil {
		s.MarkKept(&tree.Value)
	}
	tree.Strip(verbatim)
	switch {
	case report == nil:
	case s != nil:
		s.Check(&tree.Value, report)
	case tree.Kind != jsontree.Object:
		report.Add("must be an object")
	}
	return tree.JSON(), nil
}

// success builds the result of a call. The output schema may be nil.
func success(r Result[any], output *schema, options ResultOptions) (*mcp.CallToolResult, error) {
	meta, err := copyMeta(r.Meta)
	if err != nil {
		return nil, &OutputError{cause: err}
	}
	result := &mcp.CallToolResult{Meta: meta, Content: make([]mcp.Content, 0, len(r.Content)+2)}
	for _, item := range r.Content {
		if item == nil || reflect.ValueOf(item).IsZero() {
			continue
		}
		if _, err := item.MarshalJSON(); err != nil { // the SDK would answer with a protocol error
			return nil, &OutputError{cause: fmt.Errorf("content: %w", err)}
		}
		result.Content = append(result.Content, item)
	}
	if _, none := r.Data.(NoOutput); output != nil || r.Data != nil && !none {
		var report jsontree.Report
		data, err := encodeOutput(r.Data, output, options.Verbatim, &report)
		if err != nil || report.Count() > 0 {
			return nil, &OutputError{report: report, cause: err}
		}
		result.StructuredContent = data
		if !options.OmitJSONText {
			result.Content = append(result.Content, &mcp.TextContent{Text: string(data)})
		}
	}
	if r.Text != "" {
		result.Content = append(result.Content, &mcp.TextContent{Text: r.Text})
	}
	return result, nil
}
