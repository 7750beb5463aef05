// Package report puts findings, changes and token counts into words, in each
// of the formats that people and their tools read.
package report

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/grade"
)

// A Run is the outcome of checking one server. It survives encoding/json, which
// is how a test binary hands it to the command.
type Run struct {
	// Name is that of the server or of its test.
	Name string
	// Dir is the golden folder, and is empty for a lint. Like the File of each
	// place, it is a slash path from the directory that the report is read in.
	Dir string
	// Failure says why the server could not be checked, or its goldens not written.
	Failure string
	// Checks are those that ran.
	Checks []contract.Check
	// Findings are those that stand. A strict run has made its warnings errors.
	Findings []contract.Finding
	// Accepted counts the findings that accepted.txt excuses.
	Accepted int
	// Changes grade the way from the goldens to the server, on a mismatch.
	Changes []grade.Change
	// Tools is the number of tools, Tokens the cost of them and the
	// instructions, and Budget its limit or zero.
	Tools, Tokens, Budget int
	// Uncalled lists the tools that have no sample call.
	Uncalled []string
	// Written is nil unless an update went through.
	Written *Written
}

// Written lists the files that an update touched, by their paths inside Dir.
type Written struct {
	Added, Changed, Removed []string
}

// A Diff is the graded way from one version of a server to another.
type Diff struct {
	// Name is the golden folder, or says which two sources were compared.
	Name    string
	Changes []grade.Change
	// Old and New are the token counts of the two versions.
	Old, New contract.Tokens
	// BreaksFile is where an intended break is acknowledged, and is empty if
	// the new version has no golden folder. Paste gives the line to add for a change.
	BreaksFile string
	Paste      func(grade.Change) string
	// Fails reports whether a change fails the run, given -fail-on.
	Fails func(grade.Change) bool
}
