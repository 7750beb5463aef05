package calls

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// refusalOf returns the words in which go-sdk refuses to send an output.
func refusalOf[Out any](t *testing.T, out Out) string {
	t.Helper()
	server := mcp.NewServer(&mcp.Implementation{Name: "kiln"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "plain"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, Out, error) {
		return nil, out, nil
	})
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	if _, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "plain"}); err == nil {
		t.Fatal("go-sdk sent the output")
	}
	return err.Error()
}

func TestRefusedOutputsNameTheGoHabit(t *testing.T) {
	for words, want := range map[string]string{
		refusalOf(t, struct{ Counts map[string]int }{}):              "nil slice, map or pointer",
		refusalOf(t, struct{ Photo []byte }{[]byte("a")}):            "[]byte and json.RawMessage",
		refusalOf(t, struct{ Recipe json.RawMessage }{[]byte("{}")}): "[]byte and json.RawMessage",
		refusalOf(t, struct{ Heat json.Number }{"1"}):                "MarshalJSON",
	} {
		if f := findingsOf(server(refused("plain", words)), Options{})[0]; !strings.Contains(f.Fix, want) {
			t.Errorf("the fix for %q is %q, want one with %q", words, f.Fix, want)
		}
	}
}
