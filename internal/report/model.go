// Package report puts findings, changes and token counts into words, in each
// of the formats that people and their tools read.
package report

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
)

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
