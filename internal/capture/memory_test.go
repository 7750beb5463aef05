package capture

import (
	"context"
	"errors"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func explode(context.Context, *mcp.CallToolRequest) string { panic("boom") }

func quit(context.Context, *mcp.CallToolRequest) string {
	runtime.Goexit()
	return ""
}

func stall(t *testing.T) { <-t.Context().Done() }

func TestFaultyHandlersFailAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := sdkServer(nil)
		addTool(server, "panic", explode)
		addTool(server, "fatal", quit)
		addTool(server, "hang", func(context.Context, *mcp.CallToolRequest) string { stall(t); return "" })
		for _, protocol := range []string{firstModern, lastLegacy} {
			s := open(t, inMemory(server), Options{Protocol: protocol})
			contains(t, callTool(t, s, "panic", "").Failure, "the handler panicked: boom\n", "capture.explode", "memory_test.go")
			contains(t, callTool(t, s, "fatal", "").Failure, "the handler called t.Fatal or runtime.Goexit\n", "capture.quit")
			s.opts.Timeout = 300 * time.Millisecond
			contains(t, callTool(t, s, "hang", "").Failure, "no answer within the timeout of 300ms\n", "capture.stall")
			s.opts.Timeout = DefaultTimeout
			contains(t, callTool(t, s, "args", "").Result, `"text":"{}"`)
		}
	})
}

func TestPanicOutsideACall(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "s"}, &mcp.ServerOptions{
		InitializedHandler: func(context.Context, *mcp.InitializedRequest) { panic("boom") },
	})
	addTool(server, "t", explode)
	fails(t, inMemory(server), Options{Protocol: lastLegacy}, "notifications/initialized: the handler panicked: boom")
}

func TestFaultyFactories(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for want, factory := range map[string]func() (*mcp.Server, error){
			"makes the server panicked: boom":          func() (*mcp.Server, error) { panic("boom") },
			"makes the server failed: no key":          func() (*mcp.Server, error) { return nil, errors.New("no key") },
			"makes the server returned nil":            func() (*mcp.Server, error) { return nil, nil },
			"makes the server called t.Fatal":          func() (*mcp.Server, error) { runtime.Goexit(); return nil, nil },
			"the timeout of 300ms\nIt is still at:\ng": func() (*mcp.Server, error) { stall(t); return nil, nil },
		} {
			fails(t, InMemory(factory), Options{Timeout: 300 * time.Millisecond}, want)
		}
	})
}

func TestIdentity(t *testing.T) {
	server := sdkServer(nil)
	addTool(server, "who", func(_ context.Context, req *mcp.CallToolRequest) string {
		if req.Extra.TokenInfo == nil {
			return "nobody"
		}
		return req.Extra.TokenInfo.UserID
	})
	contains(t, callTool(t, open(t, inMemory(server), Options{}), "who", "").Result, "nobody")
	contains(t, callTool(t, open(t, inMemory(server), Options{Token: &auth.TokenInfo{UserID: "u-1"}}), "who", "").Result, "u-1")
}

func TestResultPastTheSDKsLineLimit(t *testing.T) {
	t.Parallel()
	big := strings.Repeat("x", 16<<20+1)
	server := sdkServer(nil)
	addTool(server, "big", func(context.Context, *mcp.CallToolRequest) string { return big })
	if answer := callTool(t, open(t, inMemory(server), Options{}), "big", ""); len(answer.Result) < len(big) {
		t.Errorf("got %d bytes and the failure %q", len(answer.Result), answer.Failure)
	}
}

func TestFaultyListenersAndHTTPHandlers(t *testing.T) {
	listener := func(run func() error) Target {
		return Pipe(listenerFunc(func(context.Context, io.Reader, io.Writer) error { return run() }))
	}
	fails(t, listener(func() error { panic("boom") }), Options{}, "Listen panicked: boom", "memory_test.go")
	fails(t, listener(func() error { return errors.New("no key") }), Options{}, "stopped listening: no key")
	fails(t, Pipe(nil), Options{}, "nil")
	fails(t, Handler(nil, nil), Options{}, "nil")
	fails(t, Handler(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("boom") }), nil), Options{}, "the HTTP handler panicked: boom")
	fails(t, Handler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusOK)
		panic("late")
	}), nil), Options{}, "the HTTP handler panicked: late")
}

func TestPipesTakeTurns(t *testing.T) {
	target := Pipe(listenerFunc(listenSDK))
	first := open(t, target, Options{})
	fails(t, target, Options{Timeout: 10 * time.Millisecond}, "another pipe listener")
	equal(t, first.Close(), nil)
	equal(t, snapshot(t, target, Options{}).Name, "real")
}
