package annotations

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
)

func findings(tool string, severities map[string]contract.Severity) string {
	var got []string
	for _, f := range New(Options{Severities: severities}).On(&contract.Snapshot{Tools: []contract.Tool{{Name: "x", Raw: []byte(tool)}}}) {
		got = append(got, f.Rule.ID+" "+f.Path)
	}
	return strings.Join(got, ", ")
}

func TestTheUsersSeveritiesDecideWhatIsSaid(t *testing.T) {
	const writes = `{"title":"X","annotations":{"readOnlyHint":false,"destructiveHint":true}}`
	for _, c := range []struct {
		tool, rule string
		severity   contract.Severity
		want       string
	}{
		{`{}`, "hint-unstated", contract.Warning, "hint-missing readOnlyHint"},
		{`{}`, "title-missing", contract.Error, "hint-missing readOnlyHint, title-missing title"},
		{`{}`, "hint-missing", contract.Off, "title-missing title"},
		{writes, "title-missing", contract.Warning, ""},
		{writes, "hint-unstated", contract.Warning, "hint-unstated idempotentHint, hint-unstated openWorldHint"},
	} {
		if got := findings(c.tool, map[string]contract.Severity{c.rule: c.severity}); got != c.want {
			t.Errorf("%s with %s=%s: got %q, want %q", c.tool, c.rule, c.severity, got, c.want)
		}
	}
}
