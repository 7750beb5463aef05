package mcptest_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/mcptest"
)

// addAsking adds a tool that asks for a confirmation and a sampled reply at once.
//
//nolint:staticcheck // sampling is deprecated, and still served
func addAsking(s *mcp.Server) {
	hints := &mcp.ToolAnnotations{Title: "Title", DestructiveHint: new(bool), OpenWorldHint: new(bool)}
	mcp.AddTool(s, &mcp.Tool{Name: "publish", Description: "Does it.", Annotations: hints},
		func(_ context.Context, req *mcp.CallToolRequest, in text) (*mcp.CallToolResult, text, error) {
			if req.Params.RequestState == "" {
				return &mcp.CallToolResult{RequestState: rand.Text(), InputRequests: mcp.InputRequestMap{
					"a": &mcp.CreateMessageParams{MaxTokens: 9, Messages: []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: "A title?"}}}},
					"b": &mcp.ElicitParams{Message: "Publish " + in.Text + pick("random-question", " "+rand.Text(), "") + "?"},
				}}, text{}, nil
			}
			if edited("panic") {
				panic("no printer")
			}
			return nil, text{req.Params.InputResponses["b"].(*mcp.ElicitResult).Action}, nil
		})
}

//nolint:staticcheck // sampling is deprecated, and still served
func TestFixtureQuestions(t *testing.T) {
	fixture(t)
	newServer := func() *mcp.Server {
		s := newEmpty()
		addAsking(s)
		return s
	}
	reply := &mcp.CreateMessageResult{Content: &mcp.TextContent{Text: "Clay"}, Role: "assistant", Model: "m"}
	options := []mcptest.CallOption{mcptest.Answers(&mcp.ElicitResult{Action: "decline"}, reply), mcptest.Expect("text", "decline")}
	switch {
	case edited("few"):
		options = []mcptest.CallOption{mcptest.Answers(reply)}
	case edited("none"):
		options = nil
	case edited("mask"):
		options = append(options, mcptest.MaskPath("questions[1].params.message"))
	}
	declared := pick("none", map[string]any{"elicitation": struct{}{}, "sampling": struct{}{}}, nil)
	if edited("few") {
		declared = map[string]any{"elicitation": struct{}{}}
	}
	mcptest.Suite(t, newServer, mcptest.Capabilities(declared), mcptest.Call("publish", text{"it"}, append(options, mcptest.Repeat(true))...))
}

func TestFixtureExpectations(t *testing.T) {
	fixture(t)
	newServer := func() *mcp.Server {
		s := newEmpty()
		addTool(s, "whoami", true, func(req *mcp.CallToolRequest) string {
			if req.Extra.TokenInfo == nil {
				return "nobody"
			}
			return pick("wrong", "root", req.Extra.TokenInfo.UserID)
		})
		if edited("writer") {
			addTool(s, "wipe", false, fixed)
		}
		return s
	}
	mcptest.Suite(t, newServer, mcptest.ReadOnly(), mcptest.Token(&auth.TokenInfo{UserID: "ada"}),
		mcptest.Call("whoami", text{}, mcptest.Label("own"), mcptest.Token(&auth.TokenInfo{UserID: "bob"}),
			mcptest.Check(func(t *testing.T, out text) {
				if out.Text != "bob" {
					t.Fatalf("called as %s", out.Text)
				}
			})),
		mcptest.Call("whoami", text{}, mcptest.Label("anonymous"), mcptest.Token(nil), mcptest.Expect("text", "nobody")),
		mcptest.Call("whoami", text{}, mcptest.Check(func(t *testing.T, result *mcp.CallToolResult) { t.Log("blocks:", len(result.Content)) })),
	)
}

func TestFixtureState(t *testing.T) {
	fixture(t)
	api := httptest.NewServer(http.NotFoundHandler())
	defer api.Close()
	newServer := func(dir string) *mcp.Server {
		var searches atomic.Int32
		s := newEmpty()
		s.AddResource(&mcp.Resource{Name: "data", URI: "file://" + filepath.ToSlash(dir)},
			func(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
				return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: req.Params.URI, Text: "folder"}}}, nil
			})
		addTool(s, "search", true, func(*mcp.CallToolRequest) string {
			if searches.Add(1); edited("touch") {
				_ = os.WriteFile(filepath.Join(dir, "seen"), nil, 0o666)
			}
			seed, _ := os.ReadFile(filepath.Join(dir, "seed"))
			return string(seed) + " in " + dir + pick("port", " from "+api.URL, "")
		})
		addTool(s, "enable", false, func(*mcp.CallToolRequest) string {
			addTool(s, "count", true, func(*mcp.CallToolRequest) string { return strconv.Itoa(int(searches.Load())) })
			if edited("bad-tool") {
				mcp.AddTool(s, &mcp.Tool{Name: "find", Description: "Finds."},
					func(context.Context, *mcp.CallToolRequest, findIn) (*mcp.CallToolResult, findOut, error) {
						return nil, findOut{}, nil
					})
			}
			return "enabled"
		})
		return s
	}
	seed := func(dir string) error {
		return os.WriteFile(filepath.Join(dir, pick("bad-setup", "no/such", "seed")), []byte("clay"), 0o666)
	}
	options := []mcptest.Option{
		mcptest.SetupFunc(seed),
		mcptest.Call("search", text{}, pick("mask", []mcptest.CallOption{mcptest.MaskPattern(`127\.0\.0\.1:(?P<port>\d+)`)}, nil)...),
		mcptest.Call("enable", text{}),
		mcptest.Call("count", text{}),
		mcptest.Resource("file://${mcpsnap.tmp}"),
	}
	mcptest.Suite(t, newServer, append(options, pick("no-calls", []mcptest.Option{mcptest.NoCalls()}, nil)...)...)
}

func TestFixtureForbidden(t *testing.T) {
	fixture(t)
	s := newEmpty()
	addTool(s, "wipe", false, fixed)
	mcpHandler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, &mcp.StreamableHTTPOptions{Stateless: true})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Name") != "wipe" {
			mcpHandler.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer error="insufficient_scope", scope="admin", resource_metadata="http://%s/meta"`, r.Host))
		http.Error(w, "admins only", http.StatusForbidden)
	}))
	defer server.Close()
	expected := pick("unexpected", nil, []mcptest.CallOption{mcptest.ExpectError(), mcptest.Expect("error.code", http.StatusForbidden)})
	mcptest.Run(t, mcptest.URL(server.URL), mcptest.Call("wipe", text{}, expected...))
}

// TestFixtureServe is the program that TestFixtureStarted starts.
func TestFixtureServe(t *testing.T) {
	if os.Getenv("SERVE_PORT") == "" {
		t.Skip("run as a server")
	}
	s := newEmpty()
	addTool(s, "address", true, func(*mcp.CallToolRequest) string {
		if edited("exit") {
			log.Fatal("the disk is full")
		}
		return "localhost:" + os.Getenv("SERVE_PORT")
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, &mcp.StreamableHTTPOptions{Stateless: true})
	t.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("SERVE_PORT"), handler))
}

func TestFixtureStarted(t *testing.T) {
	fixture(t)
	mcptest.Run(t, mcptest.HTTPCommand("http://127.0.0.1:${mcpsnap.port}/mcp", os.Getenv("TEST"), "-test.run=FixtureServe"),
		mcptest.Env("SERVE_PORT", "${mcpsnap.port}"), mcptest.Call("address", text{}))
}
