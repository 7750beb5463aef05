package calls

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
)

var (
	toolUncalled = &contract.Rule{
		ID: "tool-uncalled", Check: contract.CheckCalls, Severity: contract.Off,
		Reason: "No sample call runs the tool, so nothing shows that its handler works or what it returns.",
		Fix:    "Add a sample call; mcpsnap init -calls prints one to start from.",
	}
	toolNotReadOnly = &contract.Rule{
		ID: "tool-not-read-only", Check: contract.CheckCalls, Severity: contract.Error, Final: true,
		Reason: "The server is required to have only read-only tools, and this one does not promise that it is.",
		Fix:    "Leave the tool out of this server, or set readOnlyHint if that is true.",
	}
)

// Uncalled returns the names of the tools that none of the calls is to, sorted.
func Uncalled(tools []contract.Tool, calls []contract.Call) []string {
	called := map[string]bool{}
	for _, call := range calls {
		if call.Method == contract.CallTool {
			called[call.Name] = true
		}
	}
	var names []string
	for _, tool := range tools {
		if tool.Name != "" && !called[tool.Name] {
			names = append(names, tool.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkTools applies what the user demands of the tools as a whole.
func (opts Options) checkTools(s *check.Pass) (findings []contract.Finding) {
	for _, name := range opts.Uncalled {
		findings = append(findings, toolUncalled.At(contract.Place{Tool: name}, "the tool has no sample call"))
	}
	if !opts.ReadOnly {
		return findings
	}
	for _, tool := range slices.Concat(s.Tools, opts.Added) {
		if !tool.ReadOnly() {
			place := contract.Place{Tool: tool.Name, In: contract.InAnnotations, Path: contract.ReadOnlyHint.Key, Pointer: "/annotations/readOnlyHint"}
			findings = append(findings, toolNotReadOnly.At(place, "the tool is not marked read-only"))
		}
	}
	return findings
}
