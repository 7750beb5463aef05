package calls

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

var (
	maskUnused = &contract.Rule{
		ID: "mask-unused", Check: contract.CheckCalls, Severity: contract.Warning,
		Reason: "A mask that matches nothing is mistyped or out of date, and the value that it was meant for may still flake.",
		Fix:    "Correct the mask or remove it. Paths start at the result's data, as in notes[].id.",
	}
	maskInvalid = &contract.Rule{
		ID: "mask-invalid", Check: contract.CheckCalls, Severity: contract.Error, Final: true,
		Reason: "The mask cannot be applied, so the value that it was meant for would reach a golden.",
		Fix:    "Correct the mask.",
	}
)

// A Masking is the user's masks, and what came of them.
type Masking struct {
	// All are the masks of every call, and Own those of each.
	All []store.Mask
	Own [][]store.Mask
	// Spell writes masks as the user would, and SpellShape is how they ask for a shape.
	Spell      func([]store.Mask) string
	SpellShape string
	// FixedPort reports whether a port is known to be the same on every run.
	FixedPort func(port string) bool
	// Calls are the masked calls, and Faults the masks that did nothing.
	Calls  []contract.Call
	Faults []store.MaskFault
	// Updating says that the calls are about to be recorded. Mismatches are
	// where they differ from the goldens so far.
	Updating   bool
	Mismatches []store.Mismatch
}

// MaskFindings returns a finding for each mask that did nothing.
func MaskFindings(faults []store.MaskFault) (findings []contract.Finding) {
	for _, f := range faults {
		rule := maskUnused
		if f.Invalid {
			rule = maskInvalid
		}
		findings = append(findings, rule.At(f.Place, f.Message))
	}
	return findings
}
