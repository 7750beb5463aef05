package suite

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/probe"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/zerovalue"
	"github.com/mcpsnap/mcpsnap/internal/check/equivalence"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// check runs every check on s, side by side, and returns all that they find.
func (o *Outcome) check(s *contract.Snapshot) ([]contract.Finding, error) {
	p := o.plan
	s.Previous = p.starts.names.WithValues(s.Previous, p.seen.values)
	pass := check.NewLivePass(s, o.seen)
	pass.Language = p.language()
	var masking *calls.Masking
	o.Snapshot, masking = p.publish(pass)
	o.Name, o.Dir = o.Snapshot.Name, filepath.ToSlash(p.Goldens)
	o.noteCalls(pass)
	if p.Mode == Lint {
		if !p.Uncounted {
			o.count(pass.Derive(o.Snapshot))
		}
	} else {
		o.Dir = p.goldenDir(o.Name)
		if err := o.compareGoldens(pass); err != nil {
			return nil, err
		}
		o.masking, masking.Mismatches = masking, o.mismatches
	}
	o.Tools, o.Budget = len(s.Tools), p.Budget
	if err := unanswered(s); err != nil {
		o.Failure = p.hide(err.Error())
	}

	o.checks = slices.DeleteFunc(o.listChecks(), o.leavesOut)
	found := make([][]contract.Finding, len(o.checks))
	var running sync.WaitGroup
	for i, c := range o.checks {
		o.Checks = append(o.Checks, c.Name)
		running.Go(func() { found[i] = c.Apply(pass) })
	}
	running.Wait()
	findings := append(p.ownFindings(slices.Concat(found...)), o.checkAdded(pass)...)
	return p.starts.names.Findings(o.withoutUnrecorded(findings)), nil
}

// publish returns the server as goldens and reports may show it: without its secrets,
// with the run's own values named, and with its results masked.
func (p *plan) publish(pass *check.Pass) (*contract.Snapshot, *calls.Masking) {
	public := *p.starts.names.Snapshot(p.secrets.Snapshot(pass.Snapshot))
	m := &calls.Masking{All: p.Masks, Own: make([][]store.Mask, len(public.Calls)), Spell: p.SpellMasks, SpellShape: p.SpellShape, FixedPort: p.fixesPort, Updating: p.Mode.Writes()}
	for i, c := range p.Calls {
		m.Own[i] = c.Masks
	}
	m.Calls, m.Faults = store.ApplyMasks(store.ToShapes(public.Calls), m.All, m.Own)
	m.Faults = slices.DeleteFunc(m.Faults, p.upstreams.usesMask)
	if p.NoCalls {
		m.Faults = nil
	}
	// Credentials that results carry are hidden after masking, since a mask may be written for one.
	var answers []*jsonv.Value
	for _, c := range pass.Calls {
		answers = append(answers, c.Result, jsonv.Of(c.Call.Error))
		for _, q := range c.Call.Questions {
			answers = append(answers, jsonv.Of(q.Params))
		}
	}
	var carried bool
	if p.secrets, carried = p.secrets.WithCarried(answers); carried {
		m.Calls = secret.HideCarried(m.Calls)
	}
	public.Calls, public.CallsOnly = m.Calls, p.CallsOnly
	return &public, m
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

// ownFindings returns the findings that are the job's to report. One that exists
// for its calls leaves the lint of the lists to the suite that records them. It
// keeps what its own options ask for: probes, and a table of annotations.
func (p *plan) ownFindings(findings []contract.Finding) []contract.Finding {
	if !p.CallsOnly {
		return findings
	}
	lints := []contract.Check{contract.CheckNullability, contract.CheckAnnotations, contract.CheckCompatibility}
	probes := slices.Concat(probe.Rules(), zerovalue.Rules())
	return slices.DeleteFunc(findings, func(f contract.Finding) bool {
		ofCall := f.In == contract.InArguments || f.In == contract.InResult
		return slices.Contains(lints, f.Rule.Check) && !ofCall && !f.Rule.Final && !slices.Contains(probes, f.Rule)
	})
}
