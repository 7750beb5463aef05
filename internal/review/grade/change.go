// Package grade judges each difference between two snapshots of a server by
// what it does to the server's callers.
package grade

import (
	"encoding/json"

	"github.com/mcpsnap/mcpsnap/contract"
)

// A Grade is what a change means for existing callers.
type Grade string

// Breaking changes fail some caller that worked. Review changes need a
// person's judgment. Safe changes fail no caller.
const (
	Breaking Grade = "breaking"
	Review   Grade = "review"
	Safe     Grade = "safe"
)

// A Change is one edit to a server's contract.
type Change struct {
	// Rule is the permanent ID of the kind of edit, as breaks.txt names it.
	Rule  string
	Grade Grade
	contract.Place
	// Message says what changed, on one line. It names the part and the
	// path, but not the tool, so that the same edit to many tools reads the same.
	Message string
	// Witness proves a break in a schema: arguments that only the old schema
	// accepts, or a result that only the new one allows.
	Witness json.RawMessage `json:",omitempty"`
	// OldText and NewText are the two versions of changed prose.
	OldText, NewText string
	// Texts are the descriptions that came with something new.
	Texts []Text `json:",omitempty"`
	// Reason and Fix are set if the change is a finding that only the new
	// version has. Rule is then that of the finding.
	Reason, Fix string
	// Acknowledged is the reason that breaks.txt gives for an intended break.
	Acknowledged string
	// Repeated says that breaks.txt has only lines for an earlier break at this place.
	Repeated bool
}

// BreaksSchema reports whether the change leaves a whole schema unusable.
func (c Change) BreaksSchema() bool { return c.Rule == schemaBroken.ID }

// IsRemark reports whether the change is no edit to the server: it is a finding
// on one, or a sample call that was dropped.
func (c Change) IsRemark() bool { return c.Reason != "" || c.Rule == callRemoved.ID }
