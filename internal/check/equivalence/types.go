package equivalence

import (
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schemadiff"
)

// drift compares an advertised schema with the nearest conversion of the type.
func (t *Type) drift(tool string, part check.SchemaPart, doc *schema.Doc) []contract.Finding {
	root, subject := part.Place(tool, "", ""), string(part.In)+" schema "
	switch {
	case doc == nil && len(t.Schemas) > 0:
		return []contract.Finding{drifted(typeDrift, root, "removed", subject+"is missing, though the Go type is "+t.Name)}
	case doc != nil && len(t.Schemas) == 0:
		return []contract.Finding{drifted(typeDrift, root, "added", subject+"is advertised, though the Go code has no type for it")}
	}
	var nearest []contract.Finding
	for _, raw := range t.Schemas {
		var findings []contract.Finding
		for _, d := range schemadiff.Diff(schema.New(jsonv.Of(raw)), doc, schemadiff.Sent) {
			if words := t.driftWords(d); words != "" {
				place := part.Place(tool, d.Path, d.Pointer)
				findings = append(findings, drifted(typeDrift, place, faultOf(d), place.Where()+" "+words))
			}
		}
		if len(findings) == 0 {
			return nil
		}
		if nearest == nil || len(findings) < len(nearest) {
			nearest = findings
		}
	}
	return nearest
}

// driftWords says how the advertised schema departs from the inferred one. It
// returns "" for what a hand-written schema may do: add notes and constraints,
// leave out inferred ones, drop null, and say more of any or of a map.
func (t *Type) driftWords(d schemadiff.Difference) string {
	switch d.Kind {
	case schemadiff.Added:
		return "is in the schema, but not in " + t.Name
	case schemadiff.Removed:
		return "is in " + t.Name + ", but not in the schema"
	case schemadiff.Unstructured:
		return "is a map in the schema, but has fields in " + t.Name
	case schemadiff.Required:
		if d.Narrows {
			return "is required in the schema, but optional in " + t.Name
		}
		return "is optional in the schema, but required in " + t.Name
	case schemadiff.Type:
		if d.Old != "any" && d.New != strings.TrimSuffix(d.Old, " or null") {
			return "is " + d.New + " in the schema, but " + d.Old + " in " + t.Name
		}
	case schemadiff.Undecided:
		return "could not be compared with " + t.Name
	}
	return ""
}

func drifted(rule *contract.Rule, place contract.Place, fault, message string) contract.Finding {
	f := rule.At(place, message)
	f.Fault = fault
	return f
}

// faultOf names the way in which a schema has drifted, for accepted.txt.
func faultOf(d schemadiff.Difference) string {
	switch d.Kind {
	case schemadiff.Added:
		return "added"
	case schemadiff.Removed:
		return "removed"
	case schemadiff.Required:
		return "required"
	case schemadiff.Type:
		return "type:" + d.New
	case schemadiff.Values:
		return "enum"
	case schemadiff.Undecided:
		return "undecided"
	}
	return "constraint"
}
