package core_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
)

type none = struct{}

// quiet is a registrar that keeps expected panics out of the test log.
func quiet() core.Registrar[none] {
	return core.Registrar[none]{Logger: slog.New(slog.DiscardHandler)}
}

func newServer() *mcp.Server { return mcp.NewServer(&mcp.Implementation{Name: "test"}, nil) }

// running returns a tool named "tool".
func running[In, Out any](run func(context.Context, In) (core.Result[Out], error)) *core.Tool[In, Out, none] {
	return &core.Tool[In, Out, none]{
		Name: "tool", Hints: core.ReadOnly,
		Run: func(ctx context.Context, _ none, in In) (core.Result[Out], error) { return run(ctx, in) },
	}
}

func returning[In, Out any](out Out) *core.Tool[In, Out, none] {
	return running(func(context.Context, In) (core.Result[Out], error) { return core.Result[Out]{Data: out}, nil })
}

func connect(tb testing.TB, server *mcp.Server) *mcp.ClientSession {
	tb.Helper()
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(tb.Context(), far, nil); err != nil {
		tb.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(tb.Context(), near, nil)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = session.Close() })
	return session
}

func serve[C any](tb testing.TB, registrar core.Registrar[C], tools ...core.Entry[C]) *mcp.ClientSession {
	tb.Helper()
	server := newServer()
	if err := registrar.Register(server, tools...); err != nil {
		tb.Fatal(err)
	}
	return connect(tb, server)
}

// call calls "tool" with arguments that are JSON text.
func call[Text ~string | ~[]byte](tb testing.TB, session *mcp.ClientSession, arguments Text) *mcp.CallToolResult {
	tb.Helper()
	result, err := session.CallTool(tb.Context(), &mcp.CallToolParams{Name: "tool", Arguments: json.RawMessage(arguments)})
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func list(tb testing.TB, session *mcp.ClientSession) []*mcp.Tool {
	tb.Helper()
	result, err := session.ListTools(tb.Context(), nil)
	if err != nil {
		tb.Fatal(err)
	}
	return result.Tools
}

// textOf joins a result's text blocks with " | ".
func textOf(result *mcp.CallToolResult) string {
	var texts []string
	for _, item := range result.Content {
		if text, ok := item.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	return strings.Join(texts, " | ")
}

func wantSuccess(tb testing.TB, result *mcp.CallToolResult) {
	tb.Helper()
	if result.IsError {
		tb.Fatalf("the call failed: %s", textOf(result))
	}
}

func wantFailure(tb testing.TB, result *mcp.CallToolResult, text string) {
	tb.Helper()
	if !result.IsError || len(result.Content) != 1 || result.StructuredContent != nil {
		tb.Fatalf("got %s, want a failure of one block", encode(tb, result))
	}
	wantEqual(tb, textOf(result), text)
}

func wantEqual[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("\n got: %v\nwant: %v", got, want)
	}
}

func wantError(tb testing.TB, err error, part string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		tb.Errorf("got error %v, want one with %q", err, part)
	}
}

func encode(tb testing.TB, value any) string {
	tb.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}
