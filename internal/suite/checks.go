package suite

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/annotations"
	"github.com/mcpsnap/mcpsnap/internal/check/budget"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/check/compat"
	"github.com/mcpsnap/mcpsnap/internal/check/equivalence"
	"github.com/mcpsnap/mcpsnap/internal/check/nullability"
	"github.com/mcpsnap/mcpsnap/internal/check/protocol"
	"github.com/mcpsnap/mcpsnap/internal/check/snapshot"
	upcheck "github.com/mcpsnap/mcpsnap/internal/check/upstream"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// listChecks is the one list of checks, in the order in which they are reported.
func (o *Outcome) listChecks() []check.Check {
	p := o.plan
	return []check.Check{
		snapshot.New(o.snapshotOptions()),
		nullability.New(),
		annotations.New(annotations.Options{Expected: p.Annotations, Severities: p.Rules}),
		equivalence.New(equivalence.Options{Expected: p.Types.Expected, Exact: p.Types.Exact, Pinned: p.Protocol != ""}),
		budget.New(o.budgetCost(), budget.Options{Budget: p.Budget, Recorded: o.recorded, Lines: o.lines, Updating: p.Mode.Writes()}),
		compat.New(compat.Options{Clients: p.clients, Key: p.Key, Counter: p.Counter, Wanted: p.wants, Outputs: p.Outputs, Probing: p.probes(), Probed: o.probed}),
		protocol.New(protocol.Options{Partial: p.NoCalls}),
		o.callsCheck(),
		o.upstreamCheck(),
	}
}

// callsCheck returns the check of the sample calls.
func (o *Outcome) callsCheck() check.Check {
	p := o.plan
	c := calls.New(calls.Options{
		Counter: p.Counter, ResultTokens: p.ResultTokens, Masking: o.masking, Secrets: p.secrets,
		Scripts: p.seen.scripts, Added: p.seen.added, Uncalled: o.Uncalled, ReadOnly: p.ReadOnly,
	})
	// A finding of any check may come from a call, so without calls every line of accepted.txt is kept.
	if p.NoCalls {
		c.Skipped = Rules()
	}
	return c
}

// upstreamCheck returns the check of the server's traffic.
func (o *Outcome) upstreamCheck() check.Check {
	if u := o.plan.upstreams; u != nil {
		return upcheck.New(u.found)
	}
	return upcheck.New(upcheck.Options{})
}

// leavesOut reports whether a check has nothing to judge in this run.
func (o *Outcome) leavesOut(c check.Check) bool {
	if c.Name == contract.CheckUpstream {
		return o.plan.upstreams == nil && !slices.ContainsFunc(o.Snapshot.Calls, func(c contract.Call) bool { return c.Exchanges != nil })
	}
	return o.plan.Mode == Lint && c.Name == contract.CheckSnapshot
}

// Checks returns the checks with their default options.
func Checks() []check.Check { return (&Outcome{plan: &plan{}}).listChecks() }

// Rules returns every rule, by check.
func Rules() []*contract.Rule {
	allRules.once.Do(func() {
		for _, c := range Checks() {
			allRules.list = append(allRules.list, c.Rules...)
		}
	})
	return slices.Clone(allRules.list)
}

// allRules is no sync.OnceValue, as that would be an initialization cycle: callsCheck uses Rules.
var allRules struct {
	once sync.Once
	list []*contract.Rule
}

// FindRule returns the rule with the given ID.
func FindRule(id string) (*contract.Rule, error) {
	var known []string
	for _, rule := range Rules() {
		if rule.ID == id {
			return rule, nil
		}
		known = append(known, rule.ID)
	}
	return nil, fmt.Errorf("there is no rule %q%s", id, cmp.Or(text.Hint(id, known), "; mcpsnap rules lists them"))
}
