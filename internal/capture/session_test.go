package capture

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

type listenerFunc func(context.Context, io.Reader, io.Writer) error

func (f listenerFunc) Listen(ctx context.Context, r io.Reader, w io.Writer) error {
	return f(ctx, r, w)
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

func listenSDK(ctx context.Context, r io.Reader, w io.Writer) error {
	return sdkServer(nil).Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(r), Writer: nopCloser{w}})
}

func TestEveryTransportSeesTheSameServer(t *testing.T) {
	want := snapshot(t, inMemory(sdkServer(nil)), Options{})
	equal(t, names(want.Tools), "args ask where")
	overHTTP := func(o mcp.StreamableHTTPOptions) Target { return URL(serve(t, sdkHandler(sdkServer(nil), o)), nil) }
	for _, tc := range []struct {
		name   string
		target Target
		newest string
	}{
		{"memory", inMemory(sdkServer(nil)), firstModern},
		{"stdio", Command(os.Args[:1], roleEnv("sdk"), ""), firstModern},
		{"pipe", Pipe(listenerFunc(listenSDK)), firstModern},
		{"stateless", overHTTP(mcp.StreamableHTTPOptions{Stateless: true}), firstModern},
		{"stateless JSON", overHTTP(mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}), firstModern},
		{"stateful", overHTTP(mcp.StreamableHTTPOptions{}), lastLegacy},
		{"stateful JSON", overHTTP(mcp.StreamableHTTPOptions{JSONResponse: true}), lastLegacy},
		{"handler", Handler(sdkHandler(sdkServer(nil), mcp.StreamableHTTPOptions{}), nil), lastLegacy},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := open(t, tc.target, Options{})
			got, err := s.List(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			equal(t, []string{got.Protocol, got.Name, got.Instructions}, []string{tc.newest, "real", "Be brief."})
			equal(t, got.Tools, want.Tools)
			equal(t, got.Prompts, want.Prompts)
			contains(t, callTool(t, s, "args", "{\n\"n\": 9007199254740993, \"x\": 1.0}").Result, `{\"n\":9007199254740993,\"x\":1.0}`)
			contains(t, callTool(t, s, "args", "").Result, `"text":"{}"`)
			contains(t, callTool(t, s, "where", `{"region":" Zürich"}`).Result, `"structuredContent":{"region":" Zürich"}`)
			contains(t, callTool(t, s, "missing", "").Error, `"code":-32602`)
			contains(t, s.Call(t.Context(), contract.GetPrompt, "hello", nil).Result, "A greeting.")
			equal(t, s.TryOlder(t.Context(), got, Known{}), nil)
			equal(t, got.Protocols, append([]string{tc.newest}, before(tc.newest, Protocols())...))
			equal(t, got.Previous.Protocol, got.Protocols[1])
			equal(t, got.Previous.Tools, want.Tools)
			contains(t, callTool(t, s, "args", "").Failure, "not sent", "closed")

			if !strings.HasPrefix(tc.name, "stateless") {
				s = open(t, tc.target, Options{Protocol: lastLegacy, Capabilities: json.RawMessage(`{"roots":{},"elicitation":{}}`)})
				contains(t, callTool(t, s, "ask", "").Result, "elicit:", "mcpsnap does not answer")
			}
		})
	}
}

func TestAnswersStayRaw(t *testing.T) {
	const (
		odd    = `{"z":1.0,"name":"odd","annotations":{"readOnlyHint":"yes"},"inputSchema":{"maximum":9007199254740993,"properties":{"a":{"x-mcp-header":"no good"}}}}`
		result = `{"content":[{"type":"hologram"}],"n":1e999999,"isError":false}`
		more   = `{"resultType":"input_required","requestState":"s"}`
		refuse = `{"message":"no","code":-1,"data":[1.50],"extra":true}`
	)
	file := tempFile(t, `{"tools":[null,`+odd+`,{"name":7,"Name":"x"}],"results":{"odd":`+result+`,"more":`+more+`},"errors":{"no":`+refuse+`}}`)
	overEach(t, []string{"-file", file, "-protocols", "legacy"}, func(t *testing.T, target Target) {
		s := open(t, target, Options{})
		tools, err := s.listTools(t.Context())
		equal(t, err, nil)
		equal(t, tools, []contract.Tool{{Raw: []byte("null")}, {Name: "odd", Raw: []byte(odd)}, {Raw: []byte(`{"name":7,"Name":"x"}`)}})
		equal(t, callTool(t, s, "odd", `{"a":"b"}`), contract.Answer{Result: []byte(result)})
		equal(t, callTool(t, s, "more", ""), contract.Answer{Result: []byte(more)})
		equal(t, callTool(t, s, "no", ""), contract.Answer{Error: []byte(refuse)})
		contains(t, callTool(t, s, "odd", "{").Failure, "not valid JSON")
	})
}

