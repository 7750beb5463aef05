package core

import (
	"context"
	"encoding/json"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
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

// A runningCall is what Ask, Progress and Batch find in a tool's context.
type runningCall struct {
	reporter
	questions questions
	progress  progress
}

type callKey struct{}

// serve answers a call. A failure is a result, so that the model can read it, unless
// the protocol has an error of its own for the client to act on.
func (e *endpoint[C]) serve(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	call := &runningCall{
		reporter: reporter{
			tool: e.listing.Name, request: req, start: time.Now(),
			logger: e.registrar.Logger, format: e.registrar.FormatError, onError: e.registrar.OnError,
		},
		questions: questions{key: e.registrar.StateKey},
	}
	result, err := e.call(context.WithValue(ctx, callKey{}, call), call)
	call.progress.end()
	if question := call.questions.inputRequired(req); question != nil && !isPanic(err) {
		result, err = question, errNoAnswerYet
	} else if err != nil {
		result = ErrorResult(call.explain(ctx, err))
		result.SetError(err)
	}
	call.log(ctx, "tool call", err)
	if is(err, ErrCannotAsk) && startsOver(req) {
		return nil, &jsonrpc.Error{
			Code: mcp.CodeMissingRequiredClientCapabilities, Message: ErrCannotAsk.Error(),
			Data: json.RawMessage(`{"requiredCapabilities":{"elicitation":{"form":{}}}}`),
		}
	}
	return result, nil
}

func (e *endpoint[C]) call(ctx context.Context, running *runningCall) (_ *mcp.CallToolResult, err error) {
	defer catch(&err)
	req := running.request
	run, err := e.readArguments(req.Params.Arguments)
	if err != nil {
		return nil, err
	}
	if err := running.questions.resume(req); err != nil {
		return nil, err
	}
	result, err := isolate(func() (Result[any], error) { return e.run(ctx, req, run) })
	if err != nil {
		return nil, err
	}
	return success(result, e.output, e.options)
}

// run calls NewContext, and Wrap around the tool's function.
func (e *endpoint[C]) run(ctx context.Context, req *mcp.CallToolRequest, run func(context.Context, C) (Result[any], error)) (_ Result[any], err error) {
	var c C
	if e.registrar.NewContext != nil {
		if c, err = e.registrar.NewContext(ctx, req); err != nil {
			return Result[any]{}, err
		}
	}
	if e.registrar.Wrap == nil {
		return run(ctx, c)
	}
	return e.registrar.Wrap(ctx, Call[C]{Tool: e.listing.Name, Hints: e.hints, Context: c, Request: req}, func(ctx context.Context) (_ Result[any], err error) {
		defer catch(&err) // Wrap may call this on a goroutine of its own
		return run(ctx, c)
	})
}

// readArguments validates and decodes the arguments, and returns the tool's
// function applied to them.
func (e *endpoint[C]) readArguments(raw []byte) (func(context.Context, C) (Result[any], error), error) {
	var report jsontree.Report
	if arguments, ok := e.input.read(raw, &report); ok {
		if run := e.bind(&arguments, &report); report.Count() == 0 {
			return run, nil
		}
	}
	return nil, &ArgumentError{report}
}

// read parses and validates an object from the client and, if it is valid, gives it
// its defaults. It reports whether there is an object to decode, valid or not.
func (s *schema) read(raw []byte, report *jsontree.Report) (jsontree.Value, bool) {
	object, ok := parseObject(raw, report)
	if !ok {
		return object, false
	}
	s.Check(&object, report)
	if report.Count() == 0 {
		s.ApplyDefaults(&object, report)
	}
	return object, true
}

// parseObject takes nothing, and null, for an empty object.
func parseObject(raw []byte, report *jsontree.Report) (object jsontree.Value, ok bool) {
	if len(raw) > 0 {
		var err error
		if object, err = jsontree.Parse(raw); err != nil {
			report.Add("is " + err.Error())
			return object, false
		}
	}
	if object.Kind == jsontree.Null {
		object.Kind = jsontree.Object
	}
	return object, true
}
