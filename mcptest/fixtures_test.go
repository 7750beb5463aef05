package mcptest_test

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
	"github.com/mcpsnap/mcpsnap/footprint"
	"github.com/mcpsnap/mcpsnap/mcptest"
)

// The tests named TestFixture… are users' tests, most of them failing. The
// scripts in testdata run them in a child process and read what they print.

// fixture skips a test unless a script is running it.
func fixture(t *testing.T) {
	if os.Getenv("FIXTURE") == "" {
		t.Skip("run by a script")
	}
}

// edited reports whether the script asks for one of the changes to a fixture.
func edited(change string) bool { return slices.Contains(strings.Fields(os.Getenv("EDIT")), change) }

func pick[T any](change string, ifEdited, otherwise T) T {
	if edited(change) {
		return ifEdited
	}
	return otherwise
}

type (
	findIn struct {
		Query string `json:"query"`
	}
	findOut struct {
		Items []string `json:"items"`
	}
	otherOut struct {
		Items []int          `json:"items"`
		Count map[string]int `json:"count"`
	}
	text struct {
		Text string `json:"text"`
	}
)

func newEmpty() *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: "shop", Version: rand.Text()},
		&mcp.ServerOptions{Instructions: pick("no-instructions", "", "Find first.")})
}

// addTool adds a well-annotated tool that answers with one text.
func addTool(s *mcp.Server, name string, readOnly bool, answer func(*mcp.CallToolRequest) string) {
	hints := &mcp.ToolAnnotations{Title: "Title", ReadOnlyHint: readOnly, DestructiveHint: new(bool), OpenWorldHint: new(bool)}
	mcp.AddTool(s, &mcp.Tool{Name: name, Description: "Does it.", Annotations: hints},
		func(_ context.Context, req *mcp.CallToolRequest, _ text) (*mcp.CallToolResult, text, error) {
			return nil, text{answer(req)}, nil
		})
}

func fixed(*mcp.CallToolRequest) string { return "done" }

// newStock is a server as go-sdk's own examples would have it.
func newStock() *mcp.Server {
	s := newEmpty()
	description := "Finds items.\n" + pick("description", "Oldest first, always.", "Newest first.") + "\nAt most 20."
	mcp.AddTool(s, &mcp.Tool{Name: "find", Description: description},
		func(context.Context, *mcp.CallToolRequest, findIn) (*mcp.CallToolResult, findOut, error) {
			return nil, findOut{}, nil
		})
	if !edited("drop") {
		addTool(s, "extra", true, fixed)
	}
	return s
}

func TestFixtureStock(t *testing.T) {
	fixture(t)
	var options []mcptest.Option
	if edited("budget") {
		options = append(options, mcptest.Budget(50))
	}
	if edited("counter") {
		options = append(options, mcptest.Counter(footprint.CounterFunc(func(s string) int { return len(s) })))
	}
	mcptest.Suite(t, newStock, options...)
}

func TestFixtureHandlers(t *testing.T) {
	fixture(t)
	newServer := func(t *testing.T) *mcp.Server {
		s := newEmpty()
		addTool(s, "panics", true, func(*mcp.CallToolRequest) string { panic("kaboom") })
		addTool(s, "hangs", true, func(*mcp.CallToolRequest) string { select {} })
		addTool(s, "fatal", true, func(*mcp.CallToolRequest) string { t.Fatal("from the handler"); return "" })
		addTool(s, "fine", true, func(req *mcp.CallToolRequest) string { return req.Extra.TokenInfo.UserID })
		addTool(s, "unlisted", true, func(*mcp.CallToolRequest) string { t.Error("an unlisted tool was called"); return "" })
		return s
	}
	options := []mcptest.Option{mcptest.Timeout(2 * time.Second), mcptest.Token(&auth.TokenInfo{UserID: "user-7"})}
	for tool := range strings.FieldsSeq(os.Getenv("CALLS")) {
		options = append(options, mcptest.Call(tool, text{}))
	}
	mcptest.Suite(t, newServer, options...)
}

func TestFixtureRandom(t *testing.T) {
	fixture(t)
	newServer := func() (*mcp.Server, error) {
		var created atomic.Int32
		s := newEmpty()
		addTool(s, "create", false, func(*mcp.CallToolRequest) string {
			if created.Add(1) > 1 {
				t.Error("a write was repeated")
			}
			return "made"
		})
		addTool(s, "token", true, func(*mcp.CallToolRequest) string { return rand.Text() })
		addTool(s, "echo", true, func(req *mcp.CallToolRequest) string { return string(req.Params.Arguments) })
		return s, pick("broken", errors.New("no database"), nil)
	}
	mcptest.Suite(t, newServer,
		mcptest.Call("create", text{}),
		mcptest.Call("token", text{}, pick("mask", []mcptest.CallOption{mcptest.MaskPath("text")}, nil)...),
		mcptest.Call("echo", map[string]any{"text": mcptest.From("create", "text")}),
	)
}

