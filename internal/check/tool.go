package check

import (
	"encoding/json"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A Tool is one entry of a tool list, parsed. The Value is nil if the entry is
// not JSON, and may be of any kind.
type Tool struct {
	Name string
	Raw  json.RawMessage
	*jsonv.Value
	// Input and Output are never nil. The Root of a missing schema is.
	Input, Output *schema.Doc
}

// NewTool parses one entry of a tool list.
func NewTool(listed contract.Tool) *Tool {
	v := jsonv.Of(listed.Raw)
	return &Tool{listed.Name, listed.Raw, v, schema.New(v.Get(InputPart.Key)), schema.New(v.Get(OutputPart.Key))}
}

// Schema returns one of the tool's two schemas.
func (t *Tool) Schema(part SchemaPart) *schema.Doc {
	if part == InputPart {
		return t.Input
	}
	return t.Output
}

// ReadOnly reports whether a tool is safe to call unasked. It believes the hint,
// unless the tool also calls itself destructive. T may be nil.
func (t *Tool) ReadOnly() bool {
	if t == nil {
		return false
	}
	hints := t.Get("annotations")
	return hints.Get(contract.ReadOnlyHint.Key).IsTrue() && !hints.Get(contract.DestructiveHint.Key).IsTrue()
}

// A SchemaPart is one of the two schemas of a tool.
type SchemaPart struct {
	In contract.Part
	// Key is the member of the tool that holds the schema.
	Key string
}

// The two parts.
var (
	InputPart  = SchemaPart{contract.InInput, "inputSchema"}
	OutputPart = SchemaPart{contract.InOutput, "outputSchema"}
)

// SchemaParts returns the input part, then the output part.
func SchemaParts() [2]SchemaPart { return [2]SchemaPart{InputPart, OutputPart} }

// Place returns the place of a subschema, given its path and its JSON Pointer
// from the root of the schema.
func (s SchemaPart) Place(tool, path, pointer string) contract.Place {
	return contract.Place{Tool: tool, In: s.In, Path: path, Pointer: "/" + s.Key + pointer}
}
