package mcptest_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/mcptest"
)

type (
	Draft struct {
		Text string `json:"text"`
	}
	Ref struct {
		ID string `json:"id"`
	}
)

func newServer() *mcp.Server {
	server, notes := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil), map[string]Draft{}
	no := new(bool)
	mcp.AddTool(server, &mcp.Tool{
		Name: "add-note", Description: "Adds a note.",
		Annotations: &mcp.ToolAnnotations{Title: "Add a note", DestructiveHint: no, OpenWorldHint: no},
	}, func(_ context.Context, _ *mcp.CallToolRequest, in Draft) (*mcp.CallToolResult, Ref, error) {
		id := rand.Text()
		notes[id] = in
		return nil, Ref{id}, nil
	})
	mcp.AddTool(server, &mcp.Tool{
		Name: "get-note", Description: "Gets a note.",
		Annotations: &mcp.ToolAnnotations{Title: "Get a note", ReadOnlyHint: true, OpenWorldHint: no},
	}, func(_ context.Context, _ *mcp.CallToolRequest, in Ref) (*mcp.CallToolResult, Draft, error) {
		if note, ok := notes[in.ID]; ok {
			return nil, note, nil
		}
		return nil, Draft{}, fmt.Errorf("there is no note %s", in.ID)
	})
	return server
}

// runTest stands in for go test, since an example has no *testing.T of its own.
// The test's log goes to standard error, and its verdict to standard output.
func runTest(name string, test func(*testing.T)) {
	stdout := os.Stdout
	os.Stdout = os.Stderr
	passed := testing.RunTests(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{{Name: name, F: test}})
	os.Stdout = stdout
	fmt.Println("passed:", passed)
}

func ExampleSuite() {
	runTest("Notes", func(t *testing.T) {
		mcptest.Suite(t, newServer,
			mcptest.Budget(500),
			mcptest.Types[Draft, Ref]("add-note"),
		)
	})
	// Output: passed: true
}

func ExampleRun() {
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return newServer() }, nil)
	runTest("Notes", func(t *testing.T) {
		// Or Command("node", "dist/server.js"), or URL("http://localhost:8080/mcp").
		mcptest.Run(t, mcptest.Handler(handler), mcptest.Header("Authorization", "Bearer sample"))
	})
	// Output: passed: true
}

func ExampleCall() {
	runTest("Calls", func(t *testing.T) {
		mcptest.Suite(t, newServer,
			mcptest.Call("add-note", Draft{Text: "Buy milk"}, mcptest.MaskPath("id")),
			mcptest.Call("get-note", map[string]any{"id": mcptest.From("add-note", "id")}),
			mcptest.Call("get-note", Ref{ID: "none"}, mcptest.Label("missing"), mcptest.ExpectError()),
		)
	})
	// Output: passed: true
}
