// Package snapshot is the check that a server is what its goldens record.
package snapshot

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

const updateFix = "If the change is meant, run mcpsnap -update and commit the goldens."

var (
	missing = &contract.Rule{
		ID: "golden-missing", Check: contract.CheckSnapshot, Severity: contract.Error, Final: true,
		Reason: "The server offers something that no golden records, so nobody has reviewed it.",
		Fix:    updateFix,
	}
	// Orphaned is also the rule for a whole folder that nothing owns.
	Orphaned = &contract.Rule{
		ID: "golden-orphaned", Check: contract.CheckSnapshot, Severity: contract.Error, Final: true,
		Reason: "A golden records something that is gone. Clients that rely on it will fail.",
		Fix:    updateFix,
	}
	changed = &contract.Rule{
		ID: "golden-mismatch", Check: contract.CheckSnapshot, Severity: contract.Error, Final: true,
		Reason: "What clients see is no longer what was reviewed.",
		Fix:    updateFix,
	}
)

// Options hold the comparison with the goldens, and the advice to go with it.
type Options struct {
	Mismatches []store.Mismatch
	// UpdateCommand is what this user runs to update. Without it, the advice is general.
	UpdateCommand string
	// First says that there are no goldens yet.
	First bool
	// Masks spells, by call, the masks that would make it match its golden.
	Masks map[string]string
}

// New returns the check.
func New(opts Options) check.Check {
	return check.Check{
		Name:  contract.CheckSnapshot,
		Rules: []*contract.Rule{missing, Orphaned, changed, Skipped},
		Run:   func(*check.Pass) []contract.Finding { return opts.Findings() },
	}
}

// Findings returns one for each mismatch.
func (o Options) Findings() (findings []contract.Finding) {
	rules := map[store.MismatchKind]*contract.Rule{store.Missing: missing, store.Orphaned: Orphaned, store.Changed: changed}
	for _, m := range o.Mismatches {
		f := rules[m.Kind].At(m.Place, m.Message)
		f.Detail = m.Detail
		if o.UpdateCommand != "" {
			f.Fix = "If the server is right, run " + o.UpdateCommand
		}
		if o.First {
			f.Fix += "; give mcpsnap -accept in place of -update to accept today's findings too"
		} else if masks := o.Masks[f.Subject()]; masks != "" && f.In == contract.InResult {
			f.Fix += "; if this changes on every run, first add to the call: " + masks
		}
		findings = append(findings, f)
	}
	return findings
}
