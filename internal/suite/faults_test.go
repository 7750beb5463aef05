package suite

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

func toolsOf(list ...*jsonv.Value) []contract.Tool {
	var tools []contract.Tool
	for _, tool := range list {
		tools = append(tools, contract.Tool{Name: tool.Get("name").Text(), Raw: tool.Raw()})
	}
	return tools
}

// verdict runs every check on one case of faults.json, or on its twin if the
// prefix is "fixed_", and returns the gravest outcome with the rules behind it.
func verdict(t *testing.T, c *jsonv.Value, prefix string, clients ...string) (string, []string) {
	s := &contract.Snapshot{Protocol: "2025-11-25", Name: c.Get("server_name").Text(), Tools: toolsOf(c.Get(prefix + "tool"))}
	var relisted []contract.Tool
	if listings := c.Get(prefix + "listings").Items(); listings != nil {
		s.Tools, relisted = toolsOf(listings[0].Items()...), toolsOf(listings[1].Items()...)
	}
	call := contract.Call{Method: contract.CallTool, Name: s.Tools[0].Name}
	if call.Result = c.Get(prefix + "result").Raw(); c.Get(prefix+"arguments") != nil {
		call.Arguments, call.Result = c.Get("arguments").Raw(), []byte(`{"content":[]}`)
	}
	if call.Sent = call.Arguments; call.Result != nil {
		call.WantError = call.Failed()
		s.Calls = []contract.Call{call}
	}
	var job Job
	if job.Clients = clients; c.Get("token_budget") != nil {
		job.Budget = int(c.Get("token_budget").Rat().Num().Int64())
	}
	job.Mode = Lint
	o := newOutcome(t.Context(), job, func(o *Outcome) (*contract.Snapshot, error) {
		o.seen.Relisted = relisted
		return s, nil
	})
	if o.Failure != "" {
		t.Fatal(o.Failure)
	}
	gravest, rules := "nothing", []string{}
	for _, f := range o.Findings {
		if rules = append(rules, f.Rule.ID); gravest != string(contract.Error) {
			gravest = string(f.Severity)
		}
	}
	if previous := c.Get("previous_tool"); previous != nil {
		for _, change := range grade.Diff(&contract.Snapshot{Tools: toolsOf(previous)}, s) {
			if change.Grade == grade.Breaking {
				return string(change.Grade), []string{change.Rule}
			}
		}
	}
	return gravest, rules
}

func TestFaultsThroughTheWholeSuite(t *testing.T) {
	data, err := os.ReadFile("../check/compat/testdata/faults.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range jsonv.Of(data).Items() {
		t.Run(c.Get("id").Text(), func(t *testing.T) {
			want := c.Get("expect").Text()
			var clients []string
			switch {
			case want == "seen only in the golden diff":
				want = "nothing"
			case strings.HasSuffix(want, "error under openai-strict"):
				if got, rules := verdict(t, c, ""); got != "nothing" {
					t.Errorf("by default: got %s %v", got, rules)
				}
				want, clients = "error", []string{"openai-strict"}
			}
			if got, rules := verdict(t, c, "", clients...); got != want {
				t.Errorf("got %s %v, want %s", got, rules, want)
			}
			if got, rules := verdict(t, c, "fixed_", clients...); got != "nothing" {
				t.Errorf("the fixed twin: got %s %v", got, rules)
			}
		})
	}
}

func TestOnlyTheBrokenCaptureHasInvalidOrIncompatibleSchemas(t *testing.T) {
	for _, name := range corpus.Files(t) {
		s, err := capture.ParseSaved(corpus.Read(t, name))
		if err != nil {
			t.Fatal(err)
		}
		o := RunOn(s, nil, Job{})
		broken := slices.ContainsFunc(o.Findings, func(f contract.Finding) bool {
			return f.Severity == contract.Error && (f.Rule.Check == contract.CheckCompatibility || f.Rule.Check == contract.CheckEquivalence)
		})
		if o.Failure != "" || broken != strings.Contains(name, "+zod4") {
			t.Errorf("%s: broken = %t; %s", name, broken, o.Failure)
		}
	}
}
