package suite

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/annotations"
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/footprint"
	"github.com/mcpsnap/mcpsnap/golden"
	"github.com/mcpsnap/mcpsnap/internal/calls"
	"github.com/mcpsnap/mcpsnap/internal/compat"
	"github.com/mcpsnap/mcpsnap/internal/equivalence"
	"github.com/mcpsnap/mcpsnap/internal/probe"
	"github.com/mcpsnap/mcpsnap/internal/spelling"
	"github.com/mcpsnap/mcpsnap/nullability"
)

// Checks returns the checks, in the order in which they are reported.
func Checks() []contract.Check {
	return []contract.Check{
		contract.CheckSnapshot, contract.CheckNullability, contract.CheckAnnotations, contract.CheckEquivalence,
		contract.CheckTokens, contract.CheckCompatibility, contract.CheckCalls,
	}
}

func compareChecks(a, b contract.Check) int {
	return cmp.Compare(slices.Index(Checks(), a), slices.Index(Checks(), b))
}

// Rules returns every rule, by check.
func Rules() []*contract.Rule {
	rules := slices.Concat(
		golden.Rules(), nullability.Rules(), annotations.Rules(), equivalence.Rules(), footprint.Rules(),
		compat.Rules(), probe.Rules(), calls.Rules(), []*contract.Rule{resultUnstable, resultRandom},
	)
	slices.SortStableFunc(rules, func(a, b *contract.Rule) int { return compareChecks(a.Check, b.Check) })
	return rules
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
	return nil, fmt.Errorf("there is no rule %q%s", id, cmp.Or(spelling.Hint(id, known), "; mcpsnap rules lists them"))
}
