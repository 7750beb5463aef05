package core_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
)

const secret = "hunter2"

func failing(err error) *core.Tool[any, none, none] {
	return running(func(context.Context, any) (core.Result[none], error) { return core.Result[none]{Text: "unused"}, err })
}

func panicking() *core.Tool[any, none, none] {
	return running(func(context.Context, any) (core.Result[none], error) { panic(secret) })
}

func TestNewContext(t *testing.T) {
	tool := &core.Tool[none, none, string]{Name: "tool", Hints: core.ReadOnly,
		Run: func(_ context.Context, c string, _ none) (core.Result[none], error) {
			return core.Result[none]{Text: c}, nil
		},
	}
	var refusal error
	session := serve(t, core.Registrar[string]{
		NewContext: func(_ context.Context, req *mcp.CallToolRequest) (string, error) {
			return "for " + req.Params.Name, refusal
		},
	}, tool)
	wantEqual(t, textOf(call(t, session, `{}`)), "for tool")
	refusal = errors.New("no account")
	wantFailure(t, call(t, session, `{}`), "no account")
}

func TestErrorsGoThroughTheHooks(t *testing.T) {
	cause := errors.New("down")
	var told error
	registrar := quiet()
	registrar.FormatError = func(err error) string { return "Sorry: " + err.Error() }
	registrar.OnError = func(_ context.Context, _ *mcp.CallToolRequest, err error) { told = err }
	wantFailure(t, call(t, serve(t, registrar, failing(cause)), `{}`), "Sorry: down")
	wantEqual(t, told, cause)

	wantFailure(t, call(t, serve(t, registrar, panicking()), `{}`), "Sorry: internal error")
	var panicked *core.PanicError
	if !errors.As(told, &panicked) || panicked.Value != secret || !strings.Contains(panicked.Stack[1], "call_test.go") {
		t.Errorf("OnError was told %v, %v", told, panicked.Stack)
	}
	wantEqual(t, fmt.Sprintf("%+v, %#[1]v", told), "internal error, internal error")
}

type explosive struct{}

func (explosive) MarshalJSON() ([]byte, error) { panic(secret) }
func (*explosive) UnmarshalJSON([]byte) error  { panic(secret) }

type explosiveHandler struct{ slog.Handler }

func (explosiveHandler) Enabled(context.Context, slog.Level) bool { panic(secret) }

func TestPanicsAreRecoveredEverywhere(t *testing.T) {
	type registrar = core.Registrar[none]
	down := failing(errors.New("down"))
	for name, c := range map[string]struct {
		set  func(*registrar)
		tool core.Entry[none]
		want string
	}{
		"marshaler":   {tool: returning[any](struct{ E explosive }{}), want: "internal error"},
		"unmarshaler": {tool: echo[struct{ E explosive }](), want: "internal error"},
		"nil error":   {tool: failing((*core.ArgumentError)(nil)), want: "the tool failed"},
		"NewContext": {func(r *registrar) {
			r.NewContext = func(context.Context, *mcp.CallToolRequest) (none, error) { panic(secret) }
		}, down, "internal error"},
		"Wrap": {func(r *registrar) {
			r.Wrap = func(context.Context, core.Call[none], core.Next) (core.Result[any], error) { panic(secret) }
		}, down, "internal error"},
		"Run on the goroutine of Wrap": {func(r *registrar) { r.Wrap = inBackground }, panicking(), "internal error"},
		"FormatError":                  {func(r *registrar) { r.FormatError = func(error) string { panic(secret) } }, down, "the tool failed"},
		"OnError": {func(r *registrar) {
			r.OnError = func(context.Context, *mcp.CallToolRequest, error) { panic(secret) }
		}, down, "down"},
		"Logger": {func(r *registrar) { r.Logger = slog.New(explosiveHandler{}) }, down, "down"},
	} {
		t.Run(name, func(t *testing.T) {
			r := quiet()
			if c.set != nil {
				c.set(&r)
			}
			wantFailure(t, call(t, serve(t, r, c.tool), `{"E":1}`), c.want)
		})
	}
}

func inBackground(ctx context.Context, _ core.Call[none], next core.Next) (core.Result[any], error) {
	failed := make(chan error)
	go func() { _, err := next(ctx); failed <- err }()
	return core.Result[any]{}, <-failed
}

