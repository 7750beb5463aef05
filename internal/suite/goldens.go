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

	mismatches := golden.Compare(o.stored, o.fresh)
	if len(mismatches) > 0 {
		// Goldens that do not read back have a finding that says why.
		budget.Recorded, _ = o.stored.Snapshot()
	}
	findings := footprint.Check(&s, o.Cost, budget)
	if p.Mode.Writes() {
		return findings, nil
	}
	for i := range mismatches {
		mismatches[i].Fix = "If the server is right, run " + p.UpdateCommand
	}
	if budget.Recorded != nil {
		if now, err := o.fresh.Snapshot(); err == nil {
			o.Changes = grade.Diff(budget.Recorded, now)
		}
	}
	return append(mismatches, findings...), nil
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
