package suite

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/snapshot"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

// This file is the part of the check step that reads the goldens.

// compareGoldens counts and renders the server, and compares that with the
// goldens. Several checks, and the update, share the results.
func (o *Outcome) compareGoldens(pass *check.Pass) error {
	load := sync.OnceValues(func() (store.Files, error) { return o.plan.Folder(o.Dir).Load(o.ctx) })
	// A call that records a shape has it completed from its golden.
	if slices.ContainsFunc(o.Snapshot.Calls, func(c contract.Call) bool { return c.Shape }) {
		stored, _ := load() // a failure is reported below
		stored.KeepShapes(o.Snapshot.Calls, o.plan.Mode.Writes())
	}
	public := pass.Derive(o.Snapshot)
	var loadErr, renderErr error
	var beside sync.WaitGroup
	beside.Go(func() {
		o.Stored, loadErr = load()
		o.count(public)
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
	// A call with no answer fails the run by itself, and has nothing to compare.
	unanswered := map[string]bool{}
	for _, c := range o.Snapshot.Calls {
		unanswered[c.ID()] = c.Failure != ""
	}
	ofUnanswered := func(p contract.Place) bool { return p.In == contract.InResult && unanswered[p.Subject()] }
	o.mismatches = slices.DeleteFunc(o.mismatches, func(m store.Mismatch) bool { return o.plan.upstreams.judges(m) || ofUnanswered(m.Place) })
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
			o.Changes = slices.DeleteFunc(grade.Diff(o.recorded, now), func(c grade.Change) bool { return ofUnanswered(c.Place) })
		}
	}
	return nil
}

// count takes the server's total.
func (o *Outcome) count(public *check.Pass) {
	o.public, o.Tokens = public, tokens.Total(public, o.plan.Counter)
}

// Cost returns what each tool costs, which few runs need to know.
func (o *Outcome) Cost() tokens.Measurement { return tokens.Measure(o.public, o.plan.Counter) }

// budgetCost returns the total, and the tools' shares in it if it is over the budget.
func (o *Outcome) budgetCost() tokens.Measurement {
	if o.plan.Budget > 0 && o.Tokens > o.plan.Budget {
		return o.Cost()
	}
	return tokens.Measurement{Total: o.Tokens}
}

// recordTokens puts today's counts in the fresh goldens. Until an update, a
// folder of format 1 is held to counts that are taken as its own were.
func (o *Outcome) recordTokens(public *check.Pass) {
	if o.plan.CallsOnly {
		return
	}
	o.lines.KeyOrder = o.Tokens - o.lines.Sum()
	switch stored := o.Stored.Tokens(); {
	case stored == nil:
	case stored.Whole && !o.plan.Mode.Writes():
		o.lines = tokens.WholeLines(store.Canonical(public), o.plan.Counter)
	default:
		o.lines = tokens.Steady(o.lines, *stored)
	}
	o.Snapshot.Tokens = &o.lines
	o.Fresh.PutTokens(&o.lines)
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

// Pairs returns the goldens for a test to compare, by tool. It leaves out those
// that may differ without failing: by the user's severities, or because another
// mismatch explains theirs. An update has none.
func (o *Outcome) Pairs() map[string][]store.Pair {
	if o.plan.Mode != Compare {
		return nil
	}
	fails := map[string]bool{}
	for _, f := range o.Findings {
		fails[f.File] = fails[f.File] || f.Rule.Check == contract.CheckSnapshot && f.Severity == contract.Error
	}
	pairs := store.Pairs(o.Stored, o.Fresh, o.Snapshot)
	for tool := range pairs {
		pairs[tool] = slices.DeleteFunc(pairs[tool], func(p store.Pair) bool {
			return !fails[path.Join(o.Dir, p.Name)] && !store.Same(p.Name, o.Stored[p.Name], p.Fresh)
		})
	}
	return pairs
}
