package host_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/host"
	"github.com/mcpsnap/mcpsnap/internal/testutil/sdkclient"
)

func serverWith(tool string, run mcp.ToolHandler) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{Name: tool, InputSchema: map[string]any{"type": "object"}}, run)
	return server
}

// whoami builds a server whose tool names the token that it was built for,
// provided that the call's context and TokenInfo agree.
func whoami(creds host.Credentials) (*mcp.Server, error) {
	return serverWith("whoami", func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if got, _ := host.CredentialsFromContext(ctx); got != creds || req.Extra.TokenInfo.UserID == "" {
			return nil, fmt.Errorf("called with %v and %v", got, req.Extra.TokenInfo)
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "for " + creds.Token + "."}}}, nil
	}), nil
}

func connect(t *testing.T, endpoint, token, version string) (*mcp.ClientSession, error) {
	transport := &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: authorizing("Bearer " + token)}
	session, err := sdkclient.New(version, nil).Connect(t.Context(), transport, nil)
	if err == nil {
		t.Cleanup(func() { _ = session.Close() })
	}
	return session, err
}

// callWhoami calls the tool by hand, and returns the status and the body.
func callWhoami(t *testing.T, endpoint, token, sessionID string) (int, string) {
	req, err := http.NewRequest(http.MethodPost, endpoint,
		strings.NewReader(`{"jsonrpc":"2.0","id":"x","method":"tools/call","params":{"name":"whoami"}}`))
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	req.Header.Set("Mcp-Session-Id", sessionID)
	resp, err := authorizing("Bearer " + token).Do(req)
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	defer resp.Body.Close() //nolint:errcheck // nothing was written
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Error(err)
	}
	return resp.StatusCode, string(body)
}

func TestSDKClient(t *testing.T) {
	validate, calls := counted(probeOf(t, me).Validate)
	opts := &mcp.StreamableHTTPOptions{JSONResponse: true}
	site := serve(t, host.Gate{Validate: validate, Cache: keepLong}.Handler(whoami, opts).ServeHTTP)
	if opts.Stateless {
		t.Error("the options were changed")
	}
	for _, version := range []string{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"} {
		session, err := connect(t, site.URL, "writer-token", version)
		if err != nil {
			t.Fatal(err)
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "whoami"})
		if err != nil {
			t.Fatal(err)
		}
		got := session.InitializeResult().ProtocolVersion + " " + result.Content[0].(*mcp.TextContent).Text
		if want := version + " for writer-token."; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	wantCalls(t, calls, 1)

	for token, want := range map[string]string{"stale-token": "Unauthorized", "reader-token": "Forbidden"} {
		if _, err := connect(t, site.URL, token, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", token, err, want)
		}
	}
}

func TestClientLeavingCancelsTool(t *testing.T) {
	call, leave := context.WithCancel(t.Context())
	cancelled := make(chan struct{})
	newServer := func(host.Credentials) (*mcp.Server, error) {
		return serverWith("wait", func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			leave()
			<-ctx.Done()
			close(cancelled)
			return nil, ctx.Err()
		}), nil
	}
	site := serve(t, host.Gate{Validate: returning(host.Valid, nil)}.Handler(newServer, nil).ServeHTTP)
	session, err := connect(t, site.URL, secret, "")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := session.CallTool(call, &mcp.CallToolParams{Name: "wait"}); call.Err() == nil {
		t.Fatalf("the tool did not run: %v", err)
	}
	<-cancelled
}

func TestStatefulSessionIsBoundToItsToken(t *testing.T) {
	stateful := mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		creds, _ := host.CredentialsFromContext(r.Context())
		server, _ := whoami(creds)
		return server
	}, nil)
	site := serve(t, host.Gate{Validate: returning(host.Valid, nil)}.Wrap(stateful).ServeHTTP)
	session, err := connect(t, site.URL, "first", "2025-11-25")
	if err != nil {
		t.Fatal(err)
	}
	for token, want := range map[string]int{"first": 200, "second": 403} {
		if status, body := callWhoami(t, site.URL, token, session.ID()); status != want {
			t.Errorf("%s: got %d %s, want %d", token, status, body, want)
		}
	}
}

func TestThousandConcurrentRequests(t *testing.T) {
	const requests, tokens = 1000, 30
	statuses := []int{200, 401, 403}

	// The API answers nobody until every request has reached the gate.
	allArrived := make(chan struct{})
	checks := new(atomic.Int32)
	probe := probeOf(t, func(w http.ResponseWriter, r *http.Request) {
		checks.Add(1)
		<-allArrived
		var status int
		if _, err := fmt.Sscanf(r.Header.Get("Authorization"), "Bearer %d-", &status); err != nil {
			t.Error(err)
		}
		w.WriteHeader(status)
	})
	probe.Timeout = time.Minute
	cache := host.CacheOptions{TTL: time.Hour, Timeout: time.Minute}
	handler := host.Gate{Validate: probe.Validate, Cache: cache}.Handler(whoami, nil)
	dialled := make(chan struct{}, 2*requests)
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		dialled <- struct{}{}
		handler.ServeHTTP(w, r)
	})

	var callers sync.WaitGroup
	for i := range requests {
		callers.Go(func() {
			want := statuses[i%len(statuses)]
			token := fmt.Sprintf("%d-%d", want, i%tokens)
			status, body := callWhoami(t, site.URL, token, "")
			if status != want || strings.Contains(body, "for "+token+".") != (want == http.StatusOK) {
				t.Errorf("%s: got %d %s", token, status, body)
			}
			dialled <- struct{}{} // in case it never reached the gate
		})
		<-dialled // One connects at a time, as some systems queue no more than 128.
	}
	close(allArrived)
	callers.Wait()
	wantCalls(t, checks, tokens)
}
