package annotations

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
)

var unexpected = &contract.Rule{
	ID: "annotations-unexpected", Check: contract.CheckAnnotations, Severity: contract.Error, Final: true,
	Reason: "The table of expected annotations is the reviewed record of what each tool may do.",
	Fix:    "Correct the tool, or change the table if the tool is right.",
}

// Expected is one row of a table of annotations. What it leaves out is false,
// or empty, and so is OpenWorld, although the spec's default for that is true.
type Expected struct {
	// Title is the one that clients show: the tool's own, or else that in its annotations.
	Title       string `json:"title,omitempty"`
	ReadOnly    bool   `json:"readOnlyHint,omitempty"`
	Destructive bool   `json:"destructiveHint,omitempty"`
	Idempotent  bool   `json:"idempotentHint,omitempty"`
	OpenWorld   bool   `json:"openWorldHint,omitempty"`
}

func checkTable(tools []tool, table map[string]Expected) []contract.Finding {
	var findings []contract.Finding
	unseen := maps.Clone(table)
	for _, t := range tools {
		delete(unseen, t.name)
		if want, ok := table[t.name]; ok {
			findings = append(findings, t.compare(want)...)
		} else {
			findings = append(findings, unexpected.At(contract.Place{Tool: t.name}, "the tool is not in the table of expected annotations"))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unseen)) {
		findings = append(findings, unexpected.At(contract.Place{Tool: name}, "the table of expected annotations has this tool, but the server does not"))
	}
	return findings
}

func (t tool) compare(want Expected) []contract.Finding {
	var findings []contract.Finding
	if t.title != want.Title {
		findings = append(findings, unexpected.At(t.at("title"), fmt.Sprintf("the title is %q, but the table expects %q", t.title, want.Title)))
	}
	wanted := [...]bool{want.ReadOnly, want.Destructive, want.Idempotent, want.OpenWorld}
	for i, h := range contract.Hints() {
		got, how := t.is(h), ""
		switch {
		case t.states(h):
		case h == contract.DestructiveHint && t.is(contract.ReadOnlyHint):
			got = false
		default:
			how = " by default"
		}
		if got != wanted[i] {
			message := fmt.Sprintf("%s is %t%s, but the table expects %t", h.Key, got, how, wanted[i])
			findings = append(findings, unexpected.At(t.at(h.Key), message))
		}
	}
	return findings
}
