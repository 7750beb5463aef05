package footprint_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/footprint"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// byteCounter makes costs easy to work out.
var byteCounter = footprint.CounterFunc(func(text string) int { return len(text) })

func server(tools ...string) *contract.Snapshot {
	s := &contract.Snapshot{}
	for _, raw := range tools {
		s.Tools = append(s.Tools, contract.Tool{Name: jsonv.Of([]byte(raw)).Get("name").Text(), Raw: []byte(raw)})
	}
	return s
}

func TestMeasure(t *testing.T) {
	const compact = `{"name":"a","description":"<b>","inputSchema":{"description":"x"},"outputSchema":true}`
	s := server(strings.NewReplacer("<", `\u003c`, ":", ": ").Replace(compact), `null`)
	s.Instructions = "Be brief."
	list := len("[" + compact + ",null]")
	want := footprint.Measurement{
		Tools: list, Instructions: 9, Total: list + 9,
		PerTool: []footprint.ToolCost{
			{Name: "a", Total: len(compact), Description: 5, Input: 19, Output: 4},
			{Total: 4},
		},
	}
	if diff := cmp.Diff(want, footprint.Measure(s, byteCounter)); diff != "" {
		t.Error(diff)
	}
}

func TestMeasurementAsJSON(t *testing.T) {
	for want, s := range map[string]*contract.Snapshot{
		`{"tools":2,"instructions":0,"total":2,"perTool":[]}`: server(),
		`{"tools":14,"instructions":0,"total":14,"perTool":[` +
			`{"name":"a","total":12,"description":0,"input":0,"output":0}]}`: server(`{"name":"a"}`),
	} {
		if got, _ := json.Marshal(footprint.Measure(s, byteCounter)); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLines(t *testing.T) {
	s := server(`{"name": "a"}`, `{"name":"bb"}`, `{"name":"a"}`)
	s.Instructions = "Be brief."
	want := contract.Tokens{Encoding: "custom", Tools: map[string]int{"a": 24, "bb": 13}, Instructions: 9}
	if diff := cmp.Diff(want, footprint.Lines(s, byteCounter)); diff != "" {
		t.Error(diff)
	}
}

func TestEncodingNames(t *testing.T) {
	for name, want := range map[string]string{"": "o200k_base", "o200k_base": "o200k_base", "cl100k_base": "cl100k_base"} {
		c, err := footprint.Encoding(name)
		if got := footprint.Lines(server(), c).Encoding; err != nil || got != want {
			t.Errorf("Encoding(%q) is %s, %v; want %s", name, got, err, want)
		}
	}
	if got := footprint.Lines(server(), nil).Encoding; got != "o200k_base" {
		t.Errorf("a nil counter is %s, want o200k_base", got)
	}
	const want = `unknown encoding "gpt-5": use o200k_base or cl100k_base`
	if _, err := footprint.Encoding("gpt-5"); err == nil || err.Error() != want {
		t.Errorf("error = %v, want %s", err, want)
	}
}
