package core_test

import (
	"context"
	"fmt"
	"math"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
	"github.com/mcpsnap/mcpsnap/internal/testutil/sdkclient"
)

func TestProgressKeepsToTheProtocol(t *testing.T) {
	core.Progress(t.Context(), 1, 1, "outside a tool")
	for _, version := range []string{sdkclient.Legacy, sdkclient.Modern} {
		synctest.Test(t, func(t *testing.T) {
			var late func()
			server := newServer()
			wantEqual(t, quiet().Register(server, running(func(ctx context.Context, _ none) (core.Result[none], error) {
				for _, done := range []float64{0, 2, 2, 1, math.NaN(), math.Inf(1), 3} {
					core.Progress(ctx, done, 4, "working")
				}
				late = func() { core.Progress(context.WithoutCancel(ctx), 4, 4, "late") }
				return core.Result[none]{}, nil
			})), nil)
			var heard []string
			session := dial(t, server, nil, sdkclient.New(version, &mcp.ClientOptions{
				ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
					p := req.Params
					heard = append(heard, fmt.Sprintf("%v %v/%v %s", p.ProgressToken, p.Progress, p.Total, p.Message))
				},
			}))
			for _, meta := range []mcp.Meta{nil, {"progressToken": "p"}} {
				_, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "tool", Meta: meta})
				wantEqual(t, err, nil)
				late()
			}
			synctest.Wait()
			wantEqual(t, fmt.Sprintf("%q", heard), `["p 0/4 working" "p 2/4 working" "p 3/4 working"]`)
		})
	}
}
