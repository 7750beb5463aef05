package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/schemadiff"
)

// A Draft is a sample call for the user to start from.
type Draft struct {
	Tool string
	// Arguments fit the input schema. They are nil if none were found that do.
	Arguments json.RawMessage `json:",omitempty"`
	ReadOnly  bool
}

// Drafts returns one for each tool that has no call, in the snapshot or among those planned.
func Drafts(s *contract.Snapshot, planned []config.Call) (drafts []Draft) {
	pass := check.NewPass(s)
	for _, name := range uncalled(s, planned) {
		tool := pass.Tool(name)
		drafts = append(drafts, Draft{name, schemadiff.Sample(tool.Input).Raw(), tool.ReadOnly()})
	}
	return drafts
}

func uncalled(s *contract.Snapshot, planned []config.Call) []string {
	made := slices.Clone(s.Calls)
	for _, c := range planned {
		made = append(made, c.Call)
	}
	return calls.Uncalled(s.Tools, made)
}

// draft lists the job's server, and does no more than return its drafts.
func draft(ctx context.Context, job Job) *Outcome {
	job.NoCalls = true
	s, err := Capture(ctx, job)
	if err != nil {
		return &Outcome{Result: Result{Name: job.Name, Failure: err.Error()}}
	}
	return &Outcome{Result: Result{Name: cmp.Or(job.Name, s.Name), Drafts: Drafts(s, job.Calls)}, Snapshot: s, plan: &plan{}}
}
