package suite

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mcpsnap/mcpsnap/annotations"
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/footprint"
	"github.com/mcpsnap/mcpsnap/golden"
	"github.com/mcpsnap/mcpsnap/internal/calls"
	"github.com/mcpsnap/mcpsnap/internal/compat"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/equivalence"
	"github.com/mcpsnap/mcpsnap/internal/probe"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
	"github.com/mcpsnap/mcpsnap/nullability"
)

// An Outcome is what came of a job. Nothing has been written yet: see
// [Outcome.Write]. If the server could not be captured, only Name and Failure
// are set, and Snapshot is nil.
type Outcome struct {
	report.Run
	// Snapshot is the server as its goldens record it.
	Snapshot *contract.Snapshot
	Cost     footprint.Measurement

	plan          *plan
	stored, fresh golden.Files
	mismatches    []contract.Finding // between those two
}

// Run captures the job's server and checks it.
func Run(ctx context.Context, job Job) *Outcome {
	return newOutcome(job, func(o *Outcome) error {
		if job.Counter == nil {
			go o.plan.Counter.Count(" ") // indexes the vocabulary while the server starts
		}
		var probed []contract.Finding
		s, err := o.plan.record(ctx, func(r *recorder) { probed = r.probe(ctx) })
		if err != nil {
			return err
		}
		return o.check(s, probed, func() (*contract.Snapshot, error) { return o.plan.listPrevious(ctx, s) })
	})
}

// RunOn lints a snapshot that was read from files. The findings in a golden
// folder are located in it, and its accepted.txt counts.
func RunOn(s *contract.Snapshot, stored golden.Files, job Job) *Outcome {
	job.Mode = Lint
	return newOutcome(job, func(o *Outcome) error {
		o.stored = stored
		return o.check(s, nil, func() (*contract.Snapshot, error) { return nil, nil })
	})
}

func newOutcome(job Job, work func(*Outcome) error) *Outcome {
	p, err := job.plan()
	o := &Outcome{plan: p}
	if err == nil {
		err = work(o)
	}
	if err != nil {
		o = &Outcome{Run: report.Run{Name: o.Name, Failure: p.redact(err).Error()}}
	}
	o.Name = cmp.Or(job.Name, o.Name)
	return o
}

func (p *plan) redact(err error) error { return errors.New(p.secrets.Text(err.Error())) }

// check runs every check on s, side by side. Those that need no second server
// go on while that is being listed.
func (o *Outcome) check(s *contract.Snapshot, probed []contract.Finding, previous func() (*contract.Snapshot, error)) error {
	p := o.plan
	for _, tool := range s.Tools {
		defer jsonv.Share(tool.Raw)()
	}
	for _, c := range s.Calls {
		defer jsonv.Share(c.Result)()
	}
	var unusedMasks []contract.Finding
	o.Snapshot, unusedMasks = p.publish(s)
	o.Name, o.Dir, o.Checks = o.Snapshot.Name, filepath.ToSlash(p.Goldens), Checks()
	if p.Mode == Lint {
		o.Checks, unusedMasks = o.Checks[1:], nil
	} else if o.Dir == "" {
		o.Dir = config.GoldenRoot + "/" + golden.SafeName(cmp.Or(o.Name, "server"))
	}

	whole := sync.OnceValues(func() (*contract.Snapshot, error) {
		both := *s
		var err error
		both.Previous, err = previous()
		return &both, err
	})
	withPrevious := func(check func(*contract.Snapshot) []contract.Finding) func() []contract.Finding {
		return func() []contract.Finding {
			both, _ := whole() // the error is returned below
			return check(both)
		}
	}
	var goldensErr error
	findings := sideBySide(
		func() (found []contract.Finding) {
			found, goldensErr = o.checkGoldens()
			return found
		},
		func() []contract.Finding { return nullability.Check(s) },
		func() []contract.Finding { return annotations.Check(s, p.Annotations) },
		func() []contract.Finding { return probe.ZeroValues(s, p.Outputs) },
		func() []contract.Finding {
			return calls.Check(s, calls.Options{Counter: p.Counter, ResultTokens: p.ResultTokens})
		},
		withPrevious(func(s *contract.Snapshot) []contract.Finding { return equivalence.Check(s, p.Types) }),
		withPrevious(p.checkCompatibility),
	)
	if _, err := whole(); err != nil || goldensErr != nil {
		return cmp.Or(err, goldensErr)
	}
	o.Tools, o.Tokens, o.Budget, o.Uncalled = len(s.Tools), o.Cost.Total, p.Budget, calls.Uncalled(o.Snapshot)
	if err := unanswered(s); err != nil {
		o.Failure = p.secrets.Text(err.Error())
	}
	return o.settle(slices.Concat(findings, unusedMasks, probed, o.unstable()))
}

func (p *plan) checkCompatibility(s *contract.Snapshot) []contract.Finding {
	return compat.Check(s, compat.Options{Clients: p.clients, Counter: p.Counter, Wanted: p.wants})
}

func sideBySide(checks ...func() []contract.Finding) []contract.Finding {
	found := make([][]contract.Finding, len(checks))
	var wg sync.WaitGroup
	for i, check := range checks {
		wg.Go(func() { found[i] = check() })
	}
	wg.Wait()
	return slices.Concat(found...)
}
