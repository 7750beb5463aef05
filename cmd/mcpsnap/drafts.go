package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/cmd/mcpsnap/internal/gotest"
	"github.com/mcpsnap/mcpsnap/cmd/mcpsnap/internal/scaffold"
	"github.com/mcpsnap/mcpsnap/internal/handoff"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// printDrafts prints sample calls for the tools that have none. It calls no
// tool, and writes no file.
func printDrafts(ctx context.Context, inv *invocation) error {
	inv.NoCalls = true
	if slices.ContainsFunc(inv.operands, isPackagePattern) {
		return printGoDrafts(ctx, inv, inv.operands)
	}
	sources, err := inv.subjects()
	if err != nil {
		return err
	}
	if sources == nil {
		return printGoDrafts(ctx, inv, []string{"./..."})
	}
	var runs []suite.Result
	for _, s := range sources {
		r := suite.Result{Name: cmp.Or(s.job.Name, s.label)}
		if v, err := s.load(ctx); err != nil {
			r.Failure = err.Error()
		} else {
			r.Name, r.Drafts = cmp.Or(s.job.Name, v.Snapshot.Name, s.label), suite.Drafts(v.Snapshot, s.job.Calls)
		}
		runs = append(runs, r)
	}
	return writeDrafts(scaffold.YAML, runs)
}

// isPackagePattern tells Go packages from a golden folder, a file and a URL.
func isPackagePattern(operand string) bool {
	info, _ := os.Stat(operand)
	golden, _ := os.Stat(filepath.Join(operand, store.ServerFile))
	return strings.HasSuffix(operand, "...") || info != nil && info.IsDir() && golden == nil
}

func printGoDrafts(ctx context.Context, inv *invocation, patterns []string) error {
	runs, err := gotest.Run(ctx, patterns, suite.Compare, handoff.Request{Settings: inv.Settings})
	if errors.Is(err, gotest.ErrNoModule) {
		return noConfig(nameSource)
	} else if err != nil {
		return err
	}
	// Results with findings are about orphaned folders and skipped tests, and have no drafts.
	return writeDrafts(scaffold.Go, slices.DeleteFunc(runs, func(r suite.Result) bool { return r.Findings != nil }))
}

func writeDrafts(syntax scaffold.Syntax, runs []suite.Result) (verdict error) {
	var texts []string
	for _, r := range runs {
		if r.Failure != "" {
			verdict = errReported
			complain(failureText(r, len(runs) > 1))
		} else {
			texts = append(texts, syntax.Calls(r.Name, r.Drafts))
		}
	}
	_, err := fmt.Print(strings.Join(texts, "\n"))
	return cmp.Or(err, verdict)
}
