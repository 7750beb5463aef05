package zerovalue_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"net"
	"reflect"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/core"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/zerovalue"
	"github.com/mcpsnap/mcpsnap/internal/testutil/probetest"
)

// stock probes a tool of go-sdk's generic AddTool, whose output schema is
// inferred unless rest gives one. It also reports whether a real call that
// returns value fails.
func stock[Out any](t *testing.T, rest string, value Out) (_ []contract.Finding, fails bool) {
	t.Helper()
	session, snapshot := probetest.Connect(t, func(s *mcp.Server) {
		tool := &mcp.Tool{Name: "tool"}
		if rest != "" {
			tool.OutputSchema = probetest.ObjectSchema(rest)
		}
		mcp.AddTool(s, tool, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, Out, error) {
			return nil, value, nil
		})
	})
	findings := zerovalue.Check(check.NewPass(snapshot), map[string]zerovalue.Output{"tool": {Type: reflect.TypeFor[Out]()}})
	return findings, session.Call(t.Context(), contract.CallTool, "tool", nil).Failed()
}

// faulty expects the findings, and that go-sdk really fails on the witness.
func faulty[Out any](t *testing.T, rest string, witness Out, want ...string) {
	t.Helper()
	findings, fails := stock(t, rest, witness)
	probetest.Expect(t, findings, want...)
	if !fails {
		t.Errorf("go-sdk sends %+v without complaint", witness)
	}
}

func quiet[Out any](t *testing.T, rest string, value Out) {
	t.Helper()
	findings, fails := stock(t, rest, value)
	probetest.Expect(t, findings)
	if fails {
		t.Errorf("go-sdk fails on %+v", value)
	}
}

const (
	zero     = "error output-zero-value: output "
	doubt    = "warning output-zero-value: output "
	encoding = "error output-encoding: output "
	asNull   = " is sent as null, which the schema refuses"
)

func TestNilValues(t *testing.T) {
	type Note struct {
		Tags map[string]string `json:"tags"`
	}
	type FindOut struct {
		Notes  []*Note `json:"notes"`
		Pinned *Note   `json:"pinned"`
	}
	faulty(t, "", &FindOut{Notes: []*Note{{}}}, zero+"notes[].tags: FindOut.Notes[].Tags is a map, and a nil map"+asNull)

	type Rows struct{ Rows []map[string]any }
	faulty(t, "", Rows{[]map[string]any{nil}}, doubt+"Rows[]: Rows.Rows[] is a map, and a nil map"+asNull)

	type List struct{ IDs []int }
	faulty(t, `"properties":{"IDs":{"$ref":"#/$defs/ids"}},"$defs":{"ids":{"type":"array"}}`, List{},
		zero+"IDs: List.IDs is a slice, and a nil slice"+asNull)
	quiet(t, "", List{})
	quiet(t, `"properties":{"IDs":{"anyOf":[{"type":"array"},{"type":"null"}]}}`, List{})
	quiet(t, `"properties":{"IDs":{"type":"array","minItems":1}}`, List{[]int{1}})

	type Due struct{ At *string }
	for _, at := range []string{`{"type":"string"}`, `{"enum":["now"]}`, `{"oneOf":[{"type":"string"},{"type":"integer"}]}`} {
		faulty(t, `"properties":{"At":`+at+`}`, Due{}, zero+"At: Due.At is a pointer, and a nil pointer"+asNull)
	}

	type Loose struct{ Data any }
	faulty(t, `"properties":{"Data":{"type":"object"}}`, Loose{}, doubt+"Data: Loose.Data is an interface, and a nil one"+asNull)
	quiet(t, "", Loose{})

	quiet[map[string]int](t, "", nil)
	quiet[*List](t, "", nil)
	quiet(t, `"required":["a"],"additionalProperties":false,"properties":{"a":{}}`, map[string]int{"a": 1})
}

type (
	page struct{ Next, Previous string }
	Meta struct{ Version int }
)

func TestEmbedding(t *testing.T) {
	type Paged struct{ *page }
	faulty(t, "", Paged{}, "error output-zero-value: output: Paged.page is an embedded pointer, and when it is nil its required fields are not sent")
	type Named struct {
		Meta `json:"meta"`
	}
	faulty(t, "", Named{}, encoding+"meta: Named.Meta is embedded with a json name, so it is sent as an object of its own, which the schema does not have")
	type Plain struct {
		page
		Meta
	}
	quiet(t, "", Plain{})
}

