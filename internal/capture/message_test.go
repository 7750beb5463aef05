package capture

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

func TestParseMessages(t *testing.T) {
	nested := func(depth int) string {
		return `{"jsonrpc":"2.0","id":1,"result":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	for data, want := range map[string]error{
		`{"jsonrpc":"2.0","id":"1","result":null}`:                               nil,
		`[{"jsonrpc":"2.0","method":"a"},{"jsonrpc":"2.0","id":1,"error":{}}]  `: nil,
		nested(maxDepth):     nil,
		nested(maxDepth + 1): errDepth,
		`{"jsonrpc":"2.0","id":1,"result":{"a":[` + strings.Repeat(`"",`, MaxValues) + `0]}}`: errValues,
		`{"jsonrpc":"2.0","id":1}`:          errNotMessage,
		`{"id":1,"result":{}}`:              errNotMessage,
		`{"jsonrpc":"2.0","method":"a"} ok`: errNotMessage,
		`[INFO] ready`:                      errNotMessage,
		`[]`:                                errNotMessage,
		`42`:                                errNotMessage,
	} {
		if _, err := parseMessages([]byte(data)); !errors.Is(err, want) {
			t.Errorf("%.60s: got %v, want %v", data, err, want)
		}
	}
}

func FuzzOutline(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"result":{"tools":[null,{"name":"a\u00e9"}],"nextCursor":""}}`,
		`[1,]`, `{"a":1,}`, `{"a"}`, `[1 2]`, `{1:2}`, `[}`, `01`, `"\x"`, "\"\n\"", ` -1.5e+3 `, ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, err := outline(data)
		if !errors.Is(err, errDepth) && json.Valid(data) != (err == nil) {
			t.Fatalf("outline gives %v, unlike encoding/json", err)
		}
		batch, _ := parseMessages(data)
		for _, m := range batch {
			if m.result.raw != nil && !json.Valid(m.result.emptied(isList)) {
				t.Errorf("the page %s is not JSON", m.result.emptied(isList))
			}
			for _, e := range m.result.get("tools").parts {
				if !json.Valid(e.raw) {
					t.Errorf("the entry %s is not JSON", e.raw)
				}
			}
		}
	})
}

func readEvents(t *testing.T, r *eventReader, stream string) (messages []string) {
	for data, err := range r.messages(strings.NewReader(stream)) {
		equal(t, err, nil)
		messages = append(messages, string(data))
	}
	return messages
}

func TestEvents(t *testing.T) {
	r := &eventReader{}
	stream := "\uFEFFdata:a\r\ndata: b\r\n\r\n: comment\n\nid: 7\nretry: 5\ndata:\n\nevent: other\ndata: c\n\nevent: message\ndata: d\n"
	equal(t, readEvents(t, r, stream), []string{"a\nb", "d"})
	equal(t, r.lastID+" "+r.retry.String(), "7 5ms")
}

func FuzzEvents(f *testing.F) {
	f.Add("id: 1\r\ndata: a\ndata\n\n")
	f.Fuzz(func(t *testing.T, stream string) {
		got := readEvents(t, &eventReader{}, stream+"\n\ndata: last\n\n")
		equal(t, got[len(got)-1], "last")
	})
}

func BenchmarkParse(b *testing.B) {
	message := bytes.NewBufferString(`{"jsonrpc":"2.0","id":1,"result":`)
	if err := json.Compact(message, corpus.Read(b, "todoist-mcp@11.0.0.json")); err != nil {
		b.Fatal(err)
	}
	message.WriteByte('}')
	b.SetBytes(int64(message.Len()))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parseMessages(message.Bytes()); err != nil {
			b.Fatal(err)
		}
	}
}

func TestValuesInTextCount(t *testing.T) {
	half := strings.Repeat("0,", MaxValues/2)
	for name, c := range map[string]struct {
		text string
		want error
	}{
		"within the limit": {"[" + half[20:] + "0]", nil},
		"past it":          {" [" + half + "0]", errValues},
		"no JSON":          {"[" + half[20:] + "and so on", nil},
		"prose":            {"Zeros: " + half + half, nil},
	} {
		server := sdkServer(nil)
		server.AddTool(&mcp.Tool{Name: "twice", InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				block := &mcp.TextContent{Text: c.text}
				return &mcp.CallToolResult{Content: []mcp.Content{block, block}}, nil
			})
		got := callTool(t, open(t, inMemory(server), Options{}), "twice", "").Failure
		if c.want == nil && got != "" || c.want != nil && got != c.want.Error() {
			t.Errorf("%s: got %q, want %v", name, got, c.want)
		}
	}
}
