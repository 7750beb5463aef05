// Package nullability finds the fields of a tool's schemas that admit null.
//
// A null in an output makes every client handle two spellings of "nothing", and
// a server that strips nulls then fails its own schema. [Check] judges a whole
// snapshot, and [Paths] one schema.
package nullability

import (
	"encoding/json"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/nullability"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// Rules returns the rules of the check.
func Rules() []*contract.Rule { return nullability.New().Rules }

// Check returns a finding for each field of each tool that admits null.
func Check(s *contract.Snapshot) []contract.Finding { return nullability.New().On(s) }

// Paths returns the paths, such as notes[].due, at which a JSON Schema says that
// null is allowed. The root's path is empty. Fields that merely have no type are
// left out, and a recursive field appears once.
func Paths(jsonSchema json.RawMessage) ([]string, error) {
	doc, err := schema.Parse(jsonSchema)
	if err != nil {
		return nil, err
	}
	return nullability.Paths(doc), nil
}
