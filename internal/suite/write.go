package suite

import (
	"bytes"
	"errors"
	"fmt"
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
	written, err := o.plan.Folder(o.Dir).Update(o.ctx, o.filesFor)
	switch {
	case err == nil:
		o.Written = &written
		o.writeShared()
	case !errors.Is(err, errBlocked):
		o.Failure = o.plan.secrets.Text(fmt.Sprintf("could not update the goldens: %v", err))
	}
}

var errBlocked = errors.New("a finding is in the way")

// filesFor returns what to write over stored, which is the folder under its lock.
// If another run has changed accepted.txt since it was loaded, the findings are
// decided anew.
func (o *Outcome) filesFor(stored store.Files) (store.Files, error) {
	if bytes.Equal(stored[store.AcceptedFile], o.Stored[store.AcceptedFile]) {
		return o.Fresh, nil
	}
	o.Stored = stored
	err := o.decide()
	if slices.ContainsFunc(o.Findings, o.blocksUpdate) {
		err = errBlocked
	}
	return o.Fresh, err
}

func (o *Outcome) blocksUpdate(f contract.Finding) bool {
	return f.Severity == contract.Error && slices.ContainsFunc(o.checks, func(c check.Check) bool { return slices.Contains(c.Blocking, f.Rule) })
}