func TestWhatIsSent(t *testing.T) {
	log := tempFile(t, "")
	var waits []string
	s := open(t, fakeCommand("-log", log), Options{
		Capabilities: json.RawMessage(`{"z": {}, "a": {"n": 1.0}}`),
		Progress:     func(what string) { waits = append(waits, what) },
	})
	for range 2 {
		tools, err := s.listTools(t.Context())
		equal(t, err, nil)
		equal(t, names(tools), "greet count")
	}
	contains(t, s.Call(t.Context(), contract.ReadResource, "note://first", nil).Result, "Buy milk.")
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientInfo":{"name":"mcpsnap","version":"1"},` +
		`"io.modelcontextprotocol/clientCapabilities":{"z":{},"a":{"n":1.0}}}}}` + "\n"
	equal(t, readFile(t, log), `{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{`+meta+
		`{"jsonrpc":"2.0","id":2,"method":"tools/list","params":{`+meta+
		`{"jsonrpc":"2.0","id":3,"method":"tools/list","params":{`+meta+
		`{"jsonrpc":"2.0","id":4,"method":"resources/read","params":{"uri":"note://first",`+strings.Replace(meta, "}}}\n", `,"progressToken":7001}}}`+"\n", 1))
	equal(t, waits, []string{"the first answer of " + filepath.Base(os.Args[0]), "the answer to tools/list", "the answer to tools/list", "the answer to resources/read note://first"})
}

func TestBadOptions(t *testing.T) {
	target := inMemory(sdkServer(nil))
	fails(t, target, Options{Protocol: "1999-01-01"}, `unknown protocol version "1999-01-01"`, "2024-11-05")
	fails(t, target, Options{Capabilities: json.RawMessage("[]")}, "not a JSON object")
	fails(t, target, Options{Timeout: -1}, "negative")
}

func TestHangingCallFailsAlone(t *testing.T) {
	overEach(t, []string{"-fault", "hang-call"}, func(t *testing.T, target Target) {
		s := open(t, target, Options{})
		s.opts.Timeout = 50 * time.Millisecond
		equal(t, callTool(t, s, "greet", "").Failure, "no answer within the timeout of 50ms")
		s.opts.Timeout = DefaultTimeout
		contains(t, callTool(t, s, "count", "").Result, `"text":"1"`)
	})
}

func TestInterrupt(t *testing.T) {
	overEach(t, []string{"-fault", "hang"}, func(t *testing.T, target Target) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(20*time.Millisecond, cancel)
		if _, err := Open(ctx, target, Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want a cancellation", err)
		}
	})
}

func TestCorpusSurvives(t *testing.T) {
	for _, name := range corpus.Files(t) {
		var compact bytes.Buffer
		var want struct{ Tools []json.RawMessage }
		if err := errors.Join(json.Compact(&compact, corpus.Read(t, name)), json.Unmarshal(compact.Bytes(), &want)); err != nil {
			t.Fatal(err)
		}
		var got []json.RawMessage
		for _, tool := range snapshot(t, fakeCommand("-file", corpus.Path(t, name), "-page", "7"), Options{}).Tools {
			got = append(got, tool.Raw)
		}
		equal(t, got, want.Tools)
	}
}

// BenchmarkCheck sends all that a check does.
func BenchmarkCheck(b *testing.B) {
	run := func(b *testing.B, target Target) {
		b.ReportAllocs()
		for b.Loop() {
			s := open(b, target, Options{})
			snap, err1 := s.List(b.Context())
			err2 := s.Relist(b.Context())
			s.Ask(b.Context(), snap, Questions{Fetch: true})
			err3 := s.TryOlder(b.Context(), snap, Known{})
			if err := errors.Join(err1, err2, err3); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.Run("memory", func(b *testing.B) { run(b, InMemory(func() (*mcp.Server, error) { return sdkServer(nil), nil })) })
	b.Run("stdio-small", func(b *testing.B) { run(b, fakeCommand()) })
	b.Run("stdio-todoist", func(b *testing.B) { run(b, fakeCommand("-file", corpus.Path(b, "todoist-mcp@11.0.0.json"))) })
}
