package mcptest_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/mcptest"
)

// relay is a server with one tool, which returns what it gets from an address.
func relay(client *http.Client, address, key string) func() *mcp.Server {
	return func() *mcp.Server {
		server := mcp.NewServer(&mcp.Implementation{Name: "relay"}, nil)
		tool := &mcp.Tool{Name: "greet", Title: "Greet", Description: "Gets a greeting.", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
		mcp.AddTool(server, tool, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
			response, err := client.Get(address + "/" + key + "/greeting")
			if err != nil {
				return nil, nil, err
			}
			defer response.Body.Close() //nolint:errcheck // only read from
			body, err := io.ReadAll(response.Body)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(body)}}}, nil, err
		})
		return server
	}
}

func TestUpstreamsRecordOnceAndReplayEachWay(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "hello from http://%s/", r.Host)
	}))
	defer api.Close()
	dir := t.TempDir()
	suite := func(t *testing.T, reach func(*mcptest.StandIn) (*http.Client, string)) {
		up := mcptest.Upstreams(t, map[string]string{"api": api.URL})
		client, address := reach(up)
		mcptest.Suite(t, relay(client, address, up.Credential("RELAY_KEY", "stand-in-key")), up, mcptest.Dir(dir), mcptest.Call("greet", nil))
	}
	byClient := func(up *mcptest.StandIn) (*http.Client, string) { return up.Client(), api.URL }

	t.Run("record", func(t *testing.T) {
		t.Setenv("MCPSNAP_RECORD", "1")
		t.Setenv("RELAY_KEY", "the-r3al-key")
		suite(t, byClient)
	})
	api.Close()
	recording, _ := os.ReadFile(filepath.Join(dir, "upstream", "greet.json"))
	if !strings.Contains(string(recording), `"hello from ${upstream.api}/"`) || !strings.Contains(string(recording), `"/${RELAY_KEY}/greeting"`) {
		t.Fatalf("the recording is %s", recording)
	}
	t.Run("default transport", func(t *testing.T) {
		suite(t, func(up *mcptest.StandIn) (*http.Client, string) {
			up.ReplaceDefaultTransport()
			return &http.Client{Transport: http.DefaultTransport.(*http.Transport).Clone()}, api.URL
		})
	})
	t.Run("client", func(t *testing.T) {
		t.Parallel()
		suite(t, byClient)
	})
	t.Run("address", func(t *testing.T) {
		t.Parallel()
		suite(t, func(up *mcptest.StandIn) (*http.Client, string) { return http.DefaultClient, up.URL("api") })
	})
}
