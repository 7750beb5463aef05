package schemadiff

import (
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A Role says which way values travel, and so which differences do harm.
type Role int

const (
	// Sent values are written for the old schema and judged by the new one.
	// Their writers are taken to use only declared properties.
	Sent Role = iota
	// Received values are written for the new schema and read by the old one.
	// Their readers are taken to ignore properties that they do not know.
	Received
)

// A Kind is a family of differences.
type Kind int

// The kinds. Where a kind fills in Name, Old or New, its comment says so.
const (
	Undecided    Kind = iota // one side has no meaning, as with a dangling reference
	Unfinished               // the comparison passed a limit here, so anything may have changed
	Type                     // Old and New name the types
	Values                   // an enum lost or gained values
	Constraint               // a bound, a pattern or the like, or an enum as a whole
	Overlap                  // the values that match several branches of a oneOf
	Variant                  // a union lost or gained a branch
	Added                    // the property Name, of type New, with the description Prose
	Removed                  // the property Name, of type Old, with the description Prose
	Required                 // whether the property Name is required
	Closed                   // an object with declared properties now limits others
	Structured               // a free-form map now declares properties
	Unstructured             // declared properties gave way to a map
	Note                     // the keyword Name, which judges no value, from Old to New
)

// A Difference is one edit to a schema.
type Difference struct {
	Kind Kind
	// Path leads to the value as a person would write it: notes[].due. An edit
	// to a shared definition is given once, by the shortest way to it.
	Path string
	// Pointer is a JSON Pointer into the new schema, as near the edit as can be.
	Pointer string
	// Text completes a sentence whose subject is the path: "is now required".
	Text                  string
	Name, Old, New, Prose string
	// Narrows reports that values may have been lost, and Widens gained.
	Narrows, Widens bool

	harm   *evidence
	prover *prover
}

// Harms reports whether the difference may fail a writer or reader that worked.
func (d Difference) Harms() bool { return d.harm != nil }

// A Verdict is what became of a proof.
type Verdict int

// The verdicts.
const (
	Unproved Verdict = iota // the search ended, and found no value that comes to harm
	Certain                 // some value comes to harm
	CutShort                // the search passed a limit
)

// Prove looks for a witness of the harm: a small, whole value that the validator
// accepts under the schema it was written for, and refuses under the other.
// Harm can be certain without one, as when a property is removed or a witness
// would be huge. The differences of one Diff must be proved one at a time.
func (d Difference) Prove() (witness *jsonv.Value, verdict Verdict) {
	if d.harm == nil || d.prover == nil {
		return nil, Unproved
	}
	return d.prover.prove(d.harm)
}

// Diff returns the differences in meaning between two schemas. It calls the
// validator only for what it cannot read itself.
func Diff(before, after *schema.Doc, role Role) []Difference {
	if jsonv.Equal(before.Root, after.Root) {
		return nil
	}
	r := newReader(before, after)
	c := newComparer(r, role)
	a, b := r.term(part{before, before.Root}), r.term(part{after, after.Root})
	found := c.separately(nil, func() []finding { return c.roots(a, b) })
	p := &prover{reader: r}
	p.source, p.target = orient(role, a, b)
	differences := make([]Difference, len(found))
	for i, f := range found {
		f.Path, f.Text, f.prover = f.route.path(), f.Text+f.scope.words(), p
		if f.at.doc == after {
			f.Pointer = after.PointerOf(f.at.Value)
		}
		if f.Kind == Note && f.at.Get(f.Name) != nil {
			f.Pointer = jsonv.Pointer(f.Pointer, f.Name)
		}
		differences[i] = f.Difference
	}
	return differences
}

// orient turns old and new into the side that values are written for and the
// side that judges them. It also turns those two back into old and new.
func orient[T any](role Role, a, b T) (T, T) {
	if role == Received {
		return b, a
	}
	return a, b
}
