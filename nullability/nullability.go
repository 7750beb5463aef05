// Package nullability finds the fields of a tool's schemas that admit null.
//
// A null in an output makes every client handle two spellings of "nothing", and
// a server that strips nulls then fails its own schema. [Check] judges a whole
// snapshot, and [Paths] one schema.
package nullability

import (
	"encoding/json"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

var (
	outputNullable = &contract.Rule{
		ID: "output-nullable", Check: contract.CheckNullability, Severity: contract.Error,
		Reason: "Clients must then handle null; a server that strips nulls fails its own schema.",
		Fix:    "Take null out of the schema. Leave the field out when it is empty, and send [] for an empty list.",
	}
	inputNullable = &contract.Rule{
		ID: "input-nullable", Check: contract.CheckNullability, Severity: contract.Warning,
		Reason: "A model cannot tell null from leaving the argument out, and some clients refuse a type that is a list.",
		Fix:    "Take null out of the schema and make the argument optional. To clear a field, document a word for it.",
	}
	untypedField = &contract.Rule{
		ID: "untyped-field", Check: contract.CheckNullability, Severity: contract.Warning,
		Reason: "A field without a type admits anything, null included, and some clients send every such argument as a string.",
		Fix:    "Give the field a type. In Go, replace any with a concrete type.",
	}
)

// The fixes for a null that is spelt as go-sdk spells it.
var goFixes = map[contract.Part]string{
	contract.InInput: "go-sdk infers null for every slice and pointer. " +
		"Set the tool's InputSchema to core.InputSchemaFor[In](), which has no null.",
	contract.InOutput: "go-sdk infers null for every slice and pointer. " +
		"Set the tool's OutputSchema to core.SchemaFor[Out](), which has no null, and tag those fields omitempty or never leave them nil.",
}

// Rules returns the rules of the check.
func Rules() []*contract.Rule { return []*contract.Rule{outputNullable, inputNullable, untypedField} }

// Check returns a finding for each field of each tool that admits null.
func Check(s *contract.Snapshot) []contract.Finding {
	var findings []contract.Finding
	for _, tool := range s.Tools {
		def := jsonv.Of(tool.Raw)
		for _, part := range contract.SchemaParts() {
			for _, f := range find(schema.New(def.Get(part.Key))) {
				// What the root of a schema must be is for other checks to say.
				if f.path != "" || f.verdict == spelt && part.In == contract.InOutput {
					findings = append(findings, f.finding(tool.Name, part))
				}
			}
		}
	}
	return findings
}

func (f field) finding(tool string, part contract.SchemaPart) contract.Finding {
	place := part.Place(tool, f.path, f.node.Pointer())
	if f.verdict == silent {
		return untypedField.At(place, place.Where()+" has no type")
	}
	rule := outputNullable
	if part.In == contract.InInput {
		rule = inputNullable
	}
	finding := rule.At(place, place.Where()+" admits null")
	if types := schema.TypeNames(f.node.Value); len(types) == 2 && types[0] == "null" {
		finding.Fix = goFixes[part.In]
	}
	return finding
}

// Paths returns the paths, such as notes[].due, at which a JSON Schema says that
// null is allowed. The root's path is empty. Fields that merely have no type are
// left out, and a recursive field appears once.
func Paths(jsonSchema json.RawMessage) ([]string, error) {
	doc, err := schema.Parse(jsonSchema)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, f := range find(doc) {
		if f.verdict == spelt {
			paths = append(paths, f.path)
		}
	}
	return paths, nil
}
