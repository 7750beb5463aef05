package tokens

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
)

// A Measurement is what a server costs, in tokens.
type Measurement struct {
	// Tools is the cost of the list as one compact JSON array. It is a little
	// off the sum of PerTool, since a token can span the gap between two tools.
	Tools        int `json:"tools"`
	Instructions int `json:"instructions"`
	// Total is Tools plus Instructions.
	Total int `json:"total"`
	// PerTool has the tools that a model sees, in the server's order.
	PerTool []ToolCost `json:"perTool"`
}

// A ToolCost is what one tool costs, in tokens.
type ToolCost struct {
	Name string `json:"name"`
	// Total is the cost of the entry, with its name and annotations but not its icons.
	Total int `json:"total"`
	// The costs of the description and of the two schemas, each as JSON.
	Description int `json:"description"`
	Input       int `json:"input"`
	Output      int `json:"output"`
}

// Ranked returns the tools with the costliest first.
func (m Measurement) Ranked() []ToolCost {
	ranked := slices.Clone(m.PerTool)
	slices.SortStableFunc(ranked, func(a, b ToolCost) int { return cmp.Compare(b.Total, a.Total) })
	return ranked
}

// Measure counts what a model reads of s: the instructions, and the tools as
// compact JSON, with their keys in the server's order and no needless escapes.
// For goldens it gives the figures of the server that they record.
func Measure(s *check.Pass, c Counter) Measurement {
	c = orDefault(c)
	tools := forModel(s.Tools)
	entries := entriesOf(tools)
	m := Measurement{Instructions: count(c, s.Instructions), Total: total(s, entries, c), PerTool: make([]ToolCost, len(tools))}
	m.Tools = m.Total - m.Instructions
	for i, tool := range tools {
		m.PerTool[i] = costOf(tool, entries[i], c)
		m.PerTool[i].Total -= filledIn(s, tool)
	}
	return m
}

// Total returns only the Total of [Measure].
func Total(s *check.Pass, c Counter) int { return total(s, entriesOf(forModel(s.Tools)), orDefault(c)) }

func total(s *check.Pass, entries []string, c Counter) int {
	if s.Origin == contract.Goldens {
		lines := Lines(s, c)
		if s.Tokens != nil && s.Tokens.Encoding == lines.Encoding {
			lines.KeyOrder = s.Tokens.KeyOrder
		}
		return lines.Total()
	}
	return count(c, "["+strings.Join(entries, ",")+"]") + count(c, s.Instructions)
}

func entriesOf(tools []*check.Tool) []string {
	entries := make([]string, len(tools))
	for i, tool := range tools {
		entries[i] = withoutIcons(tool.Value).String()
	}
	return entries
}

func costOf(tool *check.Tool, entry string, c Counter) ToolCost {
	return ToolCost{
		Name:        tool.Name,
		Total:       count(c, entry),
		Description: count(c, tool.Get("description").String()),
		Input:       count(c, tool.Get("inputSchema").String()),
		Output:      count(c, tool.Get("outputSchema").String()),
	}
}
