package contract_test

import (
	"fmt"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
)

// A check is a plain function from a snapshot to findings.
func Example() {
	shouting := &contract.Rule{ID: "name-shouts", Severity: contract.Warning, Fix: "Use lower case."}
	check := func(s *contract.Snapshot) (findings []contract.Finding) {
		for _, tool := range s.Tools {
			if tool.Name != strings.ToLower(tool.Name) {
				findings = append(findings, shouting.At(contract.Place{Tool: tool.Name}, "the name has capitals"))
			}
		}
		return findings
	}

	for _, f := range check(&contract.Snapshot{Tools: []contract.Tool{{Name: "find"}, {Name: "ADD"}}}) {
		fmt.Printf("%s: %s: %s [%s] %s\n", f.Severity, f.Subject(), f.Message, f.Rule.ID, f.Fix)
	}
	// Output: warning: ADD: the name has capitals [name-shouts] Use lower case.
}

func ExamplePlace_Where() {
	place := contract.Place{Tool: "find-notes", Label: "empty", In: contract.InResult, Path: "notes[].due"}
	fmt.Println(place.Subject()+":", place.Where())
	// Output: find-notes.empty: result notes[].due
}

func ExampleAnswer_Failed() {
	fmt.Println(contract.Answer{Result: []byte(`{"content": []}`)}.Failed())
	fmt.Println(contract.Answer{Result: []byte(`{"content": [], "isError": true}`)}.Failed())
	fmt.Println(contract.Answer{Error: []byte(`{"code": -32602, "message": "no such tool"}`)}.Failed())
	// Output:
	// false
	// true
	// true
}
