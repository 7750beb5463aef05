package textform

import (
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// StructuredKey is the member of a result that a text block may repeat.
const StructuredKey = "structuredContent"

// BlockKeys returns the members that lead from a result to the blocks that hold
// its text: those of a tool, of a resource, and of a prompt's messages.
func BlockKeys() []string { return []string{"content", "contents", "messages", "resource"} }

// maxHeldDepth is the deepest JSON in a string that is treated as JSON. It
// leaves room for the levels of the golden around it.
const maxHeldDepth = 100

// HeldJSON returns the object or array that is the whole of text, or nil.
func HeldJSON(text string) *jsonv.Value {
	text = strings.Trim(text, " \t\r\n")
	if text == "" {
		return nil
	}
	if ends := text[:1] + text[len(text)-1:]; ends != "{}" && ends != "[]" {
		return nil
	}
	held := jsonv.Of([]byte(text))
	if held.Depth() > maxHeldDepth {
		return nil
	}
	return held
}
