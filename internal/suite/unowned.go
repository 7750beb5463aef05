package suite

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/snapshot"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// This file is about goldens that no job checks, which would pass for ever.

// FoldersIn returns the golden folders in parent, but for the given ones.
func FoldersIn(parent string, except []string) (folders []string) {
	entries, _ := os.ReadDir(parent) // where it cannot be read, no goldens can
	for _, entry := range entries {
		folder := filepath.Join(parent, entry.Name())
		if slices.ContainsFunc(except, func(other string) bool { return SameFolder(folder, other) }) {
			continue
		}
		if data, err := text.ReadFile(filepath.Join(folder, store.ServerFile)); err == nil && jsonv.Of(data).Get("format").Kind() == jsonv.Number {
			folders = append(folders, folder)
		}
	}
	return folders
}

// SameFolder reports whether two paths lead to one folder.
func SameFolder(a, b string) bool {
	if !strings.EqualFold(filepath.Base(a), filepath.Base(b)) {
		return false
	}
	x, _ := os.Stat(a)
	y, _ := os.Stat(b)
	return os.SameFile(x, y)
}

// Orphaned returns the result for a golden folder that nothing owns, or none if
// the settings turn that rule off.
func Orphaned(name, folder, message, fix string, settings config.Settings) []Result {
	dir := filepath.ToSlash(folder)
	f := snapshot.Orphaned.At(contract.Place{File: path.Join(dir, store.ServerFile), Line: 1}, message)
	f.Reason, f.Fix = "Nothing holds a server to them, so what that server has lost would go unseen.", fix
	return alone(Result{Name: name, Dir: dir}, f, settings)
}

// Skipped returns the result for a suite whose test was skipped, likewise.
func Skipped(name, why string, settings config.Settings) []Result {
	f := snapshot.Skipped.At(contract.Place{}, strings.TrimSuffix("the test was skipped: "+why, ": "))
	return alone(Result{Name: name, Skipped: true}, f, settings)
}

// alone gives a result its one finding, at the user's severity.
func alone(r Result, f contract.Finding, settings config.Settings) []Result {
	if f.Severity = cmp.Or(settings.Rules[f.Rule.ID], f.Severity); f.Severity == contract.Off {
		return nil
	} else if settings.Strict {
		f.Severity = contract.Error
	}
	r.Checks, r.Findings = []contract.Check{f.Rule.Check}, []contract.Finding{f}
	return []Result{r}
}
