// Package annotations checks the hints by which clients decide whether to ask
// before they run a tool.
package annotations

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/annotations"
)

// Expected is one row of a table of annotations: a Title, and the booleans
// ReadOnly, Destructive, Idempotent and OpenWorld. What it leaves out is false,
// or empty, and so is OpenWorld, although the spec's default for that is true.
type Expected = annotations.Expected

// Rules returns the rules of the check.
func Rules() []*contract.Rule { return annotations.New(annotations.Options{}).Rules }

// Check returns the faults in the annotations of each tool. If expected is not
// nil, the server must have exactly its tools, with exactly its annotations.
func Check(s *contract.Snapshot, expected map[string]Expected) []contract.Finding {
	return annotations.New(annotations.Options{Expected: expected}).On(s)
}
