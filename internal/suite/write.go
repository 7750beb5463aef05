package suite

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// Write updates the goldens, if the job's mode says so and the run allows it.
// It sets Written or Failure, unless a finding already says what is in the way.
func (o *Outcome) Write() {
	if o.Failure != "" || !o.plan.Mode.Writes() || slices.ContainsFunc(o.Findings, o.blocksUpdate) {
		return
	}
	written, err := store.Update(filepath.FromSlash(o.Dir), o.Fresh)
	if err != nil {
		o.Failure = o.plan.secrets.Text(fmt.Sprintf("could not update the goldens: %v", err))
		return
	}
	o.Written = &written
}

func (o *Outcome) blocksUpdate(f contract.Finding) bool {
	return f.Severity == contract.Error && slices.ContainsFunc(o.checks, func(c check.Check) bool { return slices.Contains(c.Blocking, f.Rule) })
}
