package crosscheck

import (
	"context"
	"net/http"
	"os"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
	"github.com/mcpsnap/mcpsnap/core/host"
	"github.com/mcpsnap/mcpsnap/internal/testutil/sdkclient"
	"github.com/mcpsnap/mcpsnap/mcptest"
)

func TestMain(m *testing.M) {
	if os.Getenv("SERVE_STDIO") == "" {
		os.Exit(m.Run())
	}
	if err := newServer().Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		os.Exit(1)
	}
}

type steps struct {
	Steps int `json:"steps" jsonschema:"How many steps." default:"2" minimum:"0" maximum:"9"`
}

// newServer has a tool that reports progress, and one that asks twice.
func newServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "walker", Version: "1"}, nil)
	err := core.Registrar[none]{}.Register(server, &core.Tool[steps, steps, none]{
		Name: "count-steps", Description: "Counts steps.", Hints: core.ReadOnly,
		Run: func(ctx context.Context, _ none, in steps) (core.Result[steps], error) {
			for i := range in.Steps {
				core.Progress(ctx, float64(i+1), float64(in.Steps), "")
			}
			return core.Result[steps]{Data: in}, nil
		},
	}, &core.Tool[none, steps, none]{
		Name: "take-steps", Description: "Asks how many steps to take.", Hints: core.Additive,
		Run: func(ctx context.Context, _, _ none) (core.Result[steps], error) {
			answer, err := core.Ask[steps](ctx, "How many?")
			if err == nil {
				_, err = core.Ask[none](ctx, "Sure?")
			}
			return core.Result[steps]{Data: answer}, err
		},
	})
	if err != nil {
		panic(err)
	}
	return server
}

func TestCoreAndHostGetNoFinding(t *testing.T) {
	t.Setenv("MCPSNAP_UPDATE", "1") // into a folder that is thrown away
	sdk := func(stateless bool) mcptest.Target {
		handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return newServer() }, &mcp.StreamableHTTPOptions{Stateless: stateless})
		return mcptest.Handler(http.NewCrossOriginProtection().Handler(handler))
	}
	gate := host.Gate{Validate: func(_ context.Context, creds host.Credentials) (host.Verdict, error) {
		if creds.Token == "right-token" {
			return host.Valid, nil
		}
		return host.Invalid, nil
	}}
	gated := gate.Handler(func(host.Credentials) (*mcp.Server, error) { return newServer(), nil }, nil)
	wrapped := gate.Wrap(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return newServer() }, nil))
	on := func(target mcptest.Target, own ...mcptest.Option) func(*testing.T, ...mcptest.Option) {
		return func(t *testing.T, options ...mcptest.Option) { mcptest.Run(t, target, append(options, own...)...) }
	}
	token := mcptest.Header("Authorization", "Bearer right-token")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, way := range []struct {
		name      string
		run       func(*testing.T, ...mcptest.Option)
		stateless bool
	}{
		{"memory", func(t *testing.T, options ...mcptest.Option) { mcptest.Suite(t, newServer, options...) }, false},
		{"stdio", on(mcptest.Command(self), mcptest.Env("SERVE_STDIO", "1"), mcptest.Env("GORACE", "atexit_sleep_ms=0")), false},
		{"stateful", on(sdk(false)), false},
		{"stateless", on(sdk(true)), true},
		{"gate", on(mcptest.Handler(gated), token), true},
		{"gate-stateful", on(mcptest.Handler(wrapped), token), false},
	} {
		for _, era := range []string{"newest", "legacy"} {
			t.Run(way.name+"/"+era, func(t *testing.T) {
				options := []mcptest.Option{
					mcptest.Strict(), mcptest.Dir(t.TempDir()), mcptest.Probe(),
					mcptest.Call("count-steps", steps{3}, mcptest.Expect("steps", 3)),
					mcptest.Call("count-steps", steps{10}, mcptest.ExpectError()),
				}
				if era == "legacy" {
					options = append(options, mcptest.Protocol(sdkclient.Legacy))
				}
				if era == "legacy" && way.stateless {
					options = append(options, mcptest.Call("take-steps", nil, mcptest.ExpectError()))
				} else {
					answers := mcptest.Answers(&mcp.ElicitResult{Action: "accept", Content: map[string]any{"steps": 5}}, &mcp.ElicitResult{Action: "accept"})
					options = append(options, mcptest.Call("take-steps", nil, answers, mcptest.Expect("steps", 5)))
				}
				way.run(t, options...)
			})
		}
	}
}
