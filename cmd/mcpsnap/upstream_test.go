package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

// mockAPI serves an API on loopback, and sets API and FILES to two addresses of it.
// It logs each request in api.log, and drops every connection once api.off exists.
func mockAPI(ts *testscript.TestScript, _ bool, _ []string) {
	requests, err := os.Create(ts.MkAbs("api.log"))
	ts.Check(err)
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := os.Stat(ts.MkAbs("api.off")); err == nil {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprintln(requests, r.Method, r.URL.Path)
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.Path == "/token" && r.FormValue("client_secret") == "the-real-s3cret":
			fmt.Fprint(w, `{"access_token":"issu3d-by-the-api"}`)
		case r.URL.Path == "/logo" || r.Header.Get("Authorization") == "Bearer issu3d-by-the-api":
			fmt.Fprintf(w, `{"path":%q,"at":%q}`, r.URL.Path, time.Now().UTC().Format(time.RFC3339Nano))
		default:
			http.Error(w, `{"message":"bad credentials"}`, http.StatusUnauthorized)
		}
	})
	for _, name := range []string{"API", "FILES"} {
		server := httptest.NewServer(handler)
		ts.Setenv(name, server.URL)
		ts.Defer(server.Close)
	}
	ts.Defer(func() { _ = requests.Close() })
}

// wrapperMain is a correct server around that API, but for the faults that BUGS names.
func wrapperMain() {
	bug := func(name string) bool { return slices.Contains(strings.Fields(os.Getenv("BUGS")), name) }
	var token string
	send := func(method, address, body string) (data map[string]any, err error) {
		request, err := http.NewRequest(method, address, strings.NewReader(body))
		if err != nil {
			return nil, err
		}
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if token != "" && (bug("leak") || !strings.HasSuffix(address, "/logo")) {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close() //nolint:errcheck // only read from
		if response.StatusCode != http.StatusOK {
			return nil, errors.New("the API answered " + response.Status)
		}
		return data, json.NewDecoder(response.Body).Decode(&data)
	}
	api := os.Getenv("API_URL")
	_ = os.WriteFile("secret.txt", []byte(os.Getenv("SECRET")), 0o666) // a script would miss it
	issued, err := send("POST", api+"/token", "grant_type=client_credentials&client_secret="+os.Getenv("SECRET"))
	if err != nil {
		log.Fatal(err)
	}
	token = fmt.Sprint(issued["access_token"])

	type input struct {
		Name string `json:"name"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "wrapper"}, nil)
	add := func(name string, readOnly bool, do func(in input) (map[string]any, error)) {
		tool := &mcp.Tool{Name: name, Title: name, Description: "Does a " + name + " of one item.", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly, DestructiveHint: new(bool)}}
		mcp.AddTool(server, tool, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
			data, err := do(in)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(data["path"], " at ", data["at"])}}}, nil, err
		})
	}
	add("get", true, func(in input) (map[string]any, error) {
		path := url.PathEscape(in.Name)
		switch {
		case bug("unescaped"):
			path = in.Name
		case bug("elsewhere"):
			return send("GET", "http://other.invalid/", "") // which only the proxy ever sees
		}
		data, err := send(cmp.Or(os.Getenv("GET_METHOD"), "GET"), api+"/items/"+path, "")
		if err != nil && bug("crash") {
			log.Fatal(err)
		}
		return data, err
	})
	add("save", false, func(in input) (map[string]any, error) {
		if bug("ignore") {
			in.Name = "a"
		}
		data, err := send("POST", api+"/items", "name="+url.QueryEscape(in.Name))
		switch {
		case err != nil && bug("hang"):
			time.Sleep(time.Hour)
		case err != nil && bug("swallow"):
			return nil, nil
		case err != nil && bug("echo"):
			return nil, fmt.Errorf("%w for %s", err, token)
		case err == nil && !bug("nologo"):
			_, err = send("GET", os.Getenv("FILES_URL")+"/logo", "")
		}
		return data, err
	})
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}
