package suite

import (
	"cmp"
	"context"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/ledger"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// An Outcome is what came of a job. Nothing has been written yet: see
// [Outcome.Write]. If the server could not be captured, only Name and Failure
// are set, and Snapshot is nil.
type Outcome struct {
	Result
	// Snapshot is the server as its goldens record it.
	Snapshot *contract.Snapshot
	// Made are the sample calls with their real answers, for a test's own checks.
	Made []contract.Call
	// Stored are the goldens as they were found, and Fresh those of the server.
	Stored, Fresh store.Files

	ctx        context.Context // of the run, which lasts until Write
	plan       *plan
	seen       transcript.Transcript
	probed     []contract.Finding
	public     *check.Pass // of Snapshot
	masking    *calls.Masking
	lines      contract.Tokens    // today's counts for tokens.tsv
	restated   bool               // Stored is of format 1, and was compared as [store.Restate] has it
	mismatches []store.Mismatch   // between Stored and Fresh
	recorded   *contract.Snapshot // Stored, read back if there is a mismatch
	checks     []check.Check
	editShared func(*ledger.Accepted) *ledger.Accepted // the plan for the accepted.txt beside the folder
	found      []contract.Finding                      // by the checks, before any decision
}

// Run captures the job's server, checks it and decides which findings stand.
func Run(ctx context.Context, job Job) *Outcome {
	if job.Draft {
		return draft(ctx, job)
	}
	return newOutcome(ctx, job, func(o *Outcome) (*contract.Snapshot, error) {
		return o.plan.withUpstreams(ctx, func() (*contract.Snapshot, error) { return o.capture(ctx) })
	})
}

// RunOn lints a snapshot that was read from files. The findings in a golden
// folder are located in it, and its accepted.txt counts.
func RunOn(s *contract.Snapshot, stored store.Files, job Job) *Outcome {
	job.Mode = Lint
	return newOutcome(context.Background(), job, func(o *Outcome) (*contract.Snapshot, error) {
		o.Stored = stored
		return s, nil
	})
}

func newOutcome(ctx context.Context, job Job, capture func(*Outcome) (*contract.Snapshot, error)) *Outcome {
	p, err := job.plan()
	o := &Outcome{ctx: ctx, plan: p}
	if err == nil {
		err = o.run(capture)
	}
	if err != nil {
		o = &Outcome{Result: Result{Name: o.Name, Failure: p.redact(err).Error()}}
	}
	o.Name, o.Recorded = cmp.Or(job.Name, o.Name), p.recorded()
	return o
}

func (o *Outcome) run(capture func(*Outcome) (*contract.Snapshot, error)) error {
	s, err := capture(o)
	if err != nil {
		return err
	}
	if o.found, err = o.check(s); err != nil {
		return err
	}
	return o.decide()
}
