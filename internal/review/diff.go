package review

import (
	"path"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// A Diff is the graded way from one version of a server to another.
type Diff struct {
	// Name is the golden folder, or says which two sources were compared.
	Name string
	// Note says what the folder was compared with, if not with itself at the base.
	Note    string
	Changes []grade.Change
	// Old and New are the token counts of the two versions.
	Old, New contract.Tokens
	// Dir is the golden folder of the new version, and File its saved list, if it has one.
	Dir, File string
	FailOn    Threshold
}

// Fails reports whether some change fails the review.
func (d Diff) Fails() bool { return slices.ContainsFunc(d.Changes, d.FailOn.Fails) }

// BreaksFile is where an intended break is acknowledged, and is empty if the new
// version has no golden folder.
func (d Diff) BreaksFile() string {
	if d.Dir == "" {
		return ""
	}
	return path.Join(d.Dir, store.BreaksFile)
}

// Bump is the least step of a semantic version that covers the changes: major,
// minor, patch or none.
func Bump(diffs ...Diff) string {
	step := "none"
	for _, d := range diffs {
		for _, c := range d.Changes {
			switch {
			case c.Grade == grade.Breaking:
				return "major"
			case c.IsRemark():
			case c.OldText == c.NewText:
				step = "minor"
			case step == "none":
				step = "patch"
			}
		}
	}
	return step
}

// A Threshold is the mildest kind of change that fails a review. The zero
// Threshold is FailOnBreaking.
type Threshold string

// The thresholds, by the names that -fail-on takes.
const (
	FailOnBreaking Threshold = "breaking"
	FailOnReview   Threshold = "review"
	FailOnAny      Threshold = "any"
	FailOnNone     Threshold = "none"
)

// Fails reports whether a change fails the review.
func (t Threshold) Fails(c grade.Change) bool {
	if c.Acknowledged != "" || t == FailOnNone {
		return false
	}
	return c.Grade == grade.Breaking || t == FailOnAny || t == FailOnReview && c.Grade == grade.Review
}
