// Package nullability is the check that finds the fields of schemas that admit null.
package nullability

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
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

// New returns the check.
func New() check.Check {
	return check.Check{Name: contract.CheckNullability, Rules: []*contract.Rule{outputNullable, inputNullable, untypedField}, Run: run}
}

func run(p *check.Pass) []contract.Finding {
	var findings []contract.Finding
	for _, tool := range p.Tools {
		for _, part := range check.SchemaParts() {
			for _, f := range find(tool.Schema(part)) {
				if part.In == contract.InInput && f.verdict == spelt && f.defaultsToNull() {
					continue
				}
				// What the root of a schema must be is for other checks to say.
				if f.path != "" || f.verdict == spelt && part.In == contract.InOutput {
					findings = append(findings, f.finding(tool.Name, part))
				}
			}
		}
	}
	return findings
}

// defaultsToNull reports whether the field is optional and has null as its
// default. Null and leaving it out then mean the same, which is how Python
// spells an optional argument.
func (f field) defaultsToNull() bool {
	n := f.node
	isName := func(name *jsonv.Value) bool { return name.Text() == n.Key }
	return n.Keyword == "properties" && n.Get("default").Kind() == jsonv.Null && !slices.ContainsFunc(n.Parent.Get("required").Items(), isName)
}

func (f field) finding(tool string, part check.SchemaPart) contract.Finding {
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

// Paths returns the paths at which a schema names null as allowed.
func Paths(doc *schema.Doc) (paths []string) {
	for _, f := range find(doc) {
		if f.verdict == spelt {
			paths = append(paths, f.path)
		}
	}
	return paths
}
