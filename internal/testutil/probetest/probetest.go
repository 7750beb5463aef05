// Package probetest serves tools to the tests of the two probes, and checks their findings.
package probetest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
)

// Connect serves the tools that add registers, and lists them.
func Connect(t testing.TB, add func(*mcp.Server)) (*capture.Session, *contract.Snapshot) {
	t.Helper()
	session, err := capture.Open(t.Context(), capture.InMemory(func() (*mcp.Server, error) {
		server := mcp.NewServer(&mcp.Implementation{Name: "probed"}, nil)
		add(server)
		return server, nil
	}), capture.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	snapshot, err := session.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return session, snapshot
}

// Expect compares findings with lines of the form "error rule: message".
func Expect(t *testing.T, findings []contract.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprintf("%s %s: %s", f.Severity, f.Rule.ID, f.Message))
		if f.Fix == "" {
			t.Errorf("%s has no fix", f.Message)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got findings:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// ObjectSchema returns the schema of an object that has some more keywords.
func ObjectSchema(rest string) json.RawMessage {
	return json.RawMessage(`{"type":"object",` + rest + `}`)
}
