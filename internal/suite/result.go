package suite

import (
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// A Result is what is reported of one server. It survives encoding/json, which
// is how a test binary hands it to the command.
type Result struct {
	// Name is that of the server or of its test.
	Name string
	// Dir is the golden folder, and is empty for a lint. Like the File of each
	// place, it is a slash path from the directory that the report is read in.
	Dir string
	// Source is the file and line that the server is known from, in a lint.
	Source contract.Place
	// Failure says why the server could not be checked, or its goldens not written.
	Failure string
	// Skipped says that the test which would have checked the server was skipped.
	Skipped bool
	// Checks are those that ran.
	Checks []contract.Check
	// Findings are those that stand. A strict run has made its warnings errors.
	Findings []contract.Finding
	// Accepted counts the findings that accepted.txt excuses.
	Accepted int
	// NewlyAccepted are those of them that this run adds to the file.
	NewlyAccepted []contract.Finding
	// UnusedShared are the entries in the accepted.txt beside the folder that an update found no use for.
	UnusedShared []string
	// Changes grade the way from the goldens to the server, on a mismatch.
	Changes []grade.Change
	// Tools is the number of tools, Tokens the cost of them and the
	// instructions, and Budget its limit or zero.
	Tools, Tokens, Budget int
	// Uncalled lists the tools that have no sample call.
	Uncalled []string
	// Variations counts the varied sample calls that the probe made.
	Variations int
	// CallsLeftOut counts the sample calls that the user asked not to make.
	CallsLeftOut int
	// Drafts are all that a job returns which asks for them.
	Drafts []Draft
	// Recorded names the sample calls, and the start, that were made against the real upstreams.
	Recorded []string
	// Written is nil unless an update went through.
	Written *store.Written
}

// Fails reports whether the run could not finish, or found an error.
func (r Result) Fails() bool {
	return r.Failure != "" || slices.ContainsFunc(r.Findings, func(f contract.Finding) bool { return f.Severity == contract.Error })
}

// Rebase returns the run with each of its paths passed through move.
func (r Result) Rebase(move func(path string) string) Result {
	rebase := func(path *string) {
		if *path != "" {
			*path = filepath.ToSlash(move(filepath.FromSlash(*path)))
		}
	}
	r.Findings, r.Changes = slices.Clone(r.Findings), slices.Clone(r.Changes)
	rebase(&r.Dir)
	rebase(&r.Source.File)
	for i := range r.Findings {
		rebase(&r.Findings[i].File)
	}
	for i := range r.Changes {
		rebase(&r.Changes[i].File)
	}
	return r
}
