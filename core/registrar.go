package core

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Registrar adds tools to servers, and holds what they have in common. Every
// field is optional. Its functions are called concurrently, and a panic in any of
// them is recovered.
type Registrar[C any] struct {
	// TitlePrefix starts each title: "Notes" gives "Notes: Find Notes".
	TitlePrefix string

	// NewContext builds the value that Run receives, once the arguments have proved
	// valid. Without it, Run receives the zero C.
	NewContext func(ctx context.Context, req *mcp.CallToolRequest) (C, error)

	// Wrap runs around each tool's Run, which it calls through next any number of
	// times. Data in the result has the tool's Out type. What Wrap returns is
	// stripped and validated as if Run had returned it.
	Wrap func(ctx context.Context, call Call[C], next Next) (Result[any], error)

	// FormatError returns the text that the model reads for an error, by default
	// err.Error(). It is not asked about an *ArgumentError, whose own words are what
	// the model needs to correct the call.
	FormatError func(err error) string

	// OnError is told of every failed call, and of every failed item of a [Batch].
	OnError func(ctx context.Context, req *mcp.CallToolRequest, err error)

	// Logger gets a record of each call with its tool, outcome and duration. It never
	// gets an argument, nor the text of an error or a panic, which may quote one: log
	// those in OnError if it is safe to. If Logger is nil, only panics and invalid
	// results are logged, to slog.Default.
	Logger *slog.Logger

	// OmitJSONText leaves the JSON copy of the structured output out of a result's
	// content. Clients that ignore structuredContent then see only the prose.
	OmitJSONText bool

	// StateKey signs the answers to [Ask] that a client carries from one request to
	// the next. It is a secret of at least 32 random bytes, which all instances behind
	// one URL must share. Without it, each process makes its own.
	StateKey []byte
}

// A Call is the call that [Registrar.Wrap] runs around.
type Call[C any] struct {
	// Tool is the tool's name.
	Tool    string
	Hints   Hints
	Context C
	Request *mcp.CallToolRequest
}

// Next runs a tool, each time on arguments of its own. It returns a panic as a *[PanicError].
type Next func(ctx context.Context) (Result[any], error)

// Register adds the tools to the server. If any is faulty it adds none, and returns
// an error that names each faulty tool.
//
// A name is a duplicate if it is repeated in tools, or if it was registered on this
// server before and has not been removed with [Unregister].
//
// Schemas are compiled once for the process, so Register is cheap enough to call
// for every request of a stateless server.
func (r Registrar[C]) Register(server *mcp.Server, tools ...Entry[C]) error {
	if server == nil {
		return errors.New("core: nil server")
	}
	if n := len(r.StateKey); 0 < n && n < minStateKeyLen {
		return fmt.Errorf("core: StateKey has %d bytes, and needs at least %d", n, minStateKeyLen)
	}
	var errs []error
	endpoints := make([]*endpoint[C], 0, len(tools))
	names := make([]string, 0, len(tools))
	for _, tool := range tools {
		if tool == nil {
			errs = append(errs, errNilTool)
		} else if e, err := tool.prepare(&r); err != nil {
			errs = append(errs, err)
		} else {
			endpoints = append(endpoints, e)
			names = append(names, e.listing.Name)
		}
	}
	if len(errs) > 0 {
		return errors.Join(errs...)
	}
	if err := namesOn(server).take(names); err != nil {
		return err
	}
	for _, e := range endpoints {
		server.AddTool(&e.listing, e.serve)
	}
	return nil
}

// Unregister removes the named tools from the server, and frees their names for
// other tools.
func Unregister(server *mcp.Server, names ...string) {
	server.RemoveTools(names...)
	namesOn(server).free(names)
}
