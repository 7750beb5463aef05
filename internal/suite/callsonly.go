package suite

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/probe"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/zerovalue"
)

// ownFindings returns the findings that are the job's to report. One that exists
// for its calls leaves the lint of the lists to the suite that records them. It
// keeps what its own options ask for: probes, and a table of annotations.
func (p *plan) ownFindings(findings []contract.Finding) []contract.Finding {
	if !p.CallsOnly {
		return findings
	}
	lints := []contract.Check{contract.CheckNullability, contract.CheckAnnotations, contract.CheckCompatibility}
	probes := slices.Concat(probe.Rules(), zerovalue.Rules())
	return slices.DeleteFunc(findings, func(f contract.Finding) bool {
		ofCall := f.In == contract.InArguments || f.In == contract.InResult
		return slices.Contains(lints, f.Rule.Check) && !ofCall && !f.Rule.Final && !slices.Contains(probes, f.Rule)
	})
}