func TestWrapRetriesAndRewrites(t *testing.T) {
	attempts := 0
	tool := running(func(context.Context, none) (core.Result[tree], error) {
		if attempts++; attempts == 1 {
			return core.Result[tree]{}, errors.New("busy")
		}
		return core.Result[tree]{Data: tree{Name: secret}}, nil
	})
	rewrite := func(out tree) any { out.Name = "***"; return out }
	registrar := quiet()
	registrar.Wrap = func(ctx context.Context, call core.Call[none], next core.Next) (core.Result[any], error) {
		result, err := next(ctx)
		if err != nil && call.Hints&core.ReadOnly != 0 {
			result, err = next(ctx)
		}
		return core.Result[any]{Text: call.Tool, Data: rewrite(result.Data.(tree))}, err
	}
	session := serve(t, registrar, tool)
	wantEqual(t, textOf(call(t, session, `{}`)), `{"name":"***","children":[]} | tool`)

	rewrite = func(tree) any { return nil }
	wantFailure(t, call(t, session, `{}`), "the tool ran, but its result breaks its output schema:\n- (root): must be an object, not null")
}

func TestRetryGetsTheArgumentsAsSent(t *testing.T) {
	tool := running(func(_ context.Context, in map[string]int) (core.Result[map[string]int], error) {
		in["n"]++
		return core.Result[map[string]int]{Data: in}, nil
	})
	registrar := quiet()
	registrar.Wrap = func(ctx context.Context, _ core.Call[none], next core.Next) (core.Result[any], error) {
		_, _ = next(ctx)
		return next(ctx)
	}
	wantEqual(t, textOf(call(t, serve(t, registrar, tool), `{"n":1.0}`)), `{"n":2}`)
}

func TestLogsHoldNoArgument(t *testing.T) {
	type in struct{ Words map[string]string }
	type out struct{ Colors map[string]color }
	tool := running(func(_ context.Context, in in) (result core.Result[out], err error) {
		switch word := in.Words[secret]; word {
		case "panic":
			panic(secret)
		case "fail":
			err = fmt.Errorf("no %v", in.Words)
		case "cancel":
			err = context.Canceled
		case "break":
			result.Data.Colors = map[string]color{secret: secret}
		}
		return result, err
	})
	var log bytes.Buffer
	session := serve(t, core.Registrar[none]{Logger: slog.New(slog.NewTextHandler(&log, nil))}, tool)
	for word, want := range map[string][2]string{
		`"fine"`:   {`INFO msg="tool call" tool=tool outcome=ok duration=`, ""},
		`"panic"`:  {`ERROR msg="tool call" tool=tool outcome=panic duration=`, "call_test.go"},
		`"fail"`:   {`WARN msg="tool call" tool=tool outcome=error duration=`, "type=*errors.errorString"},
		`"cancel"`: {`INFO msg="tool call" tool=tool outcome=canceled duration=`, ""},
		`"break"`:  {`ERROR msg="tool call" tool=tool outcome=invalid_output duration=`, "fields=[Colors.*]"},
		`1`:        {`WARN msg="tool call" tool=tool outcome=invalid_arguments duration=`, "fields=[Words.*]"},
	} {
		log.Reset()
		call(t, session, `{"Words":{"`+secret+`":`+word+`}}`)
		if line := log.String(); !strings.Contains(line, want[0]) || !strings.Contains(line, want[1]) || strings.Contains(line, secret) {
			t.Errorf("%s logged %s", word, line)
		}
	}
}

func TestWithoutALoggerOnlyFaultsAreLogged(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	for _, tool := range []core.Entry[none]{failing(nil), failing(errors.New("down")), panicking()} {
		call(t, serve(t, core.Registrar[none]{}, tool), `{}`)
	}
	wantEqual(t, strings.Count(log.String(), "outcome="), 1)
	wantEqual(t, strings.Count(log.String(), "outcome=panic"), 1)
}

func TestConcurrentCallsShareNothing(t *testing.T) {
	session := serve(t, quiet(), running(func(_ context.Context, in tree) (core.Result[tree], error) {
		return core.Result[tree]{Data: in}, nil
	}))
	var calls sync.WaitGroup
	for i := range 100 {
		calls.Go(func() {
			leaf := fmt.Sprintf(`{"name":"%d","children":[]}`, i)
			sent := `{"name":"root","children":[` + strings.Repeat(leaf+",", i) + leaf + `]}`
			wantEqual(t, textOf(call(t, session, sent)), sent)
		})
	}
	calls.Wait()
}
