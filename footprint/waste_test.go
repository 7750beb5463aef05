package footprint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/footprint"
)

const (
	point    = `{"type":"object","properties":{"x":{"type":"number"}}}`
	tniop    = `{"properties":{"x":{"type":"number"}},"type":"object"}`
	usesP    = `"properties":{"at":{"$ref":"#/$defs/P"}}`
	usesBoth = `"properties":{"from":{"$ref":"#/$defs/P"},"to":{"$ref":"#/$defs/Q"}}`
)

var (
	essay = `"description":"` + strings.Repeat("Many words. ", 10) + `"`
	large = `{"properties":{"a":{` + essay + `},"b":` + point + `}}`
)

func input(name, members string) string {
	return `{"name":"` + name + `","inputSchema":{` + members + `}}`
}

// described returns a tool whose schema has fields with these names and descriptions.
func described(part string, pairs ...string) string {
	var fields []string
	for pair := range slices.Chunk(pairs, 2) {
		fields = append(fields, fmt.Sprintf(`%q:{"description":%q}`, pair[0], pair[1]))
	}
	return `{"name":"t","` + part + `Schema":{"properties":{` + strings.Join(fields, ",") + `}}}`
}

func TestWaste(t *testing.T) {
	tests := map[string]struct{ tools, want []string }{
		"an unused definition in two tools": {
			[]string{input("a", `"$defs":{"P":`+point+`}`), input("b", `"definitions":{"P":`+tniop+`}`)},
			[]string{"unused-definition P, 116 at 58: a input $defs.P; b input definitions.P"},
		},
		"definitions that only use each other": {
			[]string{input("a", `"$defs":{"P":{"$ref":"#/$defs/Q"},"Q":{"items":{"$ref":"#/$defs/P"},"$defs":{"R":true}}}`)},
			[]string{"unused-definition Q, 53 at 53: a input $defs.Q", "unused-definition P, 24 at 24: a input $defs.P"},
		},
		"used through a chain and a cycle": {
			tools: []string{input("a", usesP+`,"$defs":{"P":{"$ref":"#/$defs/Q"},"Q":{"items":{"$ref":"#/$defs/P"}}}`)},
		},
		"used in part":      {tools: []string{input("a", `"items":{"$ref":"#/$defs/P/properties/x"},"$defs":{"P":`+point+`}`)}},
		"used by an anchor": {tools: []string{input("a", `"items":{"$ref":"#p"},"$defs":{"P":{"$anchor":"p"}}`)}},
		"used in dynamic scope": {tools: []string{input("a", `"$ref":"list","$defs":{"P":{"$dynamicAnchor":"T"},`+
			`"L":{"$id":"list","items":{"$dynamicRef":"#T"},"$defs":{"T":{"$dynamicAnchor":"T"}}}}`)}},
		"a property named definitions": {tools: []string{input("a", `"properties":{"definitions":{"items":{}}}`)}},

		"one definition under two names": {
			[]string{input("a", usesBoth+`,"$defs":{"P":`+point+`,"Q":`+tniop+`}`)},
			[]string{"duplicate-definition P, 58 at 58: a input $defs.P; a input $defs.Q"},
		},
		"two names for a plain string": {tools: []string{input("a", usesBoth+`,"$defs":{"P":{"type":"string"},"Q":{"type":"string"}}`)}},
		"two definitions that differ": {
			tools: []string{input("a", usesBoth+`,"$defs":{"P":`+point+`,"Q":`+strings.Replace(point, "x", "y", 1)+`}`)},
		},
		"a definition that two tools use": {
			[]string{input("a", usesP+`,"$defs":{"P":`+point+`}`), input("b", usesP+`,"$defs":{"P":`+tniop+`}`)},
			[]string{"repeated-definition P, 58 at 58: a input $defs.P; b input $defs.P"},
		},

		"a repeated subschema, and not what is in it": {
			[]string{input("a", `"properties":{"p":`+large+`}`), input("b", `"items":`+large), input("c", `"not":`+large)},
			[]string{"repeated-schema p, 436 at 218: a input p; b input []; c input"},
		},
		"a repeat within one tool": {tools: []string{input("a", `"properties":{"p":`+large+`,"q":`+large+`}`)}},
		"a small repeat":           {tools: []string{input("a", `"items":`+point), input("b", `"items":`+point)}},
		"a repeated description": {
			[]string{`{"name":"a",` + essay + `}`, input("b", `"properties":{"p":{`+essay+`}}`)},
			[]string{"repeated-description description, 136 at 136: a description; b input p"},
		},
		"a short repeated description": {tools: []string{`{"description":"Lists."}`, `{"description":"Lists."}`}},

		"restated names": {
			[]string{described("output", "taskID", "The ID of the task.", "due_date", "Due date", "a", "The first.", "b", "The last.")},
			[]string{"restated-name taskID, 35 at 35: t output taskID", "restated-name due_date, 24 at 24: t output due_date"},
		},
		"three restated names among many": {
			[]string{described("output", "x", "X", "y", "Y", "z", "Z", "b", "No", "c", "No", "d", "No", "e", "No")},
			[]string{"restated-name x, 17 at 17: t output x", "restated-name y, 17 at 17: t output y", "restated-name z, 17 at 17: t output z"},
		},
		"one restated name among many": {tools: []string{described("output", "id", "The ID.", "b", "In days.", "c", "In UTC.")}},
		"a word more":                  {tools: []string{described("output", "id", "The ID of the task.")}},
		"a sign more":                  {tools: []string{described("output", "progress", "Progress (%)")}},
		"a restated input":             {tools: []string{described("input", "id", "The ID.")}},

		"what is not a tool": {tools: []string{`null`, `{"inputSchema":[1],"description":7}`, `{`}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			counted := false
			counter := footprint.CounterFunc(func(text string) int { counted = true; return len(text) })
			var got []string
			for _, w := range footprint.Waste(server(tt.tools...), counter) {
				var places []string
				for _, p := range w.Places {
					places = append(places, p.Tool+" "+p.Where())
				}
				got = append(got, fmt.Sprintf("%s %s, %d at %d: %s", w.Kind, w.Name, w.Tokens, w.Each, strings.Join(places, "; ")))
			}
			if diff := cmp.Diff(tt.want, got); diff != "" {
				t.Error(diff)
			}
			if counted && got == nil {
				t.Error("the counter ran, with nothing to count")
			}
		})
	}
}

func TestWastePointsIntoTheTool(t *testing.T) {
	got := footprint.Waste(server(input("a", `"$defs":{"x/y":true}`)), byteCounter)[0].Places
	want := []contract.Place{{Tool: "a", In: contract.InInput, Path: "$defs.x/y", Pointer: "/inputSchema/$defs/x~1y"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzWaste(f *testing.F) {
	f.Add(input("a", usesBoth+`,"$defs":{"P":`+point+`,"Q":`+tniop+`,"R":{"$ref":"#"}}`))
	f.Add(described("output", "id", "ID"))
	f.Add(input("a", `"items":`+large))
	f.Fuzz(func(t *testing.T, tool string) {
		for _, w := range footprint.Waste(server(tool, tool), byteCounter) {
			if w.Each <= 0 || w.Tokens < w.Each || w.Tokens > w.Each*len(w.Places) {
				t.Errorf("the costs do not fit the copies: %+v", w)
			}
		}
	})
}
