package gotest

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/handoff"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// A skip is a test or subtest that was skipped, with its last line of output.
type skip struct{ name, why string }

// skippedSuites returns the skipped tests that would have run a suite. Most
// skip before they get to it, and are known by their goldens or their source.
func (t transcript) skippedSuites(found packages, answers []handoff.Answer) (skips []skip) {
	for _, dir := range slices.Sorted(maps.Keys(found.byDir)) {
		pkg := found.byDir[dir]
		if !slices.Contains(found.tested, pkg) {
			continue
		}
		for _, test := range declaredTests(dir) {
			for _, s := range t[scope{pkg, test.name}].skips {
				i := slices.IndexFunc(answers, func(a handoff.Answer) bool { return a.Dir == dir && a.Run.Name == s.name })
				if i >= 0 && answers[i].Run.Skipped || i < 0 && (test.usesHarness || hasGoldens(dir, s.name)) {
					skips = append(skips, skip{found.qualify(pkg, s.name), s.why})
				}
			}
		}
	}
	return skips
}

// hasGoldens reports whether a test, or one below it, has a golden folder.
func hasGoldens(dir, test string) bool {
	own := store.FolderOfTest(test)
	return slices.ContainsFunc(store.FoldersIn(filepath.Join(dir, config.GoldenRoot), nil), func(folder string) bool {
		return strings.HasPrefix(filepath.Base(folder)+".", own+".")
	})
}
