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

	"golang.org/x/sync/errgroup"

	"github.com/mcpsnap/mcpsnap/cmd/mcpsnap/internal/gotest"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/config/yamlfile"
	"github.com/mcpsnap/mcpsnap/internal/handoff"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/suite"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// maxServers is how many servers of a config run at once.
const maxServers = 8

const (
	nameSource = "name a golden folder, a JSON file, - for standard input, a URL, or -- CMD"
	useDashes  = "a server's command goes after --"
)

// noConfig says what to do in a folder without a config. Someone who has only
// strayed below theirs is sent back to it, and not told to write a second.
func noConfig(advice string) error {
	if above := yamlfile.FindAbove(); above != "" {
		advice = fmt.Sprintf("run mcpsnap in %s, which has one, or pass -config %s", filepath.Dir(above), above)
	}
	return fmt.Errorf("there is no %s here; %s", yamlfile.FileName, advice)
}

// checkServers holds servers to their goldens, or updates those.
func checkServers(ctx context.Context, inv *invocation) error {
	if len(inv.operands) > 0 && !config.IsURL(inv.operands[0]) {
		return checkPackages(ctx, inv, inv.operands)
	}
	sources, err := inv.subjects()
	switch {
	case err != nil:
		return err
	case sources == nil:
		return checkPackages(ctx, inv, []string{"./..."})
	}
	return inv.reportRuns(ctx, inv.withOrphans(sources, runAll(ctx, sources)))
}

// lint runs the checks that need no goldens.
func lint(ctx context.Context, inv *invocation) error {
	sources, err := inv.subjects()
	if err != nil || sources == nil {
		return cmp.Or(err, noConfig(nameSource))
	}
	return inv.reportRuns(ctx, inv.placeSources(sources, runAll(ctx, sources)))
}

func runAll(ctx context.Context, sources []source) []suite.Result {
	runs := make([]suite.Result, len(sources))
	var group errgroup.Group
	group.SetLimit(maxServers)
	for i, s := range sources {
		group.Go(func() error {
			runs[i] = s.run(ctx)
			runs[i].Name = cmp.Or(runs[i].Name, s.label)
			return nil
		})
	}
	_ = group.Wait() // each run holds its own failure
	return runs
}

func (s source) run(ctx context.Context) suite.Result {
	if s.path != "" {
		v, err := s.load(ctx)
		if err != nil {
			return suite.Result{Failure: secret.Hide(err.Error())}
		}
		if v.Snapshot.CallsOnly {
			return suite.Result{Failure: s.label + " holds only sample calls; name the golden folder that holds the tools"}
		}
		s.job.Goldens = v.Dir
		r := suite.RunOn(v.Snapshot, v.Files, s.job).Result
		if locate := v.Locator(); v.File != "" {
			for i := range r.Findings {
				locate(&r.Findings[i].Place)
			}
		}
		return r
	}
	defer showProgress(&s.job)()
	outcome := suite.Run(ctx, s.job)
	if ctx.Err() != nil {
		return suite.Result{Name: outcome.Name, Failure: errInterrupted.Error()}
	}
	outcome.Write()
	return outcome.Result
}

func checkPackages(ctx context.Context, inv *invocation, patterns []string) error {
	if inv.argv != nil || inv.urls != nil {
		return fmt.Errorf("%q is no command%s", patterns[0], commandHint(patterns[0]))
	}
	const why = "does not go with Go packages, whose tests say this themselves"
	if err := inv.refuse(why, "dir", "call", "header", "mask", "config", "server"); err != nil {
		return err
	}
	for _, pattern := range patterns {
		info, err := os.Stat(pattern)
		switch {
		case err == nil && !info.IsDir() && !strings.HasSuffix(pattern, ".go"):
			return fmt.Errorf("%s is a file; %s. Use mcpsnap lint for a saved tool list, and -config for a config", pattern, useDashes)
		case err != nil && inv.Record && inv.RecordOnly == nil && !strings.Contains(pattern, "/") && !strings.Contains(pattern, "..."):
			return fmt.Errorf("%q is no package; to record one call, write -record=%s", pattern, pattern)
		case err != nil && !strings.ContainsAny(pattern, "./") && commandHint(pattern) != "":
			return fmt.Errorf("%q is no command%s", pattern, commandHint(pattern))
		}
	}
	job := suite.Job{Mode: inv.mode()}
	stop := showProgress(&job)
	job.Progress("go test")
	runs, err := gotest.Run(ctx, patterns, job.Mode, handoff.Request{Settings: inv.Settings})
	stop()
	switch noModule := errors.Is(err, gotest.ErrNoModule); {
	case noModule && len(inv.operands) > 0:
		return fmt.Errorf("%q is no command, nor a package that can be checked from here; %s, and mcpsnap help has the rest", patterns[0], useDashes)
	case noModule:
		return noConfig("write one with mcpsnap init -- CMD, or see mcpsnap help")
	case err != nil:
		return err
	}
	return inv.reportRuns(ctx, runs)
}

func commandHint(typed string) string {
	known := []string{"-update", "-accept", "-record", "-probe"}
	for _, c := range commands() {
		known = append(known, c.name)
	}
	return text.Hint(typed, known)
}

// reportRuns ends an update, and prints the report, and each failure on standard error as well.
func (inv *invocation) reportRuns(ctx context.Context, runs []suite.Result) error {
	suite.TidyShared(ctx, inv.job(config.Server{}), runs)
	var reported []suite.Result
	var verdict error
	if slices.ContainsFunc(runs, suite.Result.Fails) {
		verdict = errFaults
	}
	for _, r := range runs {
		if r.Failure != "" {
			verdict = errReported
			complain(failureText(r, len(runs) > 1))
		}
		// People see both streams, and need a bare failure only once.
		if inv.format != report.Text || r.Checks != nil || len(runs) > 1 {
			reported = append(reported, r.Rebase(inv.showPath))
		}
	}
	verdict = cmp.Or(inv.checkRecorded(runs), verdict)
	if reported == nil {
		return verdict
	}
	return cmp.Or(report.WriteChecks(os.Stdout, reported, inv.reportOptions()), verdict)
}

func failureText(r suite.Result, named bool) string {
	if named {
		return r.Name + ": " + r.Failure
	}
	return r.Failure
}
