package footprint_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/footprint"
)

func TestCheck(t *testing.T) {
	type snapshot = contract.Snapshot
	type options = footprint.Options
	tools := server(`{"name":"a"}`, `{"name":"longer"}`).Tools // 12 and 17 bytes, 32 as a list
	counted := func(encoding string, instructions int, tools map[string]int) *snapshot {
		return &snapshot{Tokens: &contract.Tokens{Encoding: encoding, Tools: tools, Instructions: instructions}}
	}
	smaller := counted("custom", 0, map[string]int{"a": 10, "gone": 4})

	tests := map[string]struct {
		server snapshot
		opts   options
		want   []string
	}{
		"nothing to go by": {server: snapshot{Tools: tools}},
		"at the budget":    {server: snapshot{Tools: tools, Instructions: "Hi."}, opts: options{Budget: 35}},
		"over the budget, even in an update": {
			snapshot{Tools: tools, Instructions: "Hi."}, options{Budget: 34, Updating: true},
			[]string{`budget-exceeded: tools and instructions cost 35 tokens, 1 over the budget of 34; ` +
				`costliest: "longer" (17), "a" (12), the instructions (3)`},
		},
		"over the budget with many tools": {
			snapshot{Tools: slices.Repeat(server(`{"name":"\n"}`).Tools, 7)}, options{Budget: 9},
			[]string{`budget-exceeded: tools and instructions cost 99 tokens, 90 over the budget of 9; ` +
				`costliest: "\n" (13), "\n" (13), "\n" (13), "\n" (13), "\n" (13), and 2 more`},
		},
		"growth": {
			snapshot{Tools: tools, Instructions: "Hi."}, options{Recorded: smaller},
			[]string{`tokens-grew: tools and instructions cost more tokens than the goldens record (+18); ` +
				`grown: the new "longer" (+17), the instructions (+3), "a" (+2)`},
		},
		"growth within a budget": {server: snapshot{Tools: tools}, opts: options{Recorded: smaller, Budget: 99}},
		"growth in an update":    {server: snapshot{Tools: tools}, opts: options{Recorded: smaller, Updating: true}},
		"another encoding":       {server: snapshot{Tools: tools}, opts: options{Recorded: counted("o200k_base", 1, nil)}},
		"growth paid for by a cut": {
			server: snapshot{Tools: tools},
			opts:   options{Recorded: counted("custom", 0, map[string]int{"a": 1, "longer": 28})},
		},
		"a saved list cannot grow into the instructions": {
			snapshot{Tools: tools, Origin: contract.ToolList},
			options{Recorded: counted("custom", 50, map[string]int{"a": 11, "longer": 17})},
			[]string{`tokens-grew: tools and instructions cost more tokens than the goldens record (+1); grown: "a" (+1)`},
		},
		"tools declared, none listed": {
			server: snapshot{Capabilities: []byte(`{"tools":{}}`)},
			want:   []string{"no-tools: the server declares the tools capability and lists no tools"},
		},
		"tools recorded, none listed": {
			opts: options{Recorded: &snapshot{Tools: tools}},
			want: []string{"no-tools: the server lists no tools, and the goldens have 2"},
		},
		"a server of prompts": {server: snapshot{Capabilities: []byte(`{"prompts":{},"tools":null}`)}},
		"nothing declared": {
			server: snapshot{Capabilities: []byte(`{"logging":{}}`)},
			want:   []string{"no-tools: the server declares no tools, prompts or resources in its capabilities, so clients ask for none"},
		},
		"an empty saved list": {server: snapshot{Origin: contract.ToolList}, want: []string{"no-tools: the list has no tools"}},
		"instructions lost": {
			snapshot{Tools: tools, Instructions: " \n"}, options{Recorded: &snapshot{Instructions: "Hi."}},
			[]string{"instructions-lost: the server sends no instructions, and the goldens have some"},
		},
		"instructions changed": {server: snapshot{Tools: tools, Instructions: "Yo."}, opts: options{Recorded: &snapshot{Instructions: "Hi."}}},
		"a saved list has no instructions to lose": {
			server: snapshot{Tools: tools, Origin: contract.ToolList}, opts: options{Recorded: &snapshot{Instructions: "Hi."}},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			tt.opts.Lines = footprint.Lines(&tt.server, byteCounter)
			var got []string
			for _, f := range footprint.Check(&tt.server, footprint.Measure(&tt.server, byteCounter), tt.opts) {
				got = append(got, f.Rule.ID+": "+f.Message)
				if !slices.Contains(footprint.Rules(), f.Rule) {
					t.Errorf("Rules lacks %s", f.Rule.ID)
				}
				if want := f.Rule.ID == "budget-exceeded" || f.Rule.ID == "tokens-grew"; f.Rule.Final != want {
					t.Errorf("%s: Final = %t, want %t", f.Rule.ID, f.Rule.Final, want)
				}
			}
			if diff := cmp.Diff(tt.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
