package host_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/host"
)

func TestOrigin(t *testing.T) {
	for _, c := range []struct {
		host, origins, allowed string
		want                   int
	}{
		{"mcp.example.com", "", "", 200},
		{"mcp.example.com", "https://other.example", "", 403},
		{"mcp.example.com", "null", "", 403},
		{"mcp.example.com", "https://mcp.example.com", "", 200},
		{"mcp.example.com", "https://mcp.example.com:8443", "", 403},
		{"mcp.example.com", "https://mcp.example.com https://other.example", "", 403},
		{"rebound.example:8080", "http://rebound.example:8080", "", 403},
		{"localhost:8080", "http://localhost:8080", "", 200},
		{"localhost:8080", "http://localhost:3000", "", 403},
		{"[::1]:8080", "http://[::1]:8080", "", 200},
		{"mcp.example.com", "https://app.example", "https://other.example https://App.example/", 200},
		{"mcp.example.com", "http://app.example", "https://app.example", 403},
		{"mcp.example.com", "https://app.example.test", "https://app.example", 403},
		{"mcp.example.com", "https://app.example", "*", 200},
	} {
		validate, calls := counted(returning(host.Valid, nil))
		gate := host.Gate{Validate: validate, AllowedOrigins: strings.Fields(c.allowed)}.Wrap(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		req, answer := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		req.Host, req.Header = c.host, http.Header{"Authorization": {"Bearer " + secret}, "Origin": strings.Fields(c.origins)}
		gate.ServeHTTP(answer, req)
		if answer.Code != c.want || answer.Header().Get("WWW-Authenticate") != "" || (calls.Load() == 0) != (c.want == 403) {
			t.Errorf("%+v: got %d %v after %d checks of the token", c, answer.Code, answer.Header(), calls.Load())
		}
	}
}

func TestResultsArePrivate(t *testing.T) {
	server, shared := serverWith("tool", nil), &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "mine"}}}
	server.AddResource(&mcp.Resource{Name: "me", URI: "test://me"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return shared, nil
	})
	gate := host.Gate{Validate: returning(host.Valid, nil)}.Handler(func(host.Credentials) (*mcp.Server, error) { return server, nil }, nil)
	for method := range strings.FieldsSeq("server/discover tools/list prompts/list resources/list resources/templates/list resources/read") {
		req, answer := post(t.Context(), `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":{"uri":"test://me","_meta":{
			"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`), httptest.NewRecorder()
		req.Header.Set("Mcp-Protocol-Version", "2026-07-28")
		req.Header.Set("Mcp-Method", method)
		req.Header.Set("Mcp-Name", "test://me")
		if gate.ServeHTTP(answer, req); !strings.Contains(answer.Body.String(), `"cacheScope":"private"`) {
			t.Errorf("%s: got %s", method, answer.Body)
		}
	}
}

func post(ctx context.Context, body string) *http.Request {
	req := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", strings.NewReader(body))
	req.Header = http.Header{"Authorization": {"Bearer " + secret}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	return req
}

// synctest fails a test that leaves a goroutine behind.
func TestHangingUpCancelsTheCallOnOlderVersions(t *testing.T) {
	for _, version := range []string{"2025-11-25", "2025-06-18", "2025-03-26"} {
		synctest.Test(t, func(t *testing.T) {
			running := false
			server := serverWith("wait", func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				running = true
				<-ctx.Done()
				return nil, ctx.Err()
			})
			gate := host.Gate{Validate: returning(host.Valid, nil)}.Handler(func(host.Credentials) (*mcp.Server, error) { return server, nil }, nil)
			ctx, hangUp := context.WithCancel(t.Context())
			defer hangUp()
			req := post(ctx, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"wait"}}`)
			req.Header.Set("Mcp-Protocol-Version", version)
			go gate.ServeHTTP(httptest.NewRecorder(), req)
			if synctest.Wait(); !running {
				t.Error("the tool did not run")
			}
		})
	}
}

func TestGoexitInAnyHandlerIsAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := serverWith("exit", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			runtime.Goexit()
			return nil, nil
		})
		gate := host.Gate{Validate: returning(host.Valid, nil)}.Handler(func(host.Credentials) (*mcp.Server, error) { return server, nil }, nil)
		answer := httptest.NewRecorder()
		gate.ServeHTTP(answer, post(t.Context(), `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"exit"}}`))
		if !strings.Contains(answer.Body.String(), `"code":-32603`) {
			t.Errorf("got %s", answer.Body)
		}
	})
}