type money struct{ Cents int }

func (money) MarshalJSON() ([]byte, error) { return []byte(`{"amount":"0.00"}`), nil }

func TestEncodings(t *testing.T) {
	type Out struct {
		Blob  []byte          `json:",omitempty"`
		Raw   json.RawMessage `json:",omitempty"`
		Count json.Number     `json:",omitempty"`
		ID    int64           `json:",string,omitempty"`
		Big   *big.Int
		IP    net.IP `json:",omitempty"`
		Price money
		At    time.Time
	}
	const refused = ", which the schema refuses"
	faulty(t, "", Out{Raw: json.RawMessage(`{}`)},
		encoding+`Price: Out.Price has its own marshaler, which sends the key "amount" that the schema forbids`,
		encoding+"Blob: Out.Blob is a []byte and is sent as a base64 string"+refused,
		encoding+"Big: Out.Big is a big.Int, which has its own marshaler, and is sent as a JSON number"+refused,
		encoding+"Raw: Out.Raw is a json.RawMessage and is sent as the JSON that it holds, but the schema describes a list of bytes",
		encoding+"Count: Out.Count is a json.Number and is sent as a JSON number"+refused,
		encoding+"ID: Out.ID is tagged ,string and is sent as a JSON string"+refused,
		encoding+"IP: Out.IP is a net.IP, which has its own marshaler, and is sent as a JSON string"+refused,
	)
	quiet(t, `"properties":{"Blob":{"type":"string"},"Raw":{"type":"array","items":{"type":"object"}},"Count":{"type":"number"},
		"ID":{"type":"string"},"IP":{"type":"string"},"Price":{"required":["amount"]}}`, Out{Raw: json.RawMessage(`[{}]`)})

	type Hook struct{ Run func() }
	faulty(t, `"properties":{}`, Hook{}, "error output-encoding: output: Hook holds a func(), which encoding/json cannot encode")
}

func TestKeys(t *testing.T) {
	type Out struct {
		Total    int    `json:"total,omitempty"`
		Status   string `json:"status,omitempty"`
		Secret   string `json:"secret,omitempty"`
		NextPage string
	}
	faulty(t, `"additionalProperties":false,"required":["total","status","next_page","etag"],
		"properties":{"total":{"type":"integer"},"status":{"enum":["open"]},"next_page":{},"etag":{}}`, Out{},
		zero+"total: Out.Total is tagged omitempty, so it is not sent when empty, but the schema requires it",
		encoding+`NextPage: Out.NextPage is sent as "NextPage", but the schema requires "next_page"`,
		encoding+"etag: Out has no field for it, but the schema requires it",
		encoding+"secret: Out.Secret is sent, but the schema forbids it",
	)
	quiet(t, "", Out{})
	quiet(t, `"additionalProperties":false,"patternProperties":{"^(s|N)":{"type":"string"}},"properties":{"total":{"default":1}}`, Out{})
}

func TestDefaultsAreApplied(t *testing.T) {
	type Out struct{}
	quiet(t, `"properties":{"a":{"default":1}},"allOf":[{"required":["a"]}]`, Out{})
	faulty(t, `"properties":{"a":{"default":1}},"required":["a"]`, Out{}, encoding+"a: Out has no field for it, but the schema requires it")
}

type (
	level   int
	status  string
	touchy  struct{ text *string }
	Comment struct {
		Replies []Comment
		Parent  *Comment
		Labels  map[string]string
	}
)

func (l level) MarshalText() ([]byte, error) { return []byte([]string{"low"}[l-1]), nil }

func (s status) MarshalText() ([]byte, error) {
	if s != "open" {
		return nil, errors.New("no such status")
	}
	return []byte(s), nil
}

func (t touchy) MarshalText() ([]byte, error) { return []byte(*t.text), nil }

