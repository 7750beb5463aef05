package capture

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestHTTPFailuresKeepSecrets(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	faulty := func(fault string) string { return serve(t, fakeHandler(t, "-mode", "echo", "-fault", fault)) }
	for address, want := range map[string][]string{
		faulty("401"):        {"/mcp answered HTTP 401 Unauthorized: a token is required", "\nWWW-Authenticate: Bearer realm=\"fake\"", "X-Key=[secret]"},
		faulty("404"):        {"HTTP 404 Not Found: no such page", "Check the path"},
		faulty("html"):       {"HTTP 200 OK with an HTML page", "<title>Sign in</title>"},
		faulty("redirect"):   {"HTTP 307", "never sent to another origin"},
		faulty("page-error"): {"the database is down", "url=/mcp?[secret]"},
		closed.URL:           {"the connection to " + closed.URL + " failed", "refused"},
		"http://[::1":        {"the URL is not valid"},
	} {
		address = strings.Replace(address, "://", "://someone:password1@", 1) + "?" + secret
		got := fails(t, URL(address, http.Header{"x-key": {secret}}), Options{Redact: redactSecret}, want...)
		for _, leak := range []string{secret, "someone", "password1"} {
			if strings.Contains(got, leak) {
				t.Errorf("%q shows in: %s", leak, got)
			}
		}
	}
}

func TestRedirects(t *testing.T) {
	elsewhere := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another origin got a request with %v", r.Header)
	}))
	mux := http.NewServeMux()
	mux.Handle("/mcp/", fakeHandler(t, "-mode", "echo"))
	mux.Handle("/mcp/same", http.RedirectHandler("/mcp/", http.StatusTemporaryRedirect))
	mux.Handle("/mcp/get", http.RedirectHandler("/mcp/", http.StatusFound))
	mux.Handle("/mcp/away", http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect))
	base, header := serve(t, mux), http.Header{"Authorization": {"Bearer t"}}
	contains(t, snapshot(t, URL(base+"/same", header), Options{}).Instructions, "Authorization=Bearer t")
	fails(t, URL(base+"/get", header), Options{}, "turn the POST into a GET")
	fails(t, URL(base+"/away", header), Options{}, "It redirects to "+elsewhere)
}

func TestLegacyHeaders(t *testing.T) {
	var mu sync.Mutex
	var seen []string
	next := sdkHandler(sdkServer(nil), mcp.StreamableHTTPOptions{})
	snapshot(t, Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		seen = append(seen, fmt.Sprint(r.Method, r.Header[protocolHeader], r.Header["Mcp-Method"], len(r.Header[sessionHeader])))
		mu.Unlock()
		next.ServeHTTP(w, r)
	}), nil), Options{})
	const post = "POST[2025-11-25] [] 1"
	mu.Lock()
	defer mu.Unlock()
	equal(t, seen, []string{"POST[2026-07-28] [server/discover] 0", "POST[] [] 0", post, "GET[2025-11-25] [] 1", post, post, post, "DELETE[2025-11-25] [] 1"})
}

func TestMirroredArguments(t *testing.T) {
	tool := `{"inputSchema":{"properties":{
		"s":{"x-mcp-header":"S"},"wrapped":{"x-mcp-header":"Wrapped"},"null":{"x-mcp-header":"Null"},"absent":{"x-mcp-header":"Absent"},
		"bad":{"x-mcp-header":"no good"},"half":{"x-mcp-header":"Half"},"plain":true,
		"o":{"properties":{"n":{"x-mcp-header":"N"},"b":{"x-mcp-header":"B"}}}}}}`
	args := `{"s":"a b","wrapped":"=?base64?x?=","null":null,"bad":"x","half":0.5,"plain":1,"o":{"n":-4.2e1,"b":false}}`
	got := headersFor(&outgoing{method: "tools/call", protocol: firstModern, call: &call{name: "a\n", args: []byte(args), tool: []byte(tool)}})
	equal(t, got, http.Header{
		"Accept": {"application/json, text/event-stream"}, "Content-Type": {"application/json"},
		"Mcp-Protocol-Version": {firstModern}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"=?base64?YQo=?="},
		"Mcp-Param-S": {"a b"}, "Mcp-Param-Wrapped": {"=?base64?PT9iYXNlNjQ/eD89?="}, "Mcp-Param-N": {"-42"}, "Mcp-Param-B": {"false"},
	})
}

func TestResumedStream(t *testing.T) {
	server := sdkServer(nil)
	calls := 0
	addTool(server, "slow", func(_ context.Context, req *mcp.CallToolRequest) string {
		calls++
		req.Extra.CloseSSEStream(mcp.CloseSSEStreamArgs{RetryAfter: time.Millisecond})
		return fmt.Sprint("call ", calls)
	})
	target := URL(serve(t, sdkHandler(server, mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)})), nil)
	contains(t, callTool(t, open(t, target, Options{}), "slow", "").Result, "call 1")
}

func TestEventStreamsWithoutAnAnswer(t *testing.T) {
	for stream, want := range map[string]string{
		": ping\n\n":      "ended its event stream without an answer",
		"data: hello\n\n": "an event that is not a JSON-RPC message: hello",
	} {
		fails(t, Handler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", eventStream)
			fmt.Fprint(w, stream)
		}), nil), Options{}, want)
	}
}
