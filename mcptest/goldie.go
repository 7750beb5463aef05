package mcptest

import (
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// assertGoldens has goldie compare each pair's file in dir, with our equality
// and with the finding for that file as its diff. It returns the other findings.
func assertGoldens(t *testing.T, dir string, pairs []store.Pair, findings []contract.Finding) []contract.Finding {
	t.Helper()
	// GOLDIE_UPDATE is meant for the user's own goldens. Under it goldie would
	// overwrite ours, which only a whole update may do.
	if *UpdateFlag() {
		return findings
	}
	for _, pair := range pairs {
		isEqual := func(fresh, stored []byte) bool { return store.Same(pair.Name, store.AsLoaded(stored), fresh) }
		explain := func(_, _ string) string {
			i := slices.IndexFunc(findings, func(f contract.Finding) bool { return f.File == path.Join(dir, pair.Name) })
			if i < 0 {
				return report.Plain(pair.Name + " was changed while the test ran")
			}
			text := report.Findings(findings[i : i+1])
			findings = slices.Delete(slices.Clone(findings), i, i+1)
			return text
		}
		goldie.New(t, goldie.WithFixtureDir(filepath.FromSlash(dir)), goldie.WithNameSuffix(""),
			goldie.WithEqualFn(isEqual), goldie.WithDiffFn(explain)).Assert(t, pair.Name, pair.Fresh)
	}
	return findings
}
