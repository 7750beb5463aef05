package mcptest_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/annotations"
	"github.com/mcpsnap/mcpsnap/mcptest"
)

func ExampleCapture() {
	var lines []string
	runTest("Capture", func(t *testing.T) {
		snapshot := mcptest.Capture(t, newServer)
		for _, f := range annotations.Check(snapshot, map[string]annotations.Expected{"get-note": {Title: "Get a note", ReadOnly: true}}) {
			lines = append(lines, f.Tool+": "+f.Message)
		}
	})
	fmt.Println(lines)
	// Output:
	// passed: true
	// [add-note: the tool is not in the table of expected annotations]
}

func TestCaptureMakesAndMasksCallsOnAnyTarget(t *testing.T) {
	server := newServer()
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	s := mcptest.Capture(t, mcptest.Handler(handler), mcptest.Call("add-note", Draft{"milk"}, mcptest.MaskPath("id")))
	if got, want := string(s.Calls[0].Result), `"structuredContent":{"id":"<id-1>"}`; s.Name != "notes" || !strings.Contains(got, want) {
		t.Errorf("got %s from %q, want it to have %s", got, s.Name, want)
	}
	if _, err := os.Stat("testdata/mcpsnap/" + t.Name()); err == nil {
		t.Error("it wrote goldens")
	}
}
