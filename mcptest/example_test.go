package mcptest_test

import (
	"testing"

	"github.com/mcpsnap/mcpsnap/mcptest"
)

// The examples need a test to run in: t stands for its parameter.
var t *testing.T

func ExampleSuite() {
	mcptest.Suite(t, newStock,
		mcptest.Budget(13_250),
		mcptest.Types[findIn, findOut]("find"),
		mcptest.Call("find", map[string]any{"query": "milk"}),
	)
}

func ExampleRun() {
	mcptest.Run(t, mcptest.Command("node", "dist/server.js"), mcptest.Env("LOG_LEVEL", "error"))
}

func ExampleFrom() {
	mcptest.Suite(t, newStock,
		mcptest.MaskUUIDs(),
		mcptest.Call("add-note", map[string]any{"text": "Buy milk"}),
		mcptest.Call("get-note", map[string]any{"id": mcptest.From("add-note", "id")}),
		mcptest.Call("get-note", map[string]any{"id": "none"}, mcptest.Label("missing"), mcptest.ExpectError()),
	)
}
