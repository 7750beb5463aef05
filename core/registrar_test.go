package core_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/netip"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
)

type plainTool = core.Tool[none, tree, none]

func edited(edit func(*plainTool)) *plainTool {
	tool := returning[none](tree{})
	edit(tool)
	return tool
}

func TestTitlesAndHints(t *testing.T) {
	for _, c := range []struct {
		prefix, name, title string
		hints               core.Hints
		wantTitle, want     string
	}{
		{"Notes", "_find--my_URL-", "", core.ReadOnly, "Notes: Find My URL", "true false false false"},
		{"", "add", "", core.Additive | core.OpenWorld, "Add", "false false false true"},
		{"Notes", "drop", "Own", core.Destructive | core.Idempotent, "Own", "false true true false"},
	} {
		tool := edited(func(tool *plainTool) { tool.Name, tool.Title, tool.Hints = c.name, c.title, c.hints })
		listed := list(t, serve(t, core.Registrar[none]{TitlePrefix: c.prefix}, tool))[0]
		hints := listed.Annotations
		wantEqual(t, listed.Title, c.wantTitle)
		wantEqual(t, hints.Title, c.wantTitle)
		wantEqual(t, fmt.Sprint(hints.ReadOnlyHint, *hints.DestructiveHint, hints.IdempotentHint, *hints.OpenWorldHint), c.want)
	}
}

func TestUIMeta(t *testing.T) {
	for want, meta := range map[string]mcp.Meta{
		`{"k":1,"ui":{"resourceUri":"a","x":"y"},"ui/resourceUri":"a"}`: {"k": 1, "ui": map[string]string{"resourceUri": "a", "x": "y"}},
		`{"ui":{"resourceUri":"b","x":"y"},"ui/resourceUri":"b"}`:       {"ui": object{"x": "y"}, "ui/resourceUri": "b"},
		`{"ui":{"resourceUri":"c"},"ui/resourceUri":"c"}`:               {"ui/resourceUri": "c"},
		`{"ui":{"resourceUri":"d"},"ui/resourceUri":"e"}`:               {"ui": object{"resourceUri": "d"}, "ui/resourceUri": "e"},
		`{"ui":{"x":"y"}}`: {"ui": object{"x": "y"}},
		`null`:             nil,
	} {
		before := encode(t, meta)
		listed := list(t, serve(t, quiet(), edited(func(tool *plainTool) { tool.Meta = meta })))[0]
		wantEqual(t, encode(t, listed.Meta), want)
		wantEqual(t, encode(t, meta), before)
	}
}

type undescribable struct{}

func (undescribable) JSONSchema() *jsonschema.Schema { panic("boom") }

func TestRegisterRefuses(t *testing.T) {
	input := func(properties string) *plainTool {
		return edited(func(tool *plainTool) { tool.InputSchema = json.RawMessage(`{"type":"object",` + properties + `}`) })
	}
	type hidden struct{ N int }
	for want, tool := range map[string]core.Entry[none]{
		`core: nil tool`:                   (*plainTool)(nil),
		`tool "a b": invalid name`:         edited(func(tool *plainTool) { tool.Name = "a b" }),
		`tool "tool": missing hints`:       edited(func(tool *plainTool) { tool.Hints = core.Idempotent }),
		`tool "tool": contradictory hints`: edited(func(tool *plainTool) { tool.Hints |= core.Destructive }),
		`tool "tool": missing Run`:         edited(func(tool *plainTool) { tool.Run = nil }),
		`tool "good": duplicate name`:      edited(func(tool *plainTool) { tool.Name = "good" }),
		`_meta.ui must be an object`:       edited(func(tool *plainTool) { tool.Meta = mcp.Meta{"ui": 1, "ui/resourceUri": "a"} }),
		`tool "tool": output schema: #/properties/children: admits null`: edited(func(tool *plainTool) {
			tool.OutputSchema = json.RawMessage(`{"type":"object","properties":{"children":{"type":["null","array"]}}}`)
		}),
		`input schema: the root must have type "object"`:  returning[string](none{}),
		`output schema: the root must have type "object"`: returning[none]([]int{}),
		`does not support func()`:                         returning[none](struct{ F func() }{}),
		`does not support io.Reader`:                      returning[struct{ R io.Reader }](none{}),
		`embedded pointer to an unexported struct`:        returning[struct{ *hidden }](none{}),
		`output schema: panic: boom`:                      returning[none](struct{ U undescribable }{}),
		`field A: the default "junk" is not valid`: returning[struct {
			A netip.Addr `default:"junk"`
		}](none{}),
		`property "a" is a bare true`:                     input(`"properties":{"a":true}`),
		`clients refuse the argument name "$top"`:         input(`"properties":{"$top":{"type":"integer"}}`),
		`#/properties/a: clients refuse an array without`: input(`"properties":{"a":{"type":"array"}}`),
		`#/properties/a: clients misread items: false`:    input(`"properties":{"a":{"type":"array","prefixItems":[{"type":"string"}],"items":false}}`),
		`clients refuse anyOf at the root`:                input(`"anyOf":[{"required":["a"]}]`),
		`x-mcp-header can only be applied to primitive`:   input(`"properties":{"a":{"type":"number","x-mcp-header":"A"}}`),
	} {
		server := newServer()
		wantError(t, quiet().Register(server, edited(func(tool *plainTool) { tool.Name = "good" }), tool), want)
		wantEqual(t, len(list(t, connect(t, server))), 0)
	}
	wantError(t, quiet().Register(newServer(), nil), "nil tool")
	wantError(t, quiet().Register(nil), "nil server")
	serve(t, quiet(), input(`"properties":{"a":{"type":"string","x-mcp-header":"A"}}`))
}

