package suite

import (
	"slices"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/golden"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

var (
	resultUnstable = &contract.Rule{
		ID: "result-unstable", Check: contract.CheckCalls, Severity: contract.Error, Final: true,
		Reason: "Its golden would fail on the next run, so an update that sees this writes nothing.",
		Fix:    "Mask what varies, or make the server's answer the same each time.",
	}
	resultRandom = &contract.Rule{
		ID: "result-looks-random", Check: contract.CheckCalls, Severity: contract.Warning, Final: true,
		Reason: "An update cannot tell whether the value is fixed. If it is not, the golden fails on a later run.",
		Fix:    "Mask the value, unless it is fixed.",
	}
)

// unstable finds, on an update, what would make the goldens of the calls flake.
func (o *Outcome) unstable() []contract.Finding {
	if !o.plan.Mode.Writes() {
		return nil
	}
	instabilities := golden.Unstable(o.Snapshot.Calls, time.Now())
	masks := o.plan.masksFor(instabilities)
	var findings []contract.Finding
	for _, u := range instabilities {
		rule := resultUnstable
		if u.Suspicion {
			if rule = resultRandom; o.matchesGolden(u.Place) {
				continue // an earlier run saw the same value
			}
		}
		f := rule.At(u.Place, u.Message)
		if needed := masks[f.Subject()]; needed != nil && u.Mask != (golden.Mask{}) {
			f.Fix = "Add to the call, or for all calls: " + o.plan.SpellMasks(needed)
		}
		findings = append(findings, f)
	}
	return findings
}

// matchesGolden reports whether neither a call nor the whole folder has a mismatch.
func (o *Outcome) matchesGolden(call contract.Place) bool {
	return !slices.ContainsFunc(o.mismatches, func(f contract.Finding) bool {
		return f.File == "" || f.In == contract.InResult && f.Subject() == call.Subject()
	})
}

// masksFor returns the masks that each call lacks, by its ID.
func (p *plan) masksFor(instabilities []golden.Instability) map[string][]golden.Mask {
	masks := map[string][]golden.Mask{}
	for _, u := range instabilities {
		id := u.Place.Subject()
		if u.Mask != (golden.Mask{}) && !slices.Contains(slices.Concat(p.Masks, p.Calls[u.Call].Masks, masks[id]), u.Mask) {
			masks[id] = append(masks[id], u.Mask)
		}
	}
	return masks
}

// masksSince returns the masks that would make calls match their goldens. A
// value that the server picks once in a run shows in no other way.
func (p *plan) masksSince(recorded, calls []contract.Call) map[string][]golden.Mask {
	byID := map[string]contract.Call{}
	for _, c := range recorded {
		byID[c.ID()] = c
	}
	calls = slices.Clone(calls)
	for i, c := range calls {
		was, known := byID[c.ID()]
		if !known || !jsonv.Equal(jsonv.Of(was.Arguments), jsonv.Of(c.Arguments)) {
			was = c // another question is no repeat
		}
		calls[i].Again = &was.Answer
	}
	return p.masksFor(golden.Unstable(calls, time.Now()))
}
