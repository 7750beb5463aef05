// Package crosscheck holds the tests that judge core with the harness. They stand
// apart because go mod tidy would put what core's own tests import into the go.sum
// of every server.
package crosscheck

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
)

type (
	none = struct{}
	nest []nest
	tree struct{ Children []tree }
	// maybe is written as null or as an object.
	maybe int
	// stamp is a text marshaler only through a pointer.
	stamp struct{ N int }
	// span has an unmarshaler and no marshaler.
	span time.Duration
)

func (m maybe) MarshalJSON() ([]byte, error) {
	if m == 0 {
		return []byte("null"), nil
	}
	return []byte(`{"n":1,"gone":null}`), nil
}

func (s *stamp) MarshalText() ([]byte, error) { return fmt.Append(nil, s.N), nil }

func (*span) UnmarshalJSON([]byte) error { return nil }

// returning returns a tool named "tool".
func returning[In, Out any](out Out) *core.Tool[In, Out, none] {
	return &core.Tool[In, Out, none]{Name: "tool", Hints: core.ReadOnly, Run: func(context.Context, none, In) (core.Result[Out], error) {
		return core.Result[Out]{Data: out}, nil
	}}
}

func serve(t *testing.T, tools ...core.Entry[none]) *mcp.ClientSession {
	t.Helper()
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	if err := (core.Registrar[none]{}).Register(server, tools...); err != nil {
		t.Fatal(err)
	}
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func list(t *testing.T, session *mcp.ClientSession) []*mcp.Tool {
	t.Helper()
	result, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return result.Tools
}

func encode(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
