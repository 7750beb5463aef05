package suite

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/probe"
	"github.com/mcpsnap/mcpsnap/internal/config"
)

// probes reports whether the user asked to have any sample call varied.
func (p *plan) probes() bool {
	return p.Probe || slices.ContainsFunc(p.Calls, func(c config.Call) bool { return c.Probe })
}

// probe varies those sample calls that the user asked to have varied, and counts
// the variations.
func (r *recorder) probe(ctx context.Context) (findings []contract.Finding, variations int) {
	probed := false
	for i, c := range r.snapshot.Calls {
		listed, ok := r.tools[c.Name]
		probed = probed || r.probesUpstreamOf(i)
		if c.Method != contract.CallTool || !ok || !r.Calls[i].Probe && !r.Probe || c.Failed() {
			continue
		}
		tool := check.NewTool(listed)
		if !r.Calls[i].Probe && !tool.ReadOnly() {
			continue
		}
		probed = true
		found, tried := probe.Edges(tool, c, func(args json.RawMessage) contract.Answer {
			varied := r.seen.samples[i]
			varied.Arguments = args
			if answer, own := r.makeExtra(ctx, i, varied); own || answer.Failure != "" {
				return answer
			}
			return contract.Answer{} // which gives nothing to judge by
		})
		findings, variations = append(findings, found...), variations+tried
	}
	if r.Probe && !probed {
		return []contract.Finding{probe.NothingProbed()}, 0
	}
	return findings, variations
}
