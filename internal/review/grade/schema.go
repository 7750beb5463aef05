package grade

import (
	"cmp"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schemadiff"
)

var schemaTooComplex = Rule{"schema-too-complex", Breaking, "A schema changed where the comparison passed one of its limits, so a break may be hidden there."}

// schemaChanges compares the two versions of one of a tool's schemas.
func schemaChanges(tool string, part check.SchemaPart, a, b *jsonv.Value) []Change {
	if a.Kind() == jsonv.Null {
		a = nil
	}
	if b.Kind() == jsonv.Null {
		b = nil
	}
	if jsonv.Equal(a, b) {
		return nil
	}
	root, subject := part.Place(tool, "", ""), string(part.In)+" schema "
	role := schemadiff.Sent
	if part.In == contract.InOutput {
		role = schemadiff.Received
	}
	if role == schemadiff.Received && b == nil {
		return []Change{outputSchemaRemoved.at(root, subject+"removed")}
	}

	before, after := schema.New(a), schema.New(b)
	had, has := faults(before, role), faults(after, role)
	introduced := newFaults(had, has)
	var changes []Change
	for _, f := range introduced {
		changes = append(changes, schemaBroken.at(part.Place(tool, f.path, f.pointer), subject+f.text))
	}
	if role == schemadiff.Received && a == nil {
		if changes != nil {
			return changes
		}
		return []Change{outputSchemaAdded.at(root, subject+"added")}
	}
	if len(had) > 0 && len(has) == 0 {
		changes = append(changes, schemaMended.at(root, subject+"is no longer broken"))
	}
	if role == schemadiff.Sent {
		before, after = asArguments(before), asArguments(after)
	}
	differences := schemadiff.Diff(before, after, role)
	renamed := propertyRenames(differences)
	for _, d := range differences {
		c := graded(d, role, part.Place(tool, d.Path, d.Pointer))
		if followsFault(d, c, introduced) {
			continue
		}
		if d.Kind == schemadiff.Removed {
			c.Message += suggestion(renamed[d.Path])
		}
		changes = append(changes, c)
	}
	return changes
}

// asArguments mends the root of an input schema: whatever it says, calls send an object.
func asArguments(doc *schema.Doc) *schema.Doc {
	if hasObjectRoot(doc) {
		return doc
	}
	return schema.New(doc.Root.With("type", jsonv.NewString("object")))
}

func hasObjectRoot(doc *schema.Doc) bool { return doc.Root.Get("type").Text() == "object" }

// graded turns a difference into a change. A break has to be proved.
func graded(d schemadiff.Difference, role schemadiff.Role, place contract.Place) Change {
	rule := inputRule(d)
	if role == schemadiff.Received {
		rule = outputRule(d)
	}
	c := rule.at(place, place.Where()+" "+d.Text)
	if rule == descriptionChanged || rule == titleChanged {
		c.OldText, c.NewText = d.Old, d.New
	}
	if rule.Grade != Breaking || rule == schemaTooComplex {
		return c
	}
	witness, verdict := d.Prove()
	switch verdict {
	case schemadiff.Unproved:
		return schemaUndecided.at(place, c.Message+"; this could not be shown to be safe")
	case schemadiff.CutShort:
		return schemaTooComplex.at(place, c.Message+"; it is too complex to tell whether that is safe")
	}
	c.Witness = witness.Raw()
	return c
}

func inputRule(d schemadiff.Difference) Rule {
	switch {
	case d.Kind == schemadiff.Undecided, d.Kind == schemadiff.Unfinished, d.Kind == schemadiff.Note:
		return neutralRule(d)
	case d.Kind == schemadiff.Closed:
		return inputClosed
	case d.Harms():
		return pick(d.Kind, inputNarrowed, map[schemadiff.Kind]Rule{
			schemadiff.Removed: argumentRemoved, schemadiff.Added: argumentRequired, schemadiff.Required: argumentRequired,
			schemadiff.Type: inputTypeChanged, schemadiff.Values: inputValueRemoved,
		})
	case d.Narrows:
		return inputTightened
	}
	return pick(d.Kind, inputWidened, map[schemadiff.Kind]Rule{schemadiff.Added: argumentAdded, schemadiff.Required: argumentOptional})
}

func outputRule(d schemadiff.Difference) Rule {
	switch {
	case d.Kind == schemadiff.Undecided, d.Kind == schemadiff.Unfinished, d.Kind == schemadiff.Note:
		return neutralRule(d)
	case d.Harms():
		return pick(d.Kind, outputWidened, map[schemadiff.Kind]Rule{
			schemadiff.Removed: outputFieldRemoved, schemadiff.Unstructured: outputFieldRemoved, schemadiff.Required: outputFieldOptional,
			schemadiff.Type: outputTypeChanged, schemadiff.Values: outputValueAdded,
		})
	case d.Kind == schemadiff.Added:
		return outputFieldAdded
	case d.Widens:
		return outputLoosened
	}
	return outputNarrowed
}

func pick(kind schemadiff.Kind, otherwise Rule, rules map[schemadiff.Kind]Rule) Rule {
	return cmp.Or(rules[kind], otherwise)
}

// neutralRule grades the differences that mean the same in either direction.
func neutralRule(d schemadiff.Difference) Rule {
	switch {
	case d.Kind == schemadiff.Undecided:
		return schemaUndecided
	case d.Kind == schemadiff.Unfinished:
		return schemaTooComplex
	case d.Name == "description":
		return descriptionChanged
	case d.Name == "title":
		return titleChanged
	case d.Name == "default":
		return defaultChanged
	}
	return metadataChanged
}

// propertyRenames returns the likely new name of removed properties, by their
// paths. It is that of a property which was added to the same object.
func propertyRenames(differences []schemadiff.Difference) map[string]string {
	removed, added := map[string][]identity{}, map[string][]identity{}
	for _, d := range differences {
		parent := strings.TrimSuffix(strings.TrimSuffix(d.Path, jsonv.FieldPath("", d.Name)), ".")
		switch d.Kind {
		case schemadiff.Removed:
			removed[parent] = append(removed[parent], identity{d.Name, d.Prose, d.Old})
		case schemadiff.Added:
			added[parent] = append(added[parent], identity{d.Name, d.Prose, d.New})
		}
	}
	renamed := map[string]string{}
	for parent, gone := range removed {
		for was, now := range renames(gone, added[parent]) {
			renamed[jsonv.FieldPath(parent, was)] = now
		}
	}
	return renamed
}
