package annotations

import (
	"fmt"
	"slices"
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

func TestAReadOnlyToolThatOffersToWrite(t *testing.T) {
	for _, c := range []struct {
		name, properties string
		want             bool
	}{
		{"notes", `"action":{"enum":["list","delete"]}`, true},
		{"get_note", `"mode":{"enum":["read","createDraft"]}`, true},
		{"request", `"method":{"anyOf":[{"$ref":"#/$defs/method"},{"type":"null"}]}`, true},
		{"notes", `"op":{"oneOf":[{"const":"get"},{"const":"update"}]}`, true},
		{"notes", `"action":{"enum":["list","get"]}`, false},
		{"notes", `"state":{"enum":["list","delete"]}`, false},
		{"list_changes", `"action":{"enum":["create","delete"]}`, false},
		{"audit", `"action":{"enum":["read","delete"]}`, false},
		{"traffic", `"method":{"description":"Filter by method","enum":["GET","POST"]}`, false},
		{"calculate", `"operation":{"enum":["add","subtract","append","remove"]}`, false},
	} {
		for _, readOnly := range []bool{true, false} {
			raw := fmt.Appendf(nil, `{"annotations":{"readOnlyHint":%t},"inputSchema":{"properties":{%s},"$defs":{"method":{"enum":["GET","POST"]}}}}`, readOnly, c.properties)
			found := New(Options{}).On(&contract.Snapshot{Tools: []contract.Tool{{Name: c.name, Raw: raw}}})
			if got := slices.ContainsFunc(found, func(f contract.Finding) bool { return f.Rule == enumContradictsHints }); got != (c.want && readOnly) {
				t.Errorf("%s, read-only %t, with %s: reported = %t", c.name, readOnly, c.properties, got)
			}
		}
	}
}
