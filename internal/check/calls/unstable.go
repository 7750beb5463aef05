package calls

import (
	"slices"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store"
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
func (m *Masking) unstable() []contract.Finding {
	if !m.Updating {
		return nil
	}
	instabilities := store.Unstable(m.Calls, time.Now())
	masks := m.masksFor(instabilities)
	var findings []contract.Finding
	for _, u := range instabilities {
		rule := resultUnstable
		if u.Suspicion {
			rule = resultRandom
			if m.matchesGolden(u.Place) {
				continue // an earlier run saw the same value
			}
		}
		f := rule.At(u.Place, u.Message)
		if needed := masks[f.Subject()]; needed != nil && u.Mask != (store.Mask{}) {
			if advice, areMasks := m.advise(m.Calls[u.Call], needed); areMasks {
				f.Fix = addToCall + advice
			} else {
				f.Fix = "Most of the result varies. Add to the call: " + advice
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// matchesGolden reports whether neither a call nor the whole folder has a mismatch.
func (m *Masking) matchesGolden(call contract.Place) bool {
	return !slices.ContainsFunc(m.Mismatches, func(f store.Mismatch) bool {
		return f.File == "" || f.In == contract.InResult && f.Subject() == call.Subject()
	})
}

// masksFor returns the masks that each call lacks, by its ID.
func (m *Masking) masksFor(instabilities []store.Instability) map[string][]store.Mask {
	masks := map[string][]store.Mask{}
	for _, u := range instabilities {
		id := u.Place.Subject()
		if u.Mask != (store.Mask{}) && !slices.Contains(slices.Concat(m.All, m.Own[u.Call], masks[id]), u.Mask) {
			masks[id] = append(masks[id], u.Mask)
		}
	}
	return masks
}

// maxAdvised is the most bytes of a result for which a failing check looks for
// masks. The search takes some hundred times that in memory.
const maxAdvised = 256 << 10

// AdviceSince spells, by call, the masks or the shape that would make it match its golden. A
// value that the server picks once in a run shows in no other way.
func (m *Masking) AdviceSince(recorded *contract.Snapshot) map[string]string {
	recorded, now := store.Align(recorded, &contract.Snapshot{Calls: m.Calls})
	byID := map[string]contract.Call{}
	for _, c := range recorded.Calls {
		byID[c.ID()] = c
	}
	calls := slices.Clone(now.Calls)
	for i, c := range calls {
		was, known := byID[c.ID()]
		if !known || !jsonv.Equal(jsonv.Of(was.Arguments), jsonv.Of(c.Arguments)) {
			was = c // with other arguments, the recorded call is no repeat of this one
		}
		if max(len(c.Result), len(was.Result)) > maxAdvised {
			calls[i].Answer = contract.Answer{}
		}
		calls[i].Again = &was.Answer
	}
	advice := map[string]string{}
	// Another type than in the golden is far likelier a change than chance.
	differences := slices.DeleteFunc(store.Unstable(calls, time.Now()), func(u store.Instability) bool { return u.NewType })
	masks := m.masksFor(differences)
	for _, c := range calls {
		if needed := masks[c.ID()]; needed != nil {
			advice[c.ID()], _ = m.advise(c, needed)
		}
	}
	return advice
}
