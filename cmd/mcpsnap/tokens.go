package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mcpsnap/mcpsnap/footprint"
	"github.com/mcpsnap/mcpsnap/internal/report"
)

// tokens shows where a server's tokens go.
func tokens(ctx context.Context, inv *invocation) error {
	sources, err := inv.subjects()
	switch {
	case err != nil || sources == nil:
		return cmp.Or(err, errNoSource)
	case len(sources) > 1:
		return errors.New("tokens takes one server; choose it with -server")
	}
	s := sources[0]
	s.job.Calls = nil
	encoding := cmp.Or(s.job.Encoding, "o200k_base")
	counter, err := footprint.Encoding(encoding)
	if err != nil {
		return err
	}
	v, err := s.load(ctx)
	if err != nil {
		return err
	}
	cost := footprint.Measure(v.Snapshot, counter)
	if err := report.WriteTokens(os.Stdout, cost, footprint.Waste(v.Snapshot, counter), encoding, inv.reportOptions()); err != nil {
		return err
	}
	if budget := s.job.Budget; budget > 0 && cost.Total > budget {
		complain(fmt.Sprintf("the total of %d tokens is over the budget of %d", cost.Total, budget))
		return errFaults
	}
	return nil
}
