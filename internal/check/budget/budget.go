// Package budget is the token-budget check: it holds what a server costs to a
// limit, and tells a saving from a loss.
package budget

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

var (
	budgetExceeded = &contract.Rule{
		ID:       "budget-exceeded",
		Check:    contract.CheckTokens,
		Severity: contract.Error,
		Final:    true,
		Reason:   "The tool list and the instructions take room in the model's context in every conversation.",
		Fix:      "Trim the costliest tools (mcpsnap tokens shows what is repeated or unused), or raise the budget by hand.",
	}
	tokensGrew = &contract.Rule{
		ID:       "tokens-grew",
		Check:    contract.CheckTokens,
		Severity: contract.Error,
		Final:    true,
		Reason:   "Without a budget, the counts in tokens.tsv are the limit, so that all growth is seen in review.",
		Fix:      "Trim what grew, or record the new counts with mcpsnap -update.",
	}
	noTools = &contract.Rule{
		ID:       "no-tools",
		Check:    contract.CheckTokens,
		Severity: contract.Error,
		Reason:   "An empty list meets any budget and passes every check of tools, but most often means that none were registered.",
		Fix:      "Register the tools before the server connects, and declare the tools capability. If it is meant to have none, run mcpsnap -accept.",
	}
	instructionsLost = &contract.Rule{
		ID:       "instructions-lost",
		Check:    contract.CheckTokens,
		Severity: contract.Error,
		Reason:   "Lost instructions look like a saving, while the model loses its guide to the tools.",
		Fix:      "Give the server its instructions again. If it is meant to have none, run mcpsnap -accept.",
	}
)

// Options are what the check holds a server to.
type Options struct {
	// Budget is the limit on the total, or zero for none.
	Budget int
	// Recorded is what the goldens hold, or nil if there are none. Without a
	// Budget, its counts are the limit on Lines, if one counter took both.
	Recorded *contract.Snapshot
	// Lines are today's counts, taken in the same way as the recorded ones.
	Lines contract.Tokens
	// Updating says that Lines are about to be recorded, and so may have grown.
	Updating bool
}

// New returns the check of a server that has been measured.
func New(m tokens.Measurement, opts Options) check.Check {
	return check.Check{
		Name:     contract.CheckTokens,
		Rules:    []*contract.Rule{budgetExceeded, tokensGrew, noTools, instructionsLost},
		Blocking: []*contract.Rule{noTools, instructionsLost},
		Run:      func(p *check.Pass) []contract.Finding { return run(p.Snapshot, m, opts) },
	}
}

func run(s *contract.Snapshot, m tokens.Measurement, opts Options) []contract.Finding {
	recorded := cmp.Or(opts.Recorded, &contract.Snapshot{})
	var findings []contract.Finding
	switch {
	case opts.Budget > 0:
		findings = checkBudget(m, opts.Budget)
	case recorded.Tokens != nil && !opts.Updating:
		was := *recorded.Tokens
		if s.Origin == contract.ToolList {
			was.Instructions = 0 // which a saved list lacks, and must not grow into
		}
		findings = checkGrowth(was, opts.Lines)
	}
	return slices.Concat(findings, checkTools(s, recorded), checkInstructions(s, recorded))
}

func checkBudget(m tokens.Measurement, budget int) []contract.Finding {
	if m.Total <= budget {
		return nil
	}
	var shares []share
	for _, tool := range m.PerTool {
		shares = append(shares, share{strconv.Quote(tool.Name), tool.Total})
	}
	shares = append(shares, share{"the instructions", m.Instructions})
	message := fmt.Sprintf("tools and instructions cost %d tokens, %d over the budget of %d%s",
		m.Total, m.Total-budget, budget, largest("costliest", "%s (%d)", shares))
	return []contract.Finding{budgetExceeded.At(contract.Place{}, message)}
}

func checkGrowth(was, now contract.Tokens) []contract.Finding {
	if was.Encoding != now.Encoding || now.Sum() <= was.Sum() {
		return nil
	}
	var shares []share
	for _, name := range slices.Sorted(maps.Keys(now.Tools)) {
		label := strconv.Quote(name)
		if _, known := was.Tools[name]; !known {
			label = "the new " + label
		}
		shares = append(shares, share{label, now.Tools[name] - was.Tools[name]})
	}
	shares = append(shares, share{"the instructions", now.Instructions - was.Instructions})
	// The sums are left out: they are a little off the total that reports show.
	message := fmt.Sprintf("tools and instructions cost more tokens than the goldens record (%+d)%s",
		now.Sum()-was.Sum(), largest("grown", "%s (%+d)", shares))
	return []contract.Finding{tokensGrew.At(contract.Place{}, message)}
}

func checkTools(s, recorded *contract.Snapshot) []contract.Finding {
	var message string
	capabilities := jsonv.Of(s.Capabilities)
	declares := func(list string) bool { return capabilities.Get(list).Kind() == jsonv.Object }
	switch {
	case len(s.Tools) > 0:
		return nil
	case len(recorded.Tools) > 0:
		message = fmt.Sprintf("the server lists no tools, and the goldens have %d", len(recorded.Tools))
	case declares("tools"):
		message = "the server declares the tools capability and lists no tools"
	case s.Origin == contract.ToolList:
		message = "the list has no tools"
	case !declares("prompts") && !declares("resources") && len(s.Prompts)+len(s.Resources)+len(s.Templates) == 0:
		message = "the server declares no tools, prompts or resources in its capabilities, so clients ask for none"
	default:
		return nil
	}
	return []contract.Finding{noTools.At(contract.Place{}, message)}
}

func checkInstructions(s, recorded *contract.Snapshot) []contract.Finding {
	has := func(s *contract.Snapshot) bool { return strings.TrimSpace(s.Instructions) != "" }
	if s.Origin == contract.ToolList || has(s) || !has(recorded) {
		return nil
	}
	place := contract.Place{In: contract.InInstructions}
	return []contract.Finding{instructionsLost.At(place, "the server sends no instructions, and the goldens have some")}
}

// A share is the part that a tool or the instructions have in a cost.
type share struct {
	label  string
	tokens int
}

// largest ends a message with the few largest shares, each in the given format.
func largest(heading, format string, shares []share) string {
	const few = 5
	shares = slices.DeleteFunc(shares, func(s share) bool { return s.tokens <= 0 })
	if len(shares) == 0 {
		return ""
	}
	slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.tokens, a.tokens) })
	var items []string
	for _, s := range shares[:min(few, len(shares))] {
		items = append(items, fmt.Sprintf(format, s.label, s.tokens))
	}
	if len(shares) > few {
		items = append(items, fmt.Sprintf("and %d more", len(shares)-few))
	}
	return "; " + heading + ": " + strings.Join(items, ", ")
}