func TestFixtureTypes(t *testing.T) {
	fixture(t)
	t.Run("same", func(t *testing.T) { mcptest.Suite(t, newStock, mcptest.Types[findIn, findOut]("find")) })
	t.Run("input", func(t *testing.T) {
		type in struct {
			Value any `json:"value"`
		}
		mcptest.Suite(t, func() *mcp.Server {
			s := newEmpty()
			s.AddTool(&mcp.Tool{Name: "set", InputSchema: core.InputSchemaFor[in]()}, nil)
			return s
		}, mcptest.Types[in, any]("set"))
	})
	t.Run("drift", func(t *testing.T) { mcptest.Suite(t, newStock, mcptest.Types[text, otherOut]("find")) })
	t.Run("set", func(t *testing.T) {
		mcptest.Suite(t, newStock, mcptest.Tools(&core.Tool[findIn, findOut, struct{}]{Name: "absent", Hints: core.ReadOnly}))
	})
	t.Run("zero", func(t *testing.T) {
		mcptest.Suite(t, func() *mcp.Server {
			s := newEmpty()
			mcp.AddTool(s, &mcp.Tool{Name: "count"}, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, otherOut, error) {
				return nil, otherOut{}, nil
			})
			return s
		}, mcptest.Types[any, otherOut]("count"))
	})
	t.Run("table", func(t *testing.T) {
		mcptest.Suite(t, newStock, mcptest.Annotations(map[string]mcp.ToolAnnotations{"extra": {Title: "Title"}}))
	})
}

func TestFixtureMisuse(t *testing.T) {
	fixture(t)
	t.Run("options", func(t *testing.T) {
		mcptest.Suite(t, newStock, mcptest.Budget(0), mcptest.Header("A", "b"), mcptest.Call("find", func() {}))
	})
	t.Run("settings", func(t *testing.T) {
		mcptest.Suite(t, newStock, mcptest.Rule("output-nulable", "off"), mcptest.Clients("nobody"),
			mcptest.Call("find", []int{1}), mcptest.Call("extra", map[string]any{"text": mcptest.From("later", "id")}))
	})
	t.Run("twice", func(t *testing.T) {
		mcptest.Suite(t, newHealthy)
		mcptest.Suite(t, newHealthy)
	})
	for _, name := range []string{"admin", "Admin", "a/b", "a.b"} {
		t.Run(name, func(t *testing.T) { mcptest.Suite(t, newHealthy) })
	}
}

var update = mcptest.UpdateFlag()

func TestFixtureConstructor(t *testing.T) {
	fixture(t)
	t.Log("update is", *update)
	mcptest.Suite(t, func(t *testing.T) *mcp.Server {
		if edited("skip") {
			t.Skip("no database")
		}
		t.Chdir(t.TempDir())
		return newHealthy()
	})
}

// TestFixtureSeeded has values that stay put for one run, so that no repeat shows them.
func TestFixtureSeeded(t *testing.T) {
	fixture(t)
	newServer := func() *mcp.Server {
		s := newEmpty()
		addTool(s, "create", false, func(*mcp.CallToolRequest) string { return os.Getenv("ID") })
		return s
	}
	mcptest.Suite(t, newServer, mcptest.Call("create", text{Text: os.Getenv("TEXT")}))
}

func TestFixtureSecret(t *testing.T) {
	fixture(t)
	key := os.Getenv("KEY")
	newServer := func() *mcp.Server {
		s := newEmpty()
		addTool(s, "whoami", true, func(*mcp.CallToolRequest) string { return "You hold " + key })
		return s
	}
	mcptest.Suite(t, newServer, mcptest.Secret("KEY", key), mcptest.Call("whoami", text{Text: key}))
}

func newHealthy() *mcp.Server {
	s := newEmpty()
	addTool(s, "fine", true, fixed)
	s.AddPrompt(&mcp.Prompt{Name: "greet"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: "Hello."}}}}, nil
	})
	s.AddResource(&mcp.Resource{Name: "hours", URI: "shop://hours"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "9 to 5"}}}, nil
	})
	return s
}

type listener struct{}

func (listener) Listen(ctx context.Context, in io.Reader, out io.Writer) error {
	return newHealthy().Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: out.(io.WriteCloser)})
}

func serveHealthy() {
	if err := newHealthy().Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		os.Exit(1)
	}
}

func TestFixtureTransports(t *testing.T) {
	fixture(t)
	handler := func(stateless bool) http.Handler {
		h := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return newHealthy() }, &mcp.StreamableHTTPOptions{Stateless: stateless})
		return http.NewCrossOriginProtection().Handler(h)
	}
	server := httptest.NewServer(handler(false))
	t.Cleanup(server.Close)
	options := []mcptest.Option{mcptest.Strict(), mcptest.Call("fine", text{}), mcptest.Prompt("greet", nil), mcptest.Resource("shop://hours")}
	for name, target := range map[string]mcptest.Target{
		"command": mcptest.Command("healthy"), "url": mcptest.URL(server.URL), "handler": mcptest.Handler(handler(true)), "pipe": mcptest.Pipe(listener{}),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mcptest.Run(t, target, options...)
		})
	}
	t.Run("memory", func(t *testing.T) { mcptest.Suite(t, newHealthy, options...) })
	t.Run("oldest", func(t *testing.T) { mcptest.Suite(t, newHealthy, append(options, mcptest.Protocol("2024-11-05"))...) })
}
