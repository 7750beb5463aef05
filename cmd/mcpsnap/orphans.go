package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/cmd/mcpsnap/internal/gotest"
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/snapshot"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/config/yamlfile"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/suite"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// withOrphans adds to the results of a check what is to be said of the golden
// folders beside theirs. It does not look beside a folder that -dir names.
func (inv *invocation) withOrphans(sources []source, runs []suite.Result) []suite.Result {
	switch {
	case inv.dir != "":
		return runs
	case inv.argv == nil && inv.urls == nil && len(inv.operands) == 0:
		return append(runs, inv.orphansOfConfig(sources)...)
	}
	// With no config, nothing tells a renamed server from a second one.
	if r := &runs[0]; r.Written != nil && slices.Contains(r.Written.Added, store.ServerFile) {
		if others := unowned(".", config.GoldenRoot, []string{r.Dir}); others != nil {
			f := snapshot.Orphaned.At(contract.Place{}, "this update started a new golden folder, beside "+text.List(others, 8))
			f.Severity, f.Reason = contract.Warning, "The folder is named after the server's own name. If that has changed, nothing checks the old goldens any more."
			f.Fix = fmt.Sprintf("If the server was renamed, replace %s with its old folder and update again, so that the review shows what changed. -dir keeps one folder whatever the name.", r.Dir)
			r.Findings = append(r.Findings, f)
		}
	}
	return runs
}

// orphansOfConfig looks in the config's own root of goldens, and beside each
// folder that it names inside its own folder.
func (inv *invocation) orphansOfConfig(sources []source) (runs []suite.Result) {
	file := cmp.Or(inv.config, yamlfile.Find())
	home := filepath.Dir(file)
	parents, owned := []string{filepath.Join(home, config.GoldenRoot)}, []string(nil)
	for _, s := range sources {
		parent := filepath.Dir(s.job.Goldens)
		if way, err := filepath.Rel(home, parent); err == nil && filepath.IsLocal(way) && !slices.Contains(parents, parent) {
			parents = append(parents, parent)
		}
		owned = append(owned, s.job.Goldens)
	}
	for _, parent := range parents {
		if store.FoldersIn(parent, owned) == nil {
			continue // as is usual, and no other file need be read
		}
		for _, folder := range unowned(home, parent, slices.Concat(owned, yamlfile.Folders(file))) {
			runs = append(runs, suite.Orphaned(filepath.Base(folder), folder,
				fmt.Sprintf("no server in %s has the goldens in %s", file, filepath.ToSlash(folder)),
				"If the server was renamed, move the folder to its new name, so that the review shows what changed. If it is gone, delete the folder.",
				inv.Settings)...)
		}
	}
	return runs
}

// unowned returns the golden folders in parent that are neither among the owned
// ones, nor those of a config or a Go test in home.
func unowned(home, parent string, owned []string) []string {
	return slices.DeleteFunc(store.FoldersIn(parent, slices.Concat(owned, yamlfile.FoldersOfConfigs(home))), func(folder string) bool {
		return gotest.MayUse(home, filepath.Base(folder))
	})
}
