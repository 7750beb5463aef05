package main

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/mcptest"
)

func TestServer(t *testing.T) {
	up := mcptest.Upstreams(t, map[string]string{"tracker": defaultURL})
	api := &client{up.Client(), defaultURL, up.Credential("TRACKER_TOKEN", "placeholder")}
	mcptest.Suite(t, func() *mcp.Server { return newServer(api) }, up,
		mcptest.Strict(),
		mcptest.Probe(),
		mcptest.Call("count-issues", CountIn{State: "open"}),
		mcptest.Call("create-issue", CreateIn{Title: "The export drops the last row", Private: true}),
		mcptest.Call("get-issue", map[string]any{"key": mcptest.From("create-issue", "key")}),
		mcptest.Call("get-issue", GetIn{Key: "T-404"}, mcptest.Label("unknown"), mcptest.ExpectError()),
	)
}
