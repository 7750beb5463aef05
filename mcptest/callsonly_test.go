package mcptest_test

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/mcptest"
)

func TestCallsOnlyRecordsNoLists(t *testing.T) {
	newServer := func() *mcp.Server {
		s := mcp.NewServer(&mcp.Implementation{Name: "clock"}, &mcp.ServerOptions{Instructions: "Tells the time."})
		mcp.AddTool(s, &mcp.Tool{Name: "noon", Title: "Noon", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
			func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "twelve"}}}, nil, nil
			})
		return s
	}
	dir := t.TempDir()
	for _, update := range []string{"1", ""} {
		t.Setenv("MCPSNAP_UPDATE", update)
		mcptest.Suite(t, newServer, mcptest.Dir(dir), mcptest.CallsOnly(), mcptest.Call("noon", nil))
	}
	if got, _ := fs.Glob(os.DirFS(dir), "*"); !slices.Equal(got, []string{"calls", "server.json"}) {
		t.Errorf("the folder holds %q", got)
	}
}
