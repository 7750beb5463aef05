package capture

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/testutil/fakeserver"
)

// roleVariable makes the test binary play another program.
const roleVariable = "CAPTURE_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "fake":
		fakeserver.Main()
	case "sdk":
		_ = sdkServer(nil).Run(context.Background(), &mcp.StdioTransport{})
	case "careless": // A client that dies without closing its session.
		if _, err := Open(context.Background(), fakeCommand(os.Args[1:]...), Options{}); err != nil {
			panic(err)
		}
	default:
		m.Run()
	}
}

func roleEnv(role string) []string {
	return []string{roleVariable + "=" + role, "FAKE_SECRET=" + secret, "GORACE=atexit_sleep_ms=0"}
}

const secret = "hunter2-hunter2"

func fakeCommand(flags ...string) Target {
	return Command(append([]string{os.Args[0]}, flags...), roleEnv("fake"), "")
}

func fakeHandler(t testing.TB, flags ...string) http.Handler {
	t.Helper()
	h, err := fakeserver.Handler(flags...)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func serve(t testing.TB, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL + "/mcp"
}

// overEach runs a test on the fake server over each transport.
func overEach(t *testing.T, flags []string, test func(*testing.T, Target)) {
	t.Helper()
	for name, target := range map[string]Target{
		"stdio":   fakeCommand(flags...),
		"json":    URL(serve(t, fakeHandler(t, flags...)), nil),
		"handler": Handler(fakeHandler(t, append([]string{"-sse"}, flags...)...), nil),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, target)
		})
	}
}

func open(t testing.TB, target Target, o Options) *Session {
	t.Helper()
	s, err := Open(t.Context(), target, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// try opens, lists and closes.
func try(ctx context.Context, target Target, o Options) (*contract.Snapshot, error) {
	s, err := Open(ctx, target, o)
	if err != nil {
		return nil, err
	}
	defer func() { _ = s.Close() }()
	return s.List(ctx)
}

func snapshot(t testing.TB, target Target, o Options) *contract.Snapshot {
	t.Helper()
	snap, err := try(t.Context(), target, o)
	if err != nil {
		t.Fatal(err)
	}
	return snap
}

func callTool(t testing.TB, s *Session, name, args string) contract.Answer {
	return s.Call(t.Context(), contract.CallTool, name, json.RawMessage(args))
}

func names(tools []contract.Tool) string {
	var list []string
	for _, tool := range tools {
		list = append(list, tool.Name)
	}
	return strings.Join(list, " ")
}

func tempFile(t testing.TB, content string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func readFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func contains[T ~string | ~[]byte](t testing.TB, got T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(string(got), part) {
			t.Errorf("no %q in:\n%.3000s", part, got)
		}
	}
}

// fails checks that a capture fails with the given words, and returns them all.
func fails(t testing.TB, target Target, o Options, parts ...string) string {
	t.Helper()
	_, err := try(t.Context(), target, o)
	if err == nil {
		t.Fatal("the capture succeeded")
	}
	contains(t, err.Error(), parts...)
	return err.Error()
}

type whereArgs struct {
	Region string `json:"region"`
}

// speakOnly narrows the protocol versions of a server, which are given newest first.
func speakOnly(protocols []string) mcp.Middleware {
	data, _ := json.Marshal(mcp.UnsupportedProtocolVersionData{Supported: protocols})
	refusal := &jsonrpc.Error{Code: mcp.CodeUnsupportedProtocolVersion, Message: "unsupported protocol version", Data: data}
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if params, ok := req.GetParams().(*mcp.InitializeParams); ok && !slices.Contains(protocols, params.ProtocolVersion) {
				newestLegacy := slices.IndexFunc(protocols, func(version string) bool { return version < firstModern })
				if newestLegacy < 0 {
					return nil, refusal
				}
				params.ProtocolVersion = protocols[newestLegacy]
			}
			if method == "server/discover" && protocols[0] < firstModern {
				return nil, refusal
			}
			result, err := next(ctx, method, req)
			if discovered, ok := result.(*mcp.DiscoverResult); ok {
				discovered.SupportedVersions = protocols
			}
			return result, err
		}
	}
}

// sdkServer has two pages of tools, and a prompt.
func sdkServer(protocols []string) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "real", Version: "2"},
		&mcp.ServerOptions{Instructions: "Be brief.", PageSize: 2})
	if protocols != nil {
		s.AddReceivingMiddleware(speakOnly(protocols))
	}
	addTool(s, "args", func(_ context.Context, req *mcp.CallToolRequest) string { return string(req.Params.Arguments) })
	addTool(s, "ask", func(ctx context.Context, req *mcp.CallToolRequest) string {
		if err := req.Session.Ping(ctx, nil); err != nil {
			return err.Error()
		}
		if _, err := req.Session.ListRoots(ctx, nil); err != nil { //nolint:staticcheck // Legacy servers use roots.
			return err.Error()
		}
		_, err := req.Session.Elicit(ctx, &mcp.ElicitParams{Message: "Sure?"})
		return "elicit: " + err.Error()
	})
	schema := `{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`
	mcp.AddTool(s, &mcp.Tool{Name: "where", InputSchema: json.RawMessage(schema)},
		func(_ context.Context, _ *mcp.CallToolRequest, in whereArgs) (*mcp.CallToolResult, whereArgs, error) {
			return nil, in, nil
		})
	s.AddPrompt(&mcp.Prompt{Name: "hello"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Description: "A greeting."}, nil
	})
	return s
}

func addTool(s *mcp.Server, name string, run func(context.Context, *mcp.CallToolRequest) string) {
	s.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: run(ctx, req)}}}, nil
		})
}

func inMemory(s *mcp.Server) Target {
	return InMemory(func() (*mcp.Server, error) { return s, nil })
}

func sdkHandler(s *mcp.Server, o mcp.StreamableHTTPOptions) http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, &o)
}
