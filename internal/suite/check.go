package suite

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/check/snapshot"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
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
	if o.noteCalls(pass); p.Mode == Lint {
		if !p.Uncounted {
			o.Cost = tokens.Measure(pass.Derive(o.Snapshot), p.Counter)
		}
	} else {
		o.Dir = p.goldenDir(o.Name)
		if err := o.compareGoldens(pass.Derive(o.withKeptShapes())); err != nil {
			return nil, err
		}
		o.masking, masking.Mismatches = masking, o.mismatches
	}
	o.Tools, o.Tokens, o.Budget = len(s.Tools), o.Cost.Total, p.Budget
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
	return p.starts.names.Findings(o.withoutEffects(append(p.ownFindings(slices.Concat(found...)), o.checkAdded(pass)...))), nil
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
	if m.Faults = slices.DeleteFunc(m.Faults, p.upstreams.usesMask); p.NoCalls {
		m.Faults = nil
	}
	// What results carry comes after the masks, which may be written for it.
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

// compareGoldens counts and renders the server, and compares that with the
// goldens. Several checks, and the update, share the results.
func (o *Outcome) compareGoldens(public *check.Pass) error {
	var loadErr, renderErr error
	var beside sync.WaitGroup
	beside.Go(func() {
		o.Stored, loadErr = o.plan.Folder(o.Dir).Load(o.ctx)
		o.Cost = tokens.Measure(public, o.plan.Counter)
	})
	o.lines = tokens.Lines(store.Canonical(public), o.plan.Counter)
	o.Fresh, renderErr = store.Render(public)
	beside.Wait()
	if err := errors.Join(loadErr, renderErr); err != nil {
		return err
	}
	if o.plan.NoCalls {
		o.Fresh.KeepCalls(o.Stored)
	}
	o.recordTokens(public)
	stored := o.Stored
	if o.mismatches = store.Compare(stored, o.Fresh); o.mismatches != nil {
		if restated, ok := stored.Restated(o.Fresh, o.plan.secrets); ok {
			stored, o.mismatches, o.restated = restated, store.Compare(restated, o.Fresh), true
		}
	}
	o.mismatches = slices.DeleteFunc(o.mismatches, o.plan.upstreams.judges)
	for i, m := range o.mismatches {
		// The diff shows the stand-in on both sides, which would look like no difference.
		if held := o.plan.secrets.CredentialsIn(string(stored[m.File])); held != nil {
			o.mismatches[i].Message += "; the file holds the real value of " + strings.Join(held, ", ")
		}
	}
	// What the server has lost needs no entry in accepted.txt once its golden is gone.
	if len(o.mismatches) > 0 && o.plan.Mode != Accept {
		o.recorded, _ = stored.Snapshot() // if they do not read back, a mismatch says why
	}
	if o.recorded != nil && !o.plan.Mode.Writes() {
		// A golden may hold what has since become known as a secret.
		o.recorded = o.plan.secrets.Snapshot(o.recorded)
		o.recorded.Calls = secret.HideCarried(o.recorded.Calls)
		if now, err := o.Fresh.Snapshot(); err == nil {
			o.Changes = grade.Diff(o.recorded, now)
		}
	}
	return nil
}

// snapshotOptions returns the mismatches, unless an update is about to end them.
func (o *Outcome) snapshotOptions() snapshot.Options {
	if o.plan.Mode.Writes() {
		return snapshot.Options{}
	}
	opts := snapshot.Options{Mismatches: o.mismatches, UpdateCommand: o.plan.UpdateCommand, First: len(o.Stored) == 0}
	if o.recorded != nil {
		opts.Masks = o.masking.AdviceSince(o.recorded)
	}
	return opts
}
