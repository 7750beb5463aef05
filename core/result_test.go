package core_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"net/netip"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
)

type object = map[string]any

func TestStrip(t *testing.T) {
	type hollow struct{ P *int }
	type Embedded struct{ List []int }
	for _, c := range []struct {
		value any
		want  string
	}{
		{nil, `null`},
		{object{"a": nil, "b": object{"c": object{"d": nil}}}, `{}`},
		{object{"n": 0, "s": "", "b": false, "l": []int{}}, `{"b":false,"l":[],"n":0,"s":""}`},
		{[]any{nil, object{"a": nil}, []any{nil}}, `[null,{},[null]]`},
		{object{"slice": []int(nil), "bytes": []byte(nil), "map": object(nil), "ptr": (*[]int)(nil)}, `{"bytes":"","slice":[]}`},
		{map[int][]int{-1: nil}, `{"-1":[]}`},
		{map[netip.Addr][][]int{netip.IPv6Loopback(): {nil}}, `{"::1":[[]]}`},
		{map[string]none{"member": {}}, `{"member":{}}`},
		{struct{ *Embedded }{&Embedded{}}, `{"List":[]}`},
		{struct {
			Map      map[string]int
			Required hollow
			Optional *hollow
			Omitted  []int `json:",omitempty"`
		}{Optional: &hollow{}}, `{"Map":{},"Required":{}}`},
		{struct{ A, B maybe }{B: 1}, `{"B":{"n":1}}`},
		{struct{ S stamp }{stamp{7}}, `{"S":"#7"}`},
		{(*tree)(nil), `{"name":"","children":[]}`},
		{object{"u": uint64(math.MaxUint64), "r": json.RawMessage(`[1.10, 1e400]`)}, `{"r":[1.10,1e400],"u":18446744073709551615}`},
		{object{"a": "<&>", "b": json.RawMessage(`"\u003c"`)}, `{"a":"<&>","b":"<"}`},
		{object{"x": []any{object{"raw": object{"n": nil, "o": object{}, "s": []int(nil)}, "n": nil}}}, `{"x":[{"raw":{"n":null,"o":{},"s":null}}]}`},
		{object{"raw": object{}, "x": object{"raw": nil}}, `{"raw":{}}`},
	} {
		got, err := core.Strip(c.value, "raw")
		wantEqual(t, err, nil)
		wantEqual(t, string(got), c.want)
	}
}

func TestContentOrder(t *testing.T) {
	tool := running(func(context.Context, none) (core.Result[tree], error) {
		own := []mcp.Content{&mcp.TextContent{Text: "own"}, nil, (*mcp.ImageContent)(nil)}
		return core.Result[tree]{Text: "prose", Data: tree{Name: "<a>"}, Content: own, Meta: mcp.Meta{"k": "v"}}, nil
	})
	result := call(t, serve(t, quiet(), tool), `{}`)
	wantEqual(t, textOf(result), `own | {"name":"<a>","children":[]} | prose`)
	wantEqual(t, len(result.Content), 3)
	wantEqual(t, result.Meta["k"], any("v"))

	result = call(t, serve(t, core.Registrar[none]{OmitJSONText: true}, tool), `{}`)
	wantEqual(t, textOf(result), `own | prose`)
	wantEqual(t, result.StructuredContent.(object)["name"], any("<a>"))
}

func TestNoOutput(t *testing.T) {
	for _, tool := range []core.Entry[none]{returning[none](core.NoOutput{}), returning[any, any](nil)} {
		session := serve(t, quiet(), tool)
		wantEqual(t, list(t, session)[0].OutputSchema, nil)
		result := call(t, session, `{}`)
		wantEqual(t, result.StructuredContent, nil)
		wantEqual(t, encode(t, result.Content), `[]`)
	}
	wantEqual(t, textOf(call(t, serve(t, quiet(), returning[none, any](object{"a": 1})), `{}`)), `{"a":1}`)
}

func TestVerbatimSchemaAllowsNulls(t *testing.T) {
	type cell struct{ V *int }
	type out struct {
		Rows  [][]*int        `json:"raw"`
		Cells map[string]cell `json:"cells"`
	}
	tool := returning[none](out{Rows: [][]*int{{nil}, nil}, Cells: map[string]cell{"raw": {}, "other": {}}})
	tool.Verbatim = []string{"raw"}
	wantEqual(t, textOf(call(t, serve(t, quiet(), tool), `{}`)), `{"raw":[[null],null],"cells":{"raw":{"V":null}}}`)
}

func TestBrokenResultIsNeverASuccess(t *testing.T) {
	type link struct{ Next *link }
	cycle := &link{}
	cycle.Next = cycle
	type dated struct {
		Day   string `json:"day" format:"date"`
		Color color  `json:"color"`
	}
	supplied := returning[none](struct{ N *big.Int }{})
	supplied.OutputSchema = json.RawMessage(`{"type":"object","required":["N"]}`)
	badMeta := running(func(context.Context, none) (core.Result[none], error) {
		return core.Result[none]{Meta: mcp.Meta{"n": math.Inf(1)}}, nil
	})
	badContent := running(func(context.Context, none) (core.Result[none], error) {
		return core.Result[none]{Content: []mcp.Content{&mcp.TextContent{Meta: mcp.Meta{"n": math.Inf(1)}}}}, nil
	})
	const breaks, cannot = "the tool ran, but its result breaks its output schema:\n", "the tool ran, but its result cannot be encoded: "
	for want, tool := range map[string]core.Entry[none]{
		breaks + `- color: must be one of "red", "green"` + "\n- day: must be a date such as 2006-01-02": returning[none](dated{}),
		breaks + "- L[0]: must be an object, not null":                                                   returning[none](struct{ L []*tree }{[]*tree{nil}}),
		breaks + "- N: is required":                                                                      supplied,
		breaks + "- (root): must be an object":                                                           returning[none, any]([]int{1}),
		cannot + "json: unsupported value: NaN":                                                          returning[none](struct{ F float64 }{math.NaN()}),
		cannot + "json: unsupported value: encountered a cycle via *core_test.link":                      returning[none](cycle),
		cannot + "content: json: unsupported value: +Inf":                                                badContent,
		cannot + "_meta: json: unsupported value: +Inf":                                                  badMeta,
	} {
		wantFailure(t, call(t, serve(t, quiet(), tool), `{}`), want)
	}
}

func TestSuccessResult(t *testing.T) {
	result, err := core.SuccessResult(core.Result[tree]{Text: "prose"}, core.ResultOptions{})
	wantEqual(t, err, nil)
	wantEqual(t, textOf(result), `{"name":"","children":[]} | prose`)

	_, err = core.SuccessResult(core.Result[struct{ C color }]{}, core.ResultOptions{})
	if broken := new(core.OutputError); !errors.As(err, &broken) {
		t.Errorf("got %v, want an OutputError", err)
	}
}
