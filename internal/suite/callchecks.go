package suite

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/check/equivalence"
)

// callsCheck returns the check of the sample calls.
func (o *Outcome) callsCheck() check.Check {
	p := o.plan
	c := calls.New(calls.Options{
		Counter: p.Counter, ResultTokens: p.ResultTokens, Masking: o.masking, Secrets: p.secrets,
		Scripts: p.seen.scripts, Added: p.seen.added, Uncalled: o.Uncalled, ReadOnly: p.ReadOnly,
	})
	// Any check may owe a finding to a call, so no accepted one is known to be gone.
	if p.NoCalls {
		c.Skipped = Rules()
	}
	return c
}

// noteCalls gives the outcome its facts about the sample calls, and gives a call
// to a tool that was listed late that tool.
func (o *Outcome) noteCalls(pass *check.Pass) {
	p := o.plan
	added := check.ByName(p.seen.added)
	for _, call := range pass.Calls {
		if call.Tool == nil && call.Call.Method == contract.CallTool {
			call.Tool = added[call.Call.Name]
		}
	}
	o.Made, o.CallsLeftOut, o.Uncalled = pass.Snapshot.Calls, len(p.leftOut), uncalled(o.Snapshot, p.leftOut)
}

// checkAdded holds the tools that a call made the server add to the rules for a
// tool on its own. They are in no golden, which is what a client first sees.
func (o *Outcome) checkAdded(pass *check.Pass) (findings []contract.Finding) {
	if o.plan.seen.added == nil {
		return nil
	}
	s := &contract.Snapshot{Protocol: pass.Protocol, Protocols: pass.Protocols, Name: pass.Name, Info: pass.Info, Capabilities: pass.Snapshot.Capabilities}
	for _, tool := range o.plan.seen.added {
		s.Tools = append(s.Tools, contract.Tool{Name: tool.Name, Raw: tool.Raw})
	}
	added, bare := check.NewPass(s), *o.plan
	added.Language = pass.Language
	bare.Annotations, bare.Types, bare.Outputs = nil, equivalence.Options{}, nil
	for _, c := range (&Outcome{plan: &bare}).listChecks() {
		if slices.Contains([]contract.Check{contract.CheckNullability, contract.CheckAnnotations, contract.CheckEquivalence, contract.CheckCompatibility}, c.Name) {
			findings = append(findings, c.Apply(added)...)
		}
	}
	return slices.DeleteFunc(findings, func(f contract.Finding) bool { return f.Tool == "" })
}

// FailCall reports that a test's own check of a call has failed in the named
// subtest, which stops an update.
func (o *Outcome) FailCall(call contract.Call, subtest string) {
	f := calls.ExpectFailed.At(contract.Place{Tool: call.Name, Label: call.Label, In: contract.InResult}, "the test's own check of the result failed")
	f.Detail = subtest
	o.Findings = append(o.Findings, f)
}

// withKeptShapes returns the server once each call that records a shape has that
// completed from its golden.
func (o *Outcome) withKeptShapes() *contract.Snapshot {
	if slices.ContainsFunc(o.Snapshot.Calls, func(c contract.Call) bool { return c.Shape }) {
		stored, _ := o.plan.Folder(o.Dir).Load(o.ctx) // the comparison loads it again, and reports a failure
		stored.KeepShapes(o.Snapshot.Calls, o.plan.Mode.Writes())
	}
	return o.Snapshot
}
