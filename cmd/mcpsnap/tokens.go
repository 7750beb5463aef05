package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

// showTokens shows where the tokens of a server go, or those of each in the config.
func showTokens(ctx context.Context, inv *invocation) error {
	sources, err := inv.subjects()
	if err != nil || sources == nil {
		return cmp.Or(err, noConfig(nameSource))
	}
	servers := make([]report.Footprint, len(sources))
	for i, s := range sources {
		if servers[i], err = s.footprint(ctx); err != nil && len(sources) > 1 {
			return s.blame(err)
		} else if err != nil {
			return err
		}
	}
	if err := report.WriteTokens(os.Stdout, servers, inv.reportOptions()); err != nil {
		return err
	}
	for i, s := range sources {
		if total, budget := servers[i].Cost.Total, s.job.Budget; budget > 0 && total > budget {
			complain(fmt.Sprintf("%s: the total of %d tokens is over the budget of %d", s.label, total, budget))
			err = errFaults
		}
	}
	return err
}

func (s source) footprint(ctx context.Context) (report.Footprint, error) {
	f := report.Footprint{Name: s.label, Encoding: cmp.Or(s.job.Encoding, "o200k_base")}
	counter, err := tokens.Encoding(f.Encoding)
	if err != nil {
		return f, err
	}
	s.job.Calls = nil
	v, err := s.load(ctx)
	if err != nil {
		return f, err
	}
	pass := check.NewPass(v.Snapshot)
	f.Cost, f.Unread, f.Waste = tokens.Measure(pass, counter), tokens.MeasureUnread(pass, counter), tokens.Waste(pass, counter)
	return f, nil
}
