package main

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type bearer string

func (token bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(req)
}

func dial(t *testing.T, token bearer, options *mcp.ClientOptions) (*mcp.ClientSession, error) {
	site := httptest.NewServer(newHandler("right"))
	t.Cleanup(site.Close)
	transport := &mcp.StreamableClientTransport{Endpoint: site.URL + "/mcp", HTTPClient: &http.Client{Transport: token}}
	return mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), transport, nil)
}

func TestAddReportsProgress(t *testing.T) {
	reports := make(chan *mcp.ProgressNotificationParams, 2)
	session, err := dial(t, "right", &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) { reports <- req.Params },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	params := &mcp.CallToolParams{Name: "add-notes", Arguments: AddIn{Notes: []Draft{{Text: "One"}, {Text: "Two"}}}}
	params.SetProgressToken("p")
	if _, err := session.CallTool(t.Context(), params); err != nil {
		t.Fatal(err)
	}
	for _, want := range []float64{1, 2} {
		select {
		case report := <-reports:
			if report.Progress != want || report.Total != 2 {
				t.Errorf("got %+v, want %v of 2", report, want)
			}
		case <-time.After(time.Minute):
			t.Fatalf("report %v never came", want)
		}
	}
}

func TestToolsOverHTTP(t *testing.T) {
	session, err := dial(t, "right", &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"confirm": strings.Contains(req.Params.Message, "Pack light")}}, nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	for _, step := range []struct{ tool, arguments, want string }{
		{"find-notes", `{"searchText":"MILK","limit":1}`, `{"notes":[{"id":"n1","text":"Buy milk & eggs","tags":["shopping"]}],"total":2}`},
		{"add-notes", `{"notes":[{"text":"Renew the passport"},{"text":"Pack","tags":["travel"],"due":"2030-06-02"}]}`,
			`{"succeeded":[{"index":1,"value":{"id":"n4","text":"Pack","tags":["travel"],"due":"2030-06-02"}}],"failed":[{"index":0,"error":"note n2 already says that"}]}`},
		{"update-note", `{"id":"n4","due":"2030-02-30"}`, `2030-02-30 is not a day of the calendar`},
		{"update-note", `{"id":"n4","text":"Pack light","due":"none"}`, `{"id":"n4","text":"Pack light","tags":["travel"]}`},
		{"update-note", `{"id":"n2","tags":[]}`, `{"id":"n2","text":"Renew the passport","tags":[],"due":"2030-06-01"}`},
		{"delete-note", `{"id":"n4"}`, `{"deleted":true}`},
		{"delete-note", `{"id":"n1"}`, `{"deleted":false}`},
		{"delete-note", `{"id":"n4"}`, `no note has the id "n4"; find-notes lists the ids`},
		{"find-notes", `{"searchText":"","tag":"travel"}`, `{"notes":[],"total":0}`},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: step.tool, Arguments: json.RawMessage(step.arguments)})
		if err != nil {
			t.Fatal(err)
		}
		if got := result.Content[0].(*mcp.TextContent).Text; got != step.want {
			t.Errorf("%s %s:\n got: %s\nwant: %s", step.tool, step.arguments, got, step.want)
		}
	}
}

func TestHTTPNeedsTheToken(t *testing.T) {
	if _, err := dial(t, "wrong", nil); err == nil || !strings.Contains(err.Error(), "Unauthorized") {
		t.Errorf("with a wrong token: %v", err)
	}
	if err := serveHTTP(t.Context(), ":0", ""); err == nil || !strings.Contains(err.Error(), "NOTES_TOKEN") {
		t.Errorf("without a token to expect: %v", err)
	}
}

func TestListensOnLoopbackByDefault(t *testing.T) {
	listener, err := listen(":0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	if address := listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
		t.Errorf("listening on %v", address)
	}
}
