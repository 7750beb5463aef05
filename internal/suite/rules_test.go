package suite

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/report"
)

func TestRulesAreWellFormed(t *testing.T) {
	kebab, seen := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)+$`), map[string]bool{}
	for _, rule := range Rules() {
		if !kebab.MatchString(rule.ID) || seen[rule.ID] || !slices.Contains(Checks(), rule.Check) || rule.Severity == "" {
			t.Errorf("%q has a bad or repeated ID, check or severity", rule.ID)
		}
		if !strings.HasSuffix(rule.Reason, ".") || !strings.HasSuffix(rule.Fix, ".") {
			t.Errorf("%s needs a reason and a fix, as sentences", rule.ID)
		}
		seen[rule.ID] = true
		for _, id := range rule.Covers {
			if _, err := FindRule(id); err != nil {
				t.Errorf("%s covers a rule that is not there: %v", rule.ID, err)
			}
		}
	}
}

func TestRulesPageIsCurrent(t *testing.T) {
	var want bytes.Buffer
	if err := report.WriteRules(&want, Rules(), report.Options{Format: report.Markdown}); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../docs/rules.md"); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("docs/rules.md is stale (%v); run: go run ./cmd/mcpsnap rules -format markdown > docs/rules.md", err)
	}
}

func TestOneCauseGivesOneFinding(t *testing.T) {
	vague := &contract.Rule{ID: "vague", Severity: contract.Warning}
	sharp := &contract.Rule{ID: "sharp", Severity: contract.Warning, Covers: []string{"vague"}}
	here, there := contract.Place{Tool: "t", Path: "a"}, contract.Place{Tool: "t", Path: "b"}
	for want, rules := range map[string]map[string]contract.Severity{
		"sharp a, vague b":          nil,
		"vague a, vague b":          {"sharp": contract.Off},
		"sharp a, vague a, vague b": {"vague": contract.Error}, // a warning hides no error
	} {
		var p plan
		p.Rules = rules
		var got []string
		for _, f := range p.weigh([]contract.Finding{sharp.At(here, ""), vague.At(here, ""), vague.At(there, "")}) {
			got = append(got, f.Rule.ID+" "+f.Path)
		}
		if got := strings.Join(got, ", "); got != want {
			t.Errorf("%v: got %s, want %s", rules, got, want)
		}
	}
}
