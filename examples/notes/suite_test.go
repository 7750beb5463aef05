package main

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/mcptest"
)

func TestServer(t *testing.T) {
	added := map[string]any{"id": mcptest.From("add-notes", "succeeded[0].value.id")}
	confirm := &mcp.ElicitResult{Action: "accept", Content: map[string]any{"confirm": true}}
	decline := &mcp.ElicitResult{Action: "decline"}
	mcptest.Suite(t, newServer,
		mcptest.Strict(),
		mcptest.Budget(1_500),
		mcptest.Tools(registry...),
		mcptest.Probe(),
		mcptest.Call("find-notes", map[string]any{"searchText": "milk"}),
		mcptest.Call("find-notes", map[string]any{"searchText": "no such text"}, mcptest.Label("none")),
		mcptest.Call("add-notes", AddIn{Notes: []Draft{{Text: "Water the fern", Tags: []string{"home"}}, {Text: "Water the fern"}}}),
		mcptest.Call("update-note", map[string]any{"id": mcptest.From("add-notes", "succeeded[0].value.id"), "due": "2027-03-01"}),
		mcptest.Call("delete-note", added, mcptest.Label("declined"), mcptest.Answers(decline), mcptest.Expect("deleted", false)),
		mcptest.Call("delete-note", added, mcptest.Label("accepted"), mcptest.Answers(confirm), mcptest.Expect("deleted", true)),
		mcptest.Call("find-notes", map[string]any{"searchText": "fern"}, mcptest.Label("deleted"), mcptest.Expect("total", 0)),
		mcptest.Call("delete-note", DeleteIn{ID: "no-such-id"}, mcptest.Label("unknown"), mcptest.ExpectError()),
	)
}
