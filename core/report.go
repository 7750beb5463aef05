package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// A reporter tells the model, the server and the log how one call went.
type reporter struct {
	tool    string
	request *mcp.CallToolRequest
	start   time.Time
	logger  *slog.Logger
	format  func(error) string
	onError func(context.Context, *mcp.CallToolRequest, error)
}

// explain tells OnError of err, and returns the text for the model.
func (r *reporter) explain(ctx context.Context, err error) string {
	var text string
	r.guard(ctx, "FormatError", func() {
		if invalid := new(ArgumentError); r.format == nil || errors.As(err, &invalid) {
			text = err.Error()
		} else {
			text = r.format(err)
		}
	})
	if r.onError != nil {
		r.guard(ctx, "OnError", func() { r.onError(ctx, r.request, err) })
	}
	return cmp.Or(text, "the tool failed")
}

// guard calls one of the registrar's functions, and logs its panic.
func (r *reporter) guard(ctx context.Context, name string, f func()) {
	if _, err := isolate(func() (any, error) { f(); return nil, nil }); err != nil {
		r.log(ctx, name, err)
	}
}

// log records an outcome. It can itself panic, in a log handler or in the methods of
// a nil error, and then there is nowhere left to say so.
func (r *reporter) log(ctx context.Context, message string, err error) {
	if err == nil && r.logger == nil {
		return
	}
	_ = safely(func() {
		level, outcome, details := classify(err)
		if r.logger == nil && level < slog.LevelError {
			return
		}
		attrs := []slog.Attr{slog.String("tool", r.tool), slog.String("outcome", outcome), slog.Duration("duration", time.Since(r.start))}
		cmp.Or(r.logger, slog.Default()).LogAttrs(ctx, level, message, append(attrs, details...)...)
	})
}

// classify describes an outcome in terms that cannot hold an argument's value.
func classify(err error) (level slog.Level, outcome string, details []slog.Attr) {
	if err == nil {
		return slog.LevelInfo, "ok", nil
	}
	var (
		panicked  *PanicError
		arguments *ArgumentError
		output    *OutputError
	)
	switch {
	case errors.As(err, &panicked):
		return slog.LevelError, "panic", []slog.Attr{typeAttr(panicked.Value), slog.Any("stack", panicked.Stack)}
	case errors.As(err, &arguments):
		return slog.LevelWarn, "invalid_arguments", []slog.Attr{fieldsAttr(arguments.report)}
	case errors.As(err, &output) && output.cause != nil:
		return slog.LevelError, "invalid_output", []slog.Attr{typeAttr(output.cause)}
	case output != nil:
		return slog.LevelError, "invalid_output", []slog.Attr{fieldsAttr(output.report)}
	case errors.Is(err, errNoAnswerYet):
		return slog.LevelInfo, "input_required", nil
	case errors.Is(err, context.Canceled):
		return slog.LevelInfo, "canceled", nil
	default:
		return slog.LevelWarn, "error", []slog.Attr{typeAttr(err)}
	}
}

func typeAttr(value any) slog.Attr { return slog.String("type", fmt.Sprintf("%T", value)) }

func fieldsAttr(report jsontree.Report) slog.Attr {
	fields := make([]string, len(report.Problems))
	for i, problem := range report.Problems {
		fields[i] = problem.Field
	}
	slices.Sort(fields)
	return slog.Any("fields", slices.Compact(fields))
}
