package tokens

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// Unread is what a tool list holds that no model reads, and so no total counts.
type Unread struct {
	// Icons is the cost of the icons of all tools, as JSON.
	Icons int `json:"icons"`
	// AppOnly has the tools whose MCP Apps visibility leaves the model out.
	AppOnly []ToolCost `json:"appOnly"`
}

// MeasureUnread counts what [Measure] leaves out.
func MeasureUnread(s *check.Pass, c Counter) Unread {
	c = orDefault(c)
	u := Unread{AppOnly: []ToolCost{}}
	for _, tool := range s.Tools {
		u.Icons += count(c, tool.Get("icons").String())
		if appOnly(tool) {
			u.AppOnly = append(u.AppOnly, costOf(tool, withoutIcons(tool.Value).String(), c))
		}
	}
	return u
}

// appOnly reports whether a host must keep a tool from the model.
func appOnly(tool *check.Tool) bool {
	visibility := tool.Get("_meta").Get("ui").Get("visibility")
	return visibility.Kind() == jsonv.Array && !slices.ContainsFunc(visibility.Items(), func(v *jsonv.Value) bool { return v.Text() == "model" })
}

func forModel(tools []*check.Tool) []*check.Tool {
	return slices.DeleteFunc(slices.Clone(tools), appOnly)
}

func withoutIcons(tool *jsonv.Value) *jsonv.Value {
	if tool.Get("icons") == nil {
		return tool
	}
	return tool.With("icons", nil)
}
