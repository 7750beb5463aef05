package report

import (
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
)

// Fails reports whether the run could not finish, or found an error.
func (r Run) Fails() bool {
	return r.Failure != "" || slices.ContainsFunc(r.Findings, func(f contract.Finding) bool { return f.Severity == contract.Error })
}

// Rebase returns the run with each of its paths passed through move.
func (r Run) Rebase(move func(path string) string) Run {
	rebase := func(path *string) {
		if *path != "" {
			*path = filepath.ToSlash(move(filepath.FromSlash(*path)))
		}
	}
	r.Findings, r.Changes = slices.Clone(r.Findings), slices.Clone(r.Changes)
	rebase(&r.Dir)
	for i := range r.Findings {
		rebase(&r.Findings[i].File)
	}
	for i := range r.Changes {
		rebase(&r.Changes[i].File)
	}
	return r
}
