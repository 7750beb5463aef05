package report

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/suite"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

const notesDir = "testdata/mcpsnap/notes"

var (
	nullable = &contract.Rule{
		ID: "output-nullable", Check: contract.CheckNullability, Severity: contract.Error,
		Reason: "Clients must then handle null; a server that strips nulls fails its own schema.",
		Fix:    "leave the field out when empty.",
	}
	untitled = &contract.Rule{
		ID: "title-missing", Check: contract.CheckAnnotations, Severity: contract.Warning,
		Reason: "Clients show the bare name.", Fix: "give the tool a title.",
	}
	mismatch = &contract.Rule{
		ID: "golden-mismatch", Check: contract.CheckSnapshot, Severity: contract.Error, Final: true,
		Reason: "The server no longer matches its goldens.", Fix: "if that is intended, run mcpsnap -update.",
	}
	itemless = &contract.Rule{
		ID: "array-without-items", Check: contract.CheckCompatibility, Severity: contract.Error,
		Reason: "Some clients refuse an array that does not say what it holds.", Fix: `add "items": {}.`,
		Evidence: []contract.Evidence{
			{Client: "alpha", Effect: "drops the tool", Severity: contract.Error, Source: "https://example.com/alpha_tools, section 2", Date: "2026-03"},
			{Client: "beta", Effect: "guesses strings", Severity: contract.Warning, Source: "beta 1.2.0", Date: "2026-05-02"},
		},
	}
)

func at(tool string, in contract.Part, path string, line int) contract.Place {
	return contract.Place{Tool: tool, In: in, Path: path, File: notesDir + "/tools/" + tool + ".json", Line: line}
}

func healthyRun() suite.Result {
	return suite.Result{Name: "notes", Dir: notesDir, Checks: []contract.Check{contract.CheckSnapshot, contract.CheckCalls}, Tools: 5, Tokens: 1204}
}

func faultyRun() suite.Result {
	r := healthyRun()
	r.Tools, r.Budget, r.Accepted, r.Uncalled = 14, 2000, 3, []string{"add-notes"}
	r.Changes = []grade.Change{limitChange("find-notes", `{"searchText": "", "limit": 51}`)}
	for i := range 12 {
		r.Findings = append(r.Findings, untitled.At(at(fmt.Sprint("tool-", string(rune('a'+i))), "", "", 1), "has no title"))
	}
	stale := mismatch.At(at("find-notes", "", "", 14), "tools/find-notes.json differs")
	stale.Detail = "@@ -14 +14 @@\n-  \"maximum\": 100\n+  \"maximum\": 50\n"
	typed := nullable.At(at("add-notes", contract.InOutput, "ids", 20), "output ids admits null")
	typed.Fix = "core.SchemaFor[AddOut]() gives a schema without null."
	lowered := nullable.At(at("get-note", contract.InOutput, "due", 9), "output due admits null")
	lowered.Severity = contract.Warning
	r.Findings = append(r.Findings, stale,
		nullable.At(at("find-notes", contract.InOutput, "notes[].due", 31), "output notes[].due admits null"),
		typed, lowered,
		nullable.At(at("list-notes", contract.InOutput, "notes[].due", 27), "output notes[].due admits null"),
		nullable.At(at("list-notes", contract.InOutput, "tags", 40), "output tags admits null"))
	return r
}

// mixedRuns are an update, a healthy lint and a server that would not start.
func mixedRuns() []suite.Result {
	updated := healthyRun()
	updated.Written = &store.Written{Added: []string{"tools/pin-note.json"}, Changed: []string{"tokens.tsv", "tools/find-notes.json"}}
	return []suite.Result{
		updated,
		{Name: "saved.json", Checks: []contract.Check{contract.CheckCompatibility}, Tools: 1, Tokens: 80},
		{Name: "billing", Dir: "testdata/mcpsnap/billing", Failure: "the server exited with status 1\nIts last output:\n  BILLING_KEY is not set"},
	}
}

func limitChange(tool, witness string) grade.Change {
	return grade.Change{
		Rule: "input-narrowed", Grade: grade.Breaking, Place: at(tool, contract.InInput, "limit", 14),
		Message: "input limit has a maximum of 50, down from 100", Witness: json.RawMessage(witness),
	}
}

