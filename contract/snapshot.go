// Package contract holds the words that every part of mcpsnap shares.
//
// A server is captured into a [Snapshot]. Checks are plain functions of a
// Snapshot, and each fault that they see is a [Finding] of some [Rule].
// JSON stays raw throughout, so that key order, exact numbers and unknown
// fields are those that a client received.
package contract

import "encoding/json"

// A Snapshot is what a client sees of one server.
type Snapshot struct {
	// Origin tells how much of the server the other fields can speak for.
	Origin Origin
	// CallsOnly says that the goldens hold sample calls, and no lists or instructions.
	CallsOnly bool
	// Format is that of the goldens that it was read from, and else 0.
	Format int
	// Protocol is the negotiated version, such as "2025-11-25", or empty
	// where the origin does not record it.
	Protocol string
	// Protocols are the versions that the server is seen to serve, newest first.
	// They are nil where the origin does not record them.
	Protocols []string
	// Name is the server's own name.
	Name string
	// Info is the server's whole description of itself, version included.
	Info json.RawMessage
	// Capabilities is the object of capabilities that the server declared.
	Capabilities json.RawMessage
	Instructions string

	// The lists hold the entries of every page, in the server's order.
	Tools     []Tool
	Prompts   []json.RawMessage
	Resources []json.RawMessage
	Templates []json.RawMessage

	// Calls are the user's sample calls, in the order in which they ran.
	Calls []Call
	// Startup holds the requests to upstream APIs that came before any call.
	Startup []Exchange
	// Tokens are the counts that go with the goldens, or nil if none were taken.
	Tokens *Tokens

	// Previous is the server as it lists its tools on the protocol version before
	// Protocol. Only a live capture sets it, if the server speaks an earlier version.
	Previous *Snapshot
}

// An Origin is the kind of source that a [Snapshot] came from.
type Origin int

const (
	// Captured is a live server, or a saved capture of all that one lists.
	Captured Origin = iota
	// ToolList is a saved list of tools. It says nothing of the server's
	// name, capabilities, instructions, prompts, resources or calls.
	ToolList
	// Goldens is a golden folder: keys are in canonical order, results are
	// masked, and hints that the server left out show the spec's defaults.
	Goldens
)

// A Tool is one entry of a tool list.
type Tool struct {
	// Name is empty if the entry has no string for a name.
	Name string
	// Raw is the whole entry. A faulty server may send any JSON value here.
	Raw json.RawMessage
}
