package main

import (
	"testing"

	"github.com/mcpsnap/mcpsnap/mcptest"
)

func TestServer(t *testing.T) {
	mcptest.Suite(t, newServer,
		mcptest.Strict(),
		mcptest.Budget(1_500),
		mcptest.Tools(registry...),
		mcptest.Probe(),
		mcptest.Call("find-notes", map[string]any{"searchText": "milk"}),
		mcptest.Call("find-notes", map[string]any{"searchText": "no such text"}, mcptest.Label("none")),
		mcptest.Call("add-notes", AddIn{Notes: []Draft{{Text: "Water the fern", Tags: []string{"home"}}, {Text: "Water the fern"}}}),
		mcptest.Call("update-note", map[string]any{"id": mcptest.From("add-notes", "succeeded[0].value.id"), "due": "2027-03-01"}),
		mcptest.Call("delete-note", map[string]any{"id": mcptest.From("update-note", "id")}),
		mcptest.Call("delete-note", DeleteIn{ID: "no-such-id"}, mcptest.Label("unknown"), mcptest.ExpectError()),
	)
}
