package suite

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/snapshot"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// This file is about goldens that no job checks, which would pass for ever.

// Orphaned returns the result for a golden folder that nothing owns, or none if
// the settings turn that rule off.
func Orphaned(name, folder, message, fix string, settings config.Settings) []Result {
	dir := filepath.ToSlash(folder)
	f := snapshot.Orphaned.At(contract.Place{File: path.Join(dir, store.ServerFile), Line: 1}, message)
	f.Reason, f.Fix = "Nothing holds a server to them, so what that server has lost would go unseen.", fix
	return withFinding(Result{Name: name, Dir: dir}, f, settings)
}

// Skipped returns the result for a suite whose test was skipped, likewise.
func Skipped(name, why string, settings config.Settings) []Result {
	f := snapshot.Skipped.At(contract.Place{}, strings.TrimSuffix("the test was skipped: "+why, ": "))
	return withFinding(Result{Name: name, Skipped: true}, f, settings)
}

// withFinding gives a result its one finding, at the user's severity.
func withFinding(r Result, f contract.Finding, settings config.Settings) []Result {
	f.Severity = cmp.Or(settings.Rules[f.Rule.ID], f.Severity)
	if f.Severity == contract.Off {
		return nil
	}
	if settings.Strict {
		f.Severity = contract.Error
	}
	r.Checks, r.Findings = []contract.Check{f.Rule.Check}, []contract.Finding{f}
	return []Result{r}
}
