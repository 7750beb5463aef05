// Tracker is a small MCP server that wraps the HTTP API of an issue tracker. Its
// test replays that API, and so needs neither a network nor a token:
//
//	go test ./examples/tracker
//
// To record the API anew, start the one in ./api, which plays the real thing:
//
//	TRACKER_TOKEN=my-t0ken go run ./examples/tracker/api &
//	TRACKER_TOKEN=my-t0ken mcpsnap -record ./examples/tracker
package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const defaultURL = "http://127.0.0.1:8735/v1"

func main() {
	api := &client{http.DefaultClient, cmp.Or(os.Getenv("TRACKER_URL"), defaultURL), os.Getenv("TRACKER_TOKEN")}
	if err := newServer(api).Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		fmt.Fprintln(os.Stderr, "tracker:", err)
		os.Exit(1)
	}
}
