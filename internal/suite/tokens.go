package suite

import (
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

// recordTokens puts today's counts in the fresh goldens. Until an update, a
// folder of format 1 is held to counts that are taken as its own were.
func (o *Outcome) recordTokens(public *check.Pass) {
	if o.plan.CallsOnly {
		return
	}
	o.lines.KeyOrder = o.Cost.Total - o.lines.Sum()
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
