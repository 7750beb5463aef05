package suite

import (
	"path"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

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
