package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

// showTokens shows where a server's tokens go.
func showTokens(ctx context.Context, inv *invocation) error {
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
	counter, err := tokens.Encoding(encoding)
	if err != nil {
		return err
	}
	v, err := s.load(ctx)
	if err != nil {
		return err
	}
	pass := check.NewPass(v.Snapshot)
	cost := tokens.Measure(pass, counter)
	if err := report.WriteTokens(os.Stdout, cost, tokens.Waste(pass, counter), encoding, inv.reportOptions()); err != nil {
		return err
	}
	if budget := s.job.Budget; budget > 0 && cost.Total > budget {
		complain(fmt.Sprintf("the total of %d tokens is over the budget of %d", cost.Total, budget))
		return errFaults
	}
	return nil
}
