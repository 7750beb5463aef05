package suite

import (
	"fmt"
	"slices"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/golden"
)

var (
	resultUnstable = &contract.Rule{
		ID: "result-unstable", Check: contract.CheckCalls, Severity: contract.Error, Final: true,
		Reason: "Its golden would fail on the next run, so an update that sees this writes nothing.",
		Fix:    "Mask what varies, or make the server's answer the same each time.",
	}
	resultRandom = &contract.Rule{
		ID: "result-looks-random", Check: contract.CheckCalls, Severity: contract.Warning,
		Reason: "The call was not repeated, so an update cannot tell whether the value is fixed. If it is not, the golden fails on the next run.",
		Fix:    "Mask the value, unless it is fixed.",
	}
)

// unstable finds, on an update, what would make the goldens of masked calls flake.
func (p *plan) unstable(masked []contract.Call) []contract.Finding {
	if !p.Mode.Writes() {
		return nil
	}
	instabilities := golden.Unstable(masked, time.Now())
	// One line to paste for each call, with all the masks that it needs.
	masks := map[int][]golden.Mask{}
	for _, u := range instabilities {
		if u.Mask != (golden.Mask{}) && !slices.Contains(slices.Concat(p.Masks, p.Calls[u.Call].Masks, masks[u.Call]), u.Mask) {
			masks[u.Call] = append(masks[u.Call], u.Mask)
		}
	}
	var findings []contract.Finding
	for _, u := range instabilities {
		rule := resultUnstable
		if u.Suspicion {
			rule = resultRandom
		}
		f := rule.At(u.Place, u.Message)
		if u.Mask != (golden.Mask{}) && masks[u.Call] != nil {
			f.Fix = fmt.Sprintf("Add to the call, or for all calls: %s", p.SpellMasks(masks[u.Call]))
		}
		findings = append(findings, f)
	}
	return findings
}