func TestMarshalersThatRefuseZero(t *testing.T) {
	type Out struct {
		Level  level
		Status status
		Names  []touchy
		Labels map[string]string
	}
	faulty(t, `"properties":{"Level":{"type":"string"},"Status":{"enum":["open"]},"Labels":{"type":"object"}}`,
		Out{Level: 1, Status: "open"}, zero+"Labels: Out.Labels is a map, and a nil map"+asNull)

	type Hopeless struct{ Name touchy }
	quiet(t, `"properties":{"Name":{"type":"string"}}`, Hopeless{touchy{new(string)}})
}

func TestRecursiveType(t *testing.T) {
	faulty(t, `"properties":{"Replies":{"items":{"$ref":"#"}},"Parent":{"anyOf":[{"$ref":"#"},{"type":"null"}]},"Labels":{"type":"object"}}`,
		Comment{}, zero+"Labels: Comment.Labels is a map, and a nil map"+asNull)
}

func TestDenselyRecursiveType(t *testing.T) {
	type Node struct {
		A, B, C, D, E, F *Node
		G, H, I, J, K, L []Node
		M, N, O, P, Q, R map[string]Node
		S, T, U, V, W, X []*Node
	}
	faulty(t, `"properties":{"A":{"properties":{"G":{"items":{"properties":{"M":{"type":"object"}}}}}}}`,
		Node{A: &Node{G: []Node{{}}}}, zero+"A.G[].M: Node.A.G[].M is a map, and a nil map"+asNull)
}

func coreTool[Out any](t testing.TB) (*check.Pass, map[string]zerovalue.Output) {
	t.Helper()
	tool := &core.Tool[struct{}, Out, any]{
		Name: "tool", Hints: core.ReadOnly,
		Run: func(context.Context, any, struct{}) (core.Result[Out], error) { return core.Result[Out]{}, nil },
	}
	info, err := tool.Inspect()
	if err != nil {
		t.Fatal(err)
	}
	_, snapshot := probetest.Connect(t, func(s *mcp.Server) { err = core.Registrar[any]{}.Register(s, tool) })
	if err != nil {
		t.Fatal(err)
	}
	return check.NewPass(snapshot), map[string]zerovalue.Output{"tool": {Type: info.Out, Wire: info.Encode}}
}

type (
	task struct {
		ID     string `format:"uuid"`
		State  string `enum:"open,done"`
		Rank   int    `minimum:"1"`
		Due    *time.Time
		Labels map[string][]string
	}
	board struct {
		*Meta
		Tasks  []*task
		ByID   map[string]*task
		Rows   []map[string]any
		Cells  []any
		Grid   [2][]int
		Blob   []byte
		Raw    json.RawMessage
		Any    any
		Count  json.Number
		Serial int64 `json:",string"`
		Big    *big.Int
		IP     net.IP
		Empty  struct{}
		Thread Comment
	}
)

func TestCoreTools(t *testing.T) {
	probetest.Expect(t, zerovalue.Check(coreTool[board](t)))
	probetest.Expect(t, zerovalue.Check(coreTool[*board](t)))

	type Out struct {
		Task *task `required:"true"`
	}
	probetest.Expect(t, zerovalue.Check(coreTool[Out](t)), doubt+"Task: Out.Task is a pointer, and is not sent when nil, but the schema requires it")
}

func BenchmarkZeroValues(b *testing.B) {
	snapshot, outputs := coreTool[struct{ Tasks []task }](b)
	for b.Loop() {
		zerovalue.Check(snapshot, outputs)
	}
}

// FuzzCheck checks that no schema makes the probe panic or run on.
func FuzzCheck(f *testing.F) {
	f.Add(`"properties":{"a":{"anyOf":[{"$ref":"#/properties/a"},{"$ref":"#"}]}}`)
	f.Add(`"properties":{"Tasks":{"prefixItems":[{"const":1},{"type":"number","multipleOf":0.5}],"items":false}}`)
	f.Fuzz(func(_ *testing.T, rest string) {
		tool := contract.Tool{Name: "tool", Raw: fmt.Appendf(nil, `{"outputSchema":%s}`, probetest.ObjectSchema(rest))}
		zerovalue.Check(check.NewPass(&contract.Snapshot{Tools: []contract.Tool{tool}}), map[string]zerovalue.Output{"tool": {Type: reflect.TypeFor[board]()}})
	})
}
