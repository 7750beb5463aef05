package suite

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/footprint"
	"github.com/mcpsnap/mcpsnap/golden"
	"github.com/mcpsnap/mcpsnap/internal/grade"
	"github.com/mcpsnap/mcpsnap/internal/report"
)

// publish returns s without its secrets and with its results masked, and a
// finding for each mask that matched nothing.
func (p *plan) publish(s *contract.Snapshot) (*contract.Snapshot, []contract.Finding) {
	public := *p.secrets.Snapshot(s)
	own := make([][]golden.Mask, len(public.Calls))
	for i, c := range p.Calls {
		own[i] = c.Masks
	}
	var unused []contract.Finding
	public.Calls, unused = golden.ApplyMasks(public.Calls, p.Masks, own)
	return &public, unused
}

// checkGoldens runs the snapshot and token-budget checks, which share the counts.
func (o *Outcome) checkGoldens() ([]contract.Finding, error) {
	p, s := o.plan, *o.Snapshot
	budget := footprint.Options{Budget: p.Budget, Updating: p.Mode.Writes()}
	if p.Mode == Lint {
		o.Cost = footprint.Measure(&s, p.Counter)
		return footprint.Check(&s, o.Cost, budget), nil
	}

	var loading errgroup.Group
	loading.Go(func() (err error) {
		o.stored, err = golden.Load(filepath.FromSlash(o.Dir))
		return err
	})
	o.Cost = footprint.Measure(&s, p.Counter)
	budget.Lines = footprint.Lines(golden.Canonical(&s), p.Counter)
	s.Tokens = &budget.Lines
	var renderErr error
	o.fresh, renderErr = golden.Render(&s)
	if err := errors.Join(loading.Wait(), renderErr); err != nil {
		return nil, err
	}

	o.mismatches = golden.Compare(o.stored, o.fresh)
	// What the server has lost needs no entry in accepted.txt once its golden is gone.
	if len(o.mismatches) > 0 && p.Mode != Accept {
		budget.Recorded, _ = o.stored.Snapshot() // if they do not read back, a mismatch says why
	}
	findings := footprint.Check(&s, o.Cost, budget)
	if p.Mode.Writes() {
		return findings, nil
	}
	o.explainMismatches(budget.Recorded)
	return append(o.mismatches, findings...), nil
}

// explainMismatches grades the changes since the recorded server, if there is
// one, and puts the way out in the user's own terms.
func (o *Outcome) explainMismatches(recorded *contract.Snapshot) {
	var masks map[string][]golden.Mask
	if recorded != nil {
		masks = o.plan.masksSince(recorded.Calls, o.Snapshot.Calls)
		if now, err := o.fresh.Snapshot(); err == nil {
			o.Changes = grade.Diff(recorded, now)
		}
	}
	for i, f := range o.mismatches {
		f.Fix = "If the server is right, run " + o.plan.UpdateCommand
		if len(o.stored) == 0 {
			f.Fix += "; give mcpsnap -accept in place of -update to accept today's findings too"
		} else if needed := masks[f.Subject()]; needed != nil && f.In == contract.InResult {
			f.Fix += "; if this changes on every run, first add to the call: " + o.plan.SpellMasks(needed)
		}
		o.mismatches[i] = f
	}
}

// blocksUpdate reports whether writing the goldens would record a flaky result,
// or destroy the only evidence of a finding.
func blocksUpdate(f contract.Finding) bool {
	return f.Severity == contract.Error && slices.Contains([]string{resultUnstable.ID, "no-tools", "instructions-lost"}, f.Rule.ID)
}

// Write updates the goldens, if the job's mode says so and the run allows it.
// It sets Written or Failure, unless a finding already says what is in the way.
func (o *Outcome) Write() {
	if o.Failure != "" || !o.plan.Mode.Writes() {
		return
	}
	if slices.ContainsFunc(o.Findings, blocksUpdate) {
		return
	}
	written, err := golden.Update(filepath.FromSlash(o.Dir), o.fresh)
	if err != nil {
		o.Failure = o.plan.secrets.Text(fmt.Sprintf("could not update the goldens: %v", err))
		return
	}
	o.Written = (*report.Written)(&written)
}
