package suite

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
)

func TestChecksAreWellFormed(t *testing.T) {
	kebab, seen := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)+$`), map[string]bool{}
	foreign := regexp.MustCompile(`\bGo\b|go-sdk|mcp-go|\b(core|mcp|mcptest)\.[A-Z]|omitempty|zod|pydantic`)
	onlyInGo := map[string]bool{"output-encoding": true, "output-bytes": true, "input-bytes": true, "type-drift": true}
	for _, c := range Checks() {
		for _, rule := range c.Rules {
			if !kebab.MatchString(rule.ID) || seen[rule.ID] || rule.Check != c.Name || rule.Severity == "" {
				t.Errorf("%q has a bad or repeated ID, check or severity", rule.ID)
			}
			if !strings.HasSuffix(rule.Reason, ".") || !strings.HasSuffix(rule.Fix, ".") {
				t.Errorf("%s needs a reason and a fix, as sentences", rule.ID)
			}
			if word := foreign.FindString(rule.Fix); word != "" && !onlyInGo[rule.ID] {
				t.Errorf("the fix of %s says %q to servers in every language; move that to BySDK", rule.ID, word)
			}
			seen[rule.ID] = true
			for _, id := range c.Covers[rule] {
				if _, err := FindRule(id); err != nil {
					t.Errorf("%s covers a rule that is not there: %v", rule.ID, err)
				}
			}
		}
	}
}

func TestOneCauseGivesOneFinding(t *testing.T) {
	vague := &contract.Rule{ID: "vague", Severity: contract.Warning}
	sharp := &contract.Rule{ID: "sharp", Severity: contract.Warning}
	here, there := contract.Place{Tool: "t", Path: "a"}, contract.Place{Tool: "t", Path: "b"}
	for want, rules := range map[string]map[string]contract.Severity{
		"sharp a, vague b":          nil,
		"vague a, vague b":          {"sharp": contract.Off},
		"sharp a, vague a, vague b": {"vague": contract.Error}, // a warning hides no error
	} {
		o := Outcome{plan: &plan{}, checks: []check.Check{{Covers: map[*contract.Rule][]string{sharp: {"vague"}}}}}
		o.plan.Rules = rules
		var got []string
		for _, f := range o.applySeverities([]contract.Finding{sharp.At(here, ""), vague.At(here, ""), vague.At(there, "")}) {
			got = append(got, f.Rule.ID+" "+f.Path)
		}
		if got := strings.Join(got, ", "); got != want {
			t.Errorf("%v: got %s, want %s", rules, got, want)
		}
	}
}
