package core

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// An endpoint is a tool as one registrar serves it.
type endpoint[C any] struct {
	registrar *Registrar[C]
	listing   mcp.Tool
	hints     Hints
	input     *schema
	output    *schema // nil if the tool advertises none
	options   ResultOptions
	bind      binder[C]
}

// serve answers a call. Every failure is a result, never a protocol error, so that
// the model can read it.
func (e *endpoint[C]) serve(ctx context.Context, req *mcp.CallToolRequest) *mcp.CallToolResult {
	r := &reporter{
		tool: e.listing.Name, request: req, start: time.Now(),
		logger: e.registrar.Logger, format: e.registrar.FormatError, onError: e.registrar.OnError,
	}
	result, err := e.call(context.WithValue(ctx, reporterKey{}, r), req)
	if err != nil {
		result = ErrorResult(r.explain(ctx, err))
		result.SetError(err)
	}
	r.log(ctx, "tool call", err)
	return result
}

func (e *endpoint[C]) call(ctx context.Context, req *mcp.CallToolRequest) (_ *mcp.CallToolResult, err error) {
	defer catch(&err)
	run, err := e.readArguments(req.Params.Arguments)
	if err != nil {
		return nil, err
	}
	call := Call[C]{Tool: e.listing.Name, Hints: e.hints, Request: req}
	if e.registrar.NewContext != nil {
		if call.Context, err = e.registrar.NewContext(ctx, req); err != nil {
			return nil, err
		}
	}
	var result Result[any]
	if e.registrar.Wrap == nil {
		result, err = run(ctx, call.Context)
	} else {
		result, err = e.registrar.Wrap(ctx, call, func(ctx context.Context) (_ Result[any], err error) {
			defer catch(&err) // Wrap may call this on a goroutine of its own
			return run(ctx, call.Context)
		})
	}
	if err != nil {
		return nil, err
	}
	return success(result, e.output, e.options)
}

// readArguments validates and decodes the arguments, and returns the tool's
// function applied to them. Absent or null arguments are an empty object.
func (e *endpoint[C]) readArguments(raw []byte) (func(context.Context, C) (Result[any], error), error) {
	var report jsontree.Report
	var arguments jsontree.Value
	if len(raw) > 0 {
		var err error
		if arguments, err = jsontree.Parse(raw); err != nil {
			report.Add("is " + err.Error())
			return nil, &ArgumentError{report}
		}
	}
	if arguments.Kind == jsontree.Null {
		arguments.Kind = jsontree.Object
	}
	if e.input.Check(&arguments, &report); report.Count() == 0 {
		e.input.ApplyDefaults(&arguments, &report)
	}
	run := e.bind(&arguments, &report)
	if report.Count() > 0 {
		return nil, &ArgumentError{report}
	}
	return run, nil
}
