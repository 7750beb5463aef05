package core_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
)

type benchIn struct {
	Query  string   `json:"query" jsonschema:"Text to look for."`
	Labels []string `json:"labels,omitempty" jsonschema:"Labels that a task must have."`
	Limit  int      `json:"limit,omitempty" jsonschema:"The most tasks to return."`
}

type benchTask struct {
	ID       string     `json:"id"`
	Title    string     `json:"title"`
	Priority int        `json:"priority"`
	Done     bool       `json:"done"`
	Labels   []string   `json:"labels"`
	Due      *time.Time `json:"due"`
}

type benchOut struct {
	Tasks []benchTask `json:"tasks"`
	Total int         `json:"total"`
}

// tasks returns n tasks, of which every other has a null and a nil slice to repair.
func tasks(n int) benchOut {
	out, due := benchOut{Total: n}, time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	for i := range n {
		task := benchTask{ID: fmt.Sprint("task-", i), Title: "Write the quarterly report", Priority: i % 4}
		if i%2 == 0 {
			task.Labels, task.Due = []string{"work", "urgent"}, &due
		}
		out.Tasks = append(out.Tasks, task)
	}
	return out
}

// A builder returns a server with a tool of each name, which returns out.
type builder func(b *testing.B, names []string, out benchOut) *mcp.Server

func withSDK(cache *mcp.SchemaCache) builder {
	return func(_ *testing.B, names []string, out benchOut) *mcp.Server {
		server := mcp.NewServer(&mcp.Implementation{Name: "bench"}, &mcp.ServerOptions{SchemaCache: cache})
		for _, name := range names {
			mcp.AddTool(server, &mcp.Tool{Name: name}, func(context.Context, *mcp.CallToolRequest, benchIn) (*mcp.CallToolResult, benchOut, error) {
				return nil, out, nil
			})
		}
		return server
	}
}

func withCore(b *testing.B, names []string, out benchOut) *mcp.Server {
	tools := make([]core.Entry[none], len(names))
	for i, name := range names {
		tool := returning[benchIn](out)
		tool.Name, tools[i] = name, tool
	}
	server := newServer()
	if err := (core.Registrar[none]{TitlePrefix: "Bench"}).Register(server, tools...); err != nil {
		b.Fatal(err)
	}
	return server
}

var benchArguments = json.RawMessage(`{"query":"report","labels":["work"],"limit":100}`)

// eachCall runs bench on a one-tool server of each kind, for each size of result.
func eachCall(b *testing.B, bench func(*testing.B, *mcp.Server)) {
	for _, n := range []int{1, 100} {
		b.Run(fmt.Sprintf("items=%d/sdk", n), func(b *testing.B) { bench(b, withSDK(nil)(b, []string{"tool"}, tasks(n))) })
		b.Run(fmt.Sprintf("items=%d/core", n), func(b *testing.B) { bench(b, withCore(b, []string{"tool"}, tasks(n))) })
	}
}

// BenchmarkHandler measures the time inside the server's tools/call handler.
func BenchmarkHandler(b *testing.B) {
	eachCall(b, func(b *testing.B, server *mcp.Server) {
		server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
				if method == "tools/call" {
					b.ReportAllocs()
					for b.Loop() {
						_, _ = next(ctx, method, req) // the call below shows that it succeeds
					}
				}
				return next(ctx, method, req)
			}
		})
		wantSuccess(b, call(b, connect(b, server), benchArguments))
	})
}

// BenchmarkRoundTrip measures a whole call by the SDK's client, in memory.
func BenchmarkRoundTrip(b *testing.B) {
	eachCall(b, func(b *testing.B, server *mcp.Server) {
		session := connect(b, server)
		b.ReportAllocs()
		for b.Loop() {
			wantSuccess(b, call(b, session, benchArguments))
		}
	})
}

// BenchmarkBuildServer measures building a server of 50 tools, as stateless HTTP
// does for every request.
func BenchmarkBuildServer(b *testing.B) {
	names := make([]string, 50)
	for i := range names {
		names[i] = fmt.Sprint("find-tasks-", i)
	}
	for _, kind := range []struct {
		name  string
		build builder
	}{{"sdk", withSDK(nil)}, {"sdk-cached", withSDK(mcp.NewSchemaCache())}, {"core", withCore}} {
		b.Run(kind.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				kind.build(b, names, benchOut{})
			}
		})
	}
}
