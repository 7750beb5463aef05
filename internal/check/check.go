// Package check says what a check is, and holds the Pass that all checks read.
//
// A check is a plain function of what was captured. Each lives in a folder below
// this one, with its rules, and has a constructor that takes its options:
//
//	func New(opts Options) check.Check
//
// The list in internal/suite has one line for each. A check neither talks to a
// server nor knows of the user's severities and accepted findings: it returns
// every fault that it sees, and the suite decides what stands.
package check

import (
	"iter"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
)

// A Check is a group of rules, with the function that applies them.
type Check struct {
	Name  contract.Check
	Rules []*contract.Rule
	// Run may be called beside that of other checks, on the same Pass.
	Run func(*Pass) []contract.Finding

	// Skipped lists the rules that the check's options leave out. Their lines
	// in accepted.txt are kept, since the run can say nothing of them.
	Skipped []*contract.Rule
	// Blocking lists the rules whose errors stop an update, which would record
	// a wrong golden or destroy the only evidence of the fault.
	Blocking []*contract.Rule
	// Covers gives, for a rule, the IDs of those that describe the same cause
	// less well. Their findings are dropped where it has one at the same place.
	Covers map[*contract.Rule][]string
}

// On runs the check alone.
func (c Check) On(s *contract.Snapshot) []contract.Finding { return c.Apply(NewPass(s)) }

// Apply runs the check, and ends each fix with the words for the server's SDK.
func (c Check) Apply(p *Pass) []contract.Finding {
	findings := c.Run(p)
	for i := range findings {
		f := &findings[i]
		if f.BySDK == nil && f.Fix == f.Rule.Fix {
			f.BySDK = &f.Rule.BySDK
		}
		if f.BySDK != nil && *f.BySDK != (contract.SDKFixes{}) {
			f.Fix = strings.TrimSpace(f.Fix + " " + fixFor(f.BySDK, p.SDK()))
		}
		f.BySDK = nil
	}
	return findings
}

// SDKFixes yields each SDK that has a fix of its own, after its language.
func SDKFixes(f *contract.SDKFixes) iter.Seq2[contract.SDK, string] {
	return func(yield func(contract.SDK, string) bool) {
		for _, entry := range []struct {
			sdk contract.SDK
			fix string
		}{
			{contract.Go, f.Go}, {contract.GoSDK, f.GoSDK}, {contract.MCPGo, f.MCPGo}, {contract.Core, f.Core},
			{contract.TypeScript, f.TypeScript}, {contract.TypeScript1, f.TypeScript1}, {contract.TypeScript2, f.TypeScript2},
			{contract.Python, f.Python}, {contract.PythonMCP, f.PythonMCP}, {contract.FastMCP, f.FastMCP},
		} {
			if entry.fix != "" && !yield(entry.sdk, entry.fix) {
				return
			}
		}
	}
}

// fixFor returns the fix for an SDK, that for its language, or nothing.
func fixFor(f *contract.SDKFixes, sdk contract.SDK) (fix string) {
	for of, words := range SDKFixes(f) {
		if of == sdk || of == sdk.Language() {
			fix = words
		}
	}
	return fix
}
