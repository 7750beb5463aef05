// Package calls is the check of the user's sample calls: that each one ends as
// expected, and that its result keeps the promise of its tool's output schema.
package calls

import (
	"cmp"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

// defaultResultTokens is where Claude Code starts to warn of a result's size.
const defaultResultTokens = 10_000

// Options adjust the check. The zero value is the default.
type Options struct {
	// Counter counts the tokens of a result. Nil is o200k_base.
	Counter tokens.Counter
	// ResultTokens is the most that a result may cost. Zero is 10,000.
	ResultTokens int
	// Masking is what the user's masks made of the results. It is nil in a lint.
	Masking *Masking
	// Secrets are the values that the server was handed.
	Secrets *secret.Set
	// Scripts go with the calls of a live server, one for each.
	Scripts []Script
	// Added are the tools that the server listed only after a call.
	Added []*check.Tool
	// Uncalled names the tools that have no sample call.
	Uncalled []string
	// ReadOnly demands that every tool is read-only.
	ReadOnly bool
}

// New returns the check.
func New(opts Options) check.Check {
	return check.Check{
		Name: contract.CheckCalls,
		Rules: []*contract.Rule{
			maskUnused, maskInvalid, callUnanswered, callFailed, callSucceeded, callUnknownTool,
			ExpectFailed, questionUnanswered, answerUnused, callUnfinished, readOnlyWrites, toolNotReadOnly, toolUncalled,
			resultInvalid, resultUnstructured, argumentUndeclared, resultLarge, resultUnstable, resultRandom,
			credentialLeaked, credentialInResult,
		},
		Blocking: []*contract.Rule{
			callFailed, callSucceeded, callUnknownTool, ExpectFailed, questionUnanswered, answerUnused, toolNotReadOnly, resultUnstable,
		},
		Run: opts.run,
	}
}

// run returns the faults in the order of the calls. Results that were read from
// goldens are masked, so they are not validated.
func (opts Options) run(s *check.Pass) []contract.Finding {
	if opts.Counter == nil {
		opts.Counter, _ = tokens.Encoding("") // the default always exists
	}
	limit := cmp.Or(opts.ResultTokens, defaultResultTokens)
	findings := append(checkListedCredentials(s, opts.Secrets), opts.checkTools(s)...)
	for i, call := range s.Calls {
		var script Script
		if i < len(opts.Scripts) {
			script = opts.Scripts[i]
		}
		findings = append(findings, script.check(s.Snapshot, call)...)
		findings = append(findings, checkArguments(call)...)
		findings = append(findings, checkStructure(call, s.Origin)...)
		findings = append(findings, checkSize(call, opts.Counter, limit)...)
		findings = append(findings, checkCredentials(call, opts.Secrets, s.Origin)...)
	}
	if m := opts.Masking; m != nil {
		findings = slices.Concat(findings, MaskFindings(m.Faults), m.unstable(), m.temporaryPorts(), m.temporaryPaths())
	}
	return findings
}
