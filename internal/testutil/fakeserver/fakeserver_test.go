package fakeserver

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// connect reaches the server with go-sdk's client, which shows that it is sound
// where it is not told to misbehave.
func connect(t *testing.T, flags ...string) *mcp.ClientSession {
	t.Helper()
	h, err := Handler(flags...)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	transport := &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func TestBothEras(t *testing.T) {
	for protocols, version := range map[string]string{"all": modernVersion, "legacy": "2025-11-25"} {
		session := connect(t, "-protocols", protocols, "-page", "1", "-sse")
		got := session.InitializeResult().ProtocolVersion
		for tool, err := range session.Tools(t.Context(), nil) {
			if err != nil {
				t.Fatal(err)
			}
			got += " " + tool.Name
		}
		if want := version + " greet count"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRandomMode(t *testing.T) {
	session := connect(t, "-mode", "random")
	call := func(name string, args map[string]any) map[string]any {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
		if err != nil {
			t.Fatal(err)
		}
		return result.StructuredContent.(map[string]any)
	}
	first, second := call("create", map[string]any{"title": "milk"}), call("create", map[string]any{"title": "milk"})
	if first["id"] == second["id"] {
		t.Errorf("two items have the ID %v", first["id"])
	}
	if got := call("get", map[string]any{"id": first["id"]}); fmt.Sprint(got) != fmt.Sprint(first) {
		t.Errorf("got %v, want %v", got, first)
	}
	if items := call("list", nil)["items"].([]any); len(items) != 5 {
		t.Errorf("got %d items, want 5", len(items))
	}
}

func TestUnknownFault(t *testing.T) {
	if _, err := Handler("-fault", "hang,hnag"); err == nil || !strings.Contains(err.Error(), `"hnag"`) {
		t.Errorf("got %v", err)
	}
}
