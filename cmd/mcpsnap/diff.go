package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/config/yamlfile"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/review"
)

// diff grades the changes between two sources, or since a git ref.
func diff(ctx context.Context, inv *invocation) error {
	compare := compareSources
	if slices.Contains(inv.given, "base") {
		compare = compareWithBase
	}
	diffs, err := compare(ctx, inv, review.Options{FailOn: inv.failOn, Settings: inv.Settings})
	if err != nil {
		return err
	}
	var verdict error
	if slices.ContainsFunc(diffs, review.Diff.Fails) {
		verdict = errFaults
	}
	return cmp.Or(report.WriteDiffs(os.Stdout, diffs, inv.reportOptions()), verdict)
}

func compareWithBase(ctx context.Context, inv *invocation, opts review.Options) ([]review.Diff, error) {
	switch {
	case inv.base == "":
		return nil, errors.New("-base is empty; name a git ref, such as origin/main")
	case len(inv.operands) > 0 || inv.argv != nil || inv.urls != nil:
		return nil, errors.New("diff -base takes no source; choose one golden folder with -dir")
	}
	if err := inv.refuse("needs a live server", "call", "mask", "header", "protocol", "capabilities"); err != nil {
		return nil, err
	}
	return review.SinceBase(ctx, review.Repository{
		Ref: inv.base, Only: inv.dir, Show: inv.showPath, ReadConfig: yamlfile.Outline, Folder: inv.job(config.Server{}).Folder,
	}, opts)
}

func compareSources(ctx context.Context, inv *invocation, opts review.Options) ([]review.Diff, error) {
	// With nothing before it, a second -- parts the old command from the new.
	commands := [][]string{inv.argv}
	if i := slices.Index(inv.argv, "--"); len(inv.operands) == 0 && inv.urls == nil && 0 < i && i < len(inv.argv)-1 {
		commands = [][]string{inv.argv[:i], inv.argv[i+1:]}
	}
	sources, err := inv.sources(commands...)
	switch {
	case err != nil:
		return nil, err
	case len(sources) != 2:
		return nil, errors.New("diff takes two sources, OLD and NEW, or -base REF, as in: mcpsnap diff -base main")
	case sources[0].path == "-" && sources[1].path == "-":
		return nil, errors.New("only one source can be standard input")
	case inv.dir != "":
		return nil, errors.New("-dir goes with -base; name a golden folder as a source")
	}
	// One after the other: two versions of a server may want the same port or files.
	var versions [2]review.Version
	for i, s := range sources {
		if versions[i], err = s.load(ctx); err != nil {
			return nil, err
		}
		if versions[i].Dir != "" {
			versions[i].Dir = filepath.ToSlash(inv.showPath(s.path))
		} else if versions[i].File != "" {
			versions[i].File = filepath.ToSlash(inv.showPath(s.path))
		}
	}
	d, err := review.Compare(sources[0].label+" → "+sources[1].label, versions[0], versions[1], opts)
	return []review.Diff{d}, err
}
