package core_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
)

// synctest fails a test that leaves a goroutine behind.
func TestGoexitFailsOnlyItsCall(t *testing.T) {
	exiting := running(func(context.Context, none) (core.Result[none], error) {
		runtime.Goexit()
		return core.Result[none]{}, nil
	})
	synctest.Test(t, func(t *testing.T) {
		var told *core.PanicError
		registrar := quiet()
		registrar.OnError = func(_ context.Context, _ *mcp.CallToolRequest, err error) {
			errors.As(err, &told)
			runtime.Goexit()
		}
		wantFailure(t, call(t, serve(t, registrar, exiting), `{}`), "internal error")
		if told == nil || !strings.Contains(strings.Join(told.Stack, "\n"), "exit_test.go") {
			t.Errorf("OnError was told %+v", told)
		}

		registrar.NewContext = func(context.Context, *mcp.CallToolRequest) (none, error) {
			runtime.Goexit()
			return none{}, nil
		}
		wantFailure(t, call(t, serve(t, registrar, returning[none](none{})), `{}`), "internal error")
	})
}