func reworded(tool, before, after string) grade.Change {
	return grade.Change{
		Rule: "description-changed", Grade: grade.Review, Place: at(tool, contract.InDescription, "", 3),
		Message: "description changed", OldText: before, NewText: after,
	}
}

func releaseDiff() review.Diff {
	const story = "Finds notes whose text contains the search term. Results come newest first, and archived notes are left out " +
		"unless the caller asks for them by name. At most 100 notes are returned."
	return review.Diff{
		Name: notesDir, Dir: notesDir,
		Old: contract.Tokens{Encoding: "o200k_base", Instructions: 40, Tools: map[string]int{"find-notes": 1210, "get-note": 90, "purge": 75}},
		New: contract.Tokens{Encoding: "o200k_base", Instructions: 44, Tools: map[string]int{"find-notes": 1222, "get-note": 90, "pin-note": 130}},
		Changes: []grade.Change{
			{Rule: "tool-added", Grade: grade.Safe, Place: at("pin-note", "", "", 1), Message: "is new"},
			{Rule: "capability-added", Grade: grade.Safe, Place: contract.Place{In: contract.InCapabilities, Path: "prompts"}, Message: "capability prompts is new"},
			reworded("find-notes", story, strings.NewReplacer("text contains", "title or text holds", "100", "50").Replace(story)),
			reworded("get-note", "Gets one note.", "Gets one note. Needs the notes:read scope."),
			reworded("list-tags", "Lists the tags.", "Lists the tags. Needs the notes:read scope."),
			limitChange("find-notes", `{"searchText": "", "limit": 51}`),
			limitChange("list-notes", `{"limit": 51}`),
			{Rule: "tool-removed", Grade: grade.Breaking, Place: contract.Place{Tool: "purge"}, Message: "was removed", Acknowledged: "Nobody has called it since March."},
			{
				Rule: "output-widened", Grade: grade.Breaking, Place: at("get-note", contract.InOutput, "id", 22),
				Message: "output id may exceed 9007199254740992", Witness: json.RawMessage(`{"id":9007199254740993}`),
			},
		},
	}
}

func costs() (tokens.Measurement, []tokens.Wasted) {
	var places []contract.Place
	for _, tool := range []string{"find-notes", "get-note", "add-notes", "pin-note"} {
		places = append(places, contract.Place{Tool: tool, In: contract.InOutput})
	}
	return tokens.Measurement{Tools: 1750, Instructions: 44, Total: 1794, PerTool: []tokens.ToolCost{
			{Name: "get-note", Total: 90, Description: 6, Input: 24, Output: 40},
			{Name: "find-notes", Total: 1222, Description: 48, Input: 140, Output: 1010},
			{Name: "add-notes", Total: 436, Description: 12, Input: 400},
		}}, []tokens.Wasted{
			{Kind: tokens.RepeatedDefinition, Name: "Note", Places: places, Each: 38, Tokens: 114},
			{Kind: tokens.UnusedDefinition, Name: "Legacy", Places: places[:1], Each: 21, Tokens: 21},
		}
}

// runOf and diffOf put text into every field that a server or a user can fill.
func runOf(text string) suite.Result {
	place := contract.Place{Tool: text, Label: text, In: contract.InInput, Path: text, File: text, Line: 1}
	finding := contract.Finding{Rule: nullable, Severity: contract.Error, Place: place, Message: "input " + text, Detail: text, Reason: text, Fix: text}
	other := finding
	other.Place, other.Message = contract.Place{}, text+text
	return suite.Result{
		Name: text, Dir: text, Failure: text, Findings: []contract.Finding{finding, other}, Changes: diffOf(text).Changes,
		Uncalled: []string{text}, Written: &store.Written{Added: []string{text}},
	}
}

func diffOf(text string) review.Diff {
	witness, _ := json.Marshal(text)
	change := grade.Change{
		Rule: "input-narrowed", Grade: grade.Breaking, Place: contract.Place{Tool: text, Path: text, File: text, Line: 1},
		Message: text, Witness: witness, OldText: text + " stays", NewText: "new " + text + text,
		Texts: []grade.Text{{Text: text}, {Path: text, Text: text}},
	}
	acknowledged := change
	acknowledged.Tool, acknowledged.Acknowledged = "", text
	return review.Diff{
		Name: text, Dir: text,
		Changes: []grade.Change{change, acknowledged}, New: contract.Tokens{Tools: map[string]int{text: 1}},
	}
}
