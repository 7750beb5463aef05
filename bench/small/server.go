// Package small is a stock go-sdk server with three tools, whose tests the
// benchmarks time with and without the build tag suite.
package small

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type query struct {
	Text  string `json:"text" jsonschema:"What to look for, in any case."`
	Limit int    `json:"limit,omitempty" jsonschema:"The most matches to count."`
}

type answer struct {
	Best    string `json:"best"`
	Matches int    `json:"matches"`
}

// New returns the server.
func New() *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "small"}, nil)
	for _, things := range []string{"notes", "tasks", "people"} {
		tool := &mcp.Tool{
			Name: "find-" + things, Title: "Find " + things, Description: "Finds the " + things + " that match a text.",
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(bool)},
		}
		mcp.AddTool(s, tool, func(_ context.Context, _ *mcp.CallToolRequest, q query) (*mcp.CallToolResult, answer, error) {
			return nil, answer{q.Text, 1}, nil
		})
	}
	return s
}
