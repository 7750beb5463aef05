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
	// PerTool is in the server's order.
	PerTool []ToolCost `json:"perTool"`
}

// A ToolCost is what one tool costs, in tokens.
type ToolCost struct {
	Name string `json:"name"`
	// Total is the cost of the whole entry, name and annotations included.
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

// Measure counts the tools and instructions of s. Tools are counted as compact
// JSON, with their keys in the server's order and no needless escapes.
func Measure(s *check.Pass, c Counter) Measurement {
	c = orDefault(c)
	m := Measurement{Instructions: count(c, s.Instructions), PerTool: make([]ToolCost, len(s.Tools))}
	entries := make([]string, len(s.Tools))
	for i, tool := range s.Tools {
		entries[i] = tool.String()
		m.PerTool[i] = ToolCost{
			Name:        tool.Name,
			Total:       count(c, entries[i]),
			Description: count(c, tool.Get("description").String()),
			Input:       count(c, tool.Get("inputSchema").String()),
			Output:      count(c, tool.Get("outputSchema").String()),
		}
	}
	m.Tools = count(c, "["+strings.Join(entries, ",")+"]")
	m.Total = m.Tools + m.Instructions
	return m
}

// Lines counts only what tokens.tsv records: each tool, and the instructions.
func Lines(s *check.Pass, c Counter) contract.Tokens {
	c = orDefault(c)
	lines := contract.Tokens{
		Encoding:     nameOf(c),
		Tools:        make(map[string]int, len(s.Tools)),
		Instructions: count(c, s.Instructions),
	}
	for _, tool := range s.Tools {
		lines.Tools[tool.Name] += count(c, tool.String())
	}
	return lines
}
