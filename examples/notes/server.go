package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
)

const instructions = `Keeps short notes, each with optional tags and a due date.
Find a note first: update-note and delete-note need its id.
Add several notes in one add-notes call, and read its "failed" list.`

// registry lists every tool, for the server and for its contract test.
var registry = []core.Entry[*Store]{findNotes, addNotes, updateNote, deleteNote}

// newServer returns a server with a store of its own, which holds the sample notes.
func newServer() (*mcp.Server, error) { return serverFor(sampleStore()) }

func serverFor(store *Store) (*mcp.Server, error) {
	server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1.0.0"}, &mcp.ServerOptions{Instructions: instructions})
	registrar := core.Registrar[*Store]{
		TitlePrefix: "Notes",
		NewContext:  func(context.Context, *mcp.CallToolRequest) (*Store, error) { return store, nil },
	}
	return server, registrar.Register(server, registry...)
}