func TestDuplicatesAcrossCalls(t *testing.T) {
	server, first, second := newServer(), returning[none](tree{Name: "first"}), returning[none](tree{Name: "second"})
	wantEqual(t, quiet().Register(server, first), nil)
	wantError(t, quiet().Register(server, first), `tool "tool": duplicate name`)
	wantError(t, quiet().Register(server, second), `tool "tool": duplicate name`)
	core.Unregister(server, "tool")
	session := connect(t, server)
	wantEqual(t, len(list(t, session)), 0)
	wantEqual(t, quiet().Register(server, second), nil)
	wantEqual(t, textOf(call(t, session, `{}`)), `{"name":"second","children":[]}`)
}

func TestPropertiesAreAlwaysPresent(t *testing.T) {
	tool := returning[any](json.RawMessage(`{}`))
	for _, supplied := range []any{nil, object{"type": "object"}} {
		tool.InputSchema, tool.OutputSchema = supplied, supplied
		listed := list(t, serve(t, quiet(), tool))[0]
		wantEqual(t, encode(t, listed.InputSchema), `{"properties":{},"type":"object"}`)
		wantEqual(t, encode(t, listed.OutputSchema), `{"properties":{},"type":"object"}`)
	}
}

var describedCount atomic.Int32

type counted struct{}

func (counted) JSONSchema() *jsonschema.Schema {
	describedCount.Add(1)
	return &jsonschema.Schema{Type: "object"}
}

func TestSchemasCompileOnce(t *testing.T) {
	var servers sync.WaitGroup
	for range 20 {
		servers.Go(func() { wantEqual(t, quiet().Register(newServer(), returning[counted](none{})), nil) })
	}
	servers.Wait()
	wantEqual(t, describedCount.Load(), 1)
}

// Every registration has a new server, a new tool and a schema that no other has.
func TestMemoryStaysFlat(t *testing.T) {
	const batch = 2000
	heapAfter := func(first int) int64 {
		for i := range batch {
			tool := edited(func(tool *plainTool) { tool.InputSchema = object{"type": "object", "title": fmt.Sprint(first + i)} })
			wantEqual(t, quiet().Register(newServer(), tool), nil)
		}
		var stats runtime.MemStats
		for range 4 { // cleanups run between collections
			runtime.GC()
			runtime.Gosched()
		}
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	if before, after := heapAfter(0), heapAfter(batch); after-before > 200*batch {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
}

// inspect shows that C is inferred from a concrete tool.
func inspect[C any](tools ...core.Entry[C]) (core.Info, error) { return tools[0].Inspect() }

func TestInspect(t *testing.T) {
	type out struct {
		Raw   []*int `json:"raw"`
		Color color  `json:"color"`
	}
	tool := returning[tree](out{})
	tool.Verbatim, tool.InputSchema = []string{"raw"}, object{"type": "object"}
	info, err := inspect(tool, failing(nil))
	wantEqual(t, err, nil)
	wantEqual(t, fmt.Sprintln(info.Name, info.In, info.Out), fmt.Sprintln("tool", reflect.TypeFor[tree](), reflect.TypeFor[out]()))
	wantEqual(t, string(info.InputSchema), schemaOf[tree](t))
	wantEqual(t, string(info.OutputSchema), `{"type":"object","properties":{"raw":{"type":"array"},"color":{"type":"string","enum":["red","green"]}},"required":["raw","color"],"additionalProperties":false}`)
	sent, err := info.Encode(out{Raw: []*int{nil}})
	wantEqual(t, err, nil)
	wantEqual(t, string(sent), `{"raw":[null],"color":""}`)

	if info, err = inspect(failing(nil)); err != nil || info.Out != nil || info.OutputSchema != nil || info.Encode != nil {
		t.Errorf("without output: %+v, %v", info, err)
	}
}
