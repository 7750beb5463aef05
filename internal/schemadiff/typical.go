package schemadiff

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// Sample returns a value that some subschemas of doc all accept, or that its
// root does if none is given. It returns nil if it finds none.
//
// At every depth it takes the schema's own example or default, if that is valid.
// Otherwise it builds a small value from the enum, bounds, format and pattern: an
// object has its required members only, a list has one item, a boolean is false,
// and null comes last. Made-up addresses are those reserved for documentation.
func Sample(doc *schema.Doc, subschemas ...*jsonv.Value) (sample *jsonv.Value) {
	if len(subschemas) == 0 {
		subschemas = []*jsonv.Value{doc.Root}
	}
	r := newReader(doc)
	r.prefersTypical = true
	t := r.anything
	for _, s := range subschemas {
		t = t.and(part{doc, s})
	}
	r.afresh(func() { sample = r.example(t) })
	return sample
}

// typical yields the values of t that a person would write first.
func (r *reader) typical(t *term) values {
	var examples, defaults []*jsonv.Value
	for _, n := range r.allNotes(t) {
		switch n.keyword {
		case "examples":
			examples = append(examples, n.value.Items()...)
		case "example": // OpenAPI's spelling
			examples = append(examples, n.value)
		case "default":
			defaults = append(defaults, n.value)
		}
	}
	given := keep(only(append(examples, defaults...)...), func(v *jsonv.Value) bool { return r.admits(t, v) })
	built := flatMap(slices.Values(r.liveOf(t)), func(b branch) values {
		switch no := jsonv.NewBool(false); {
		case b.Kind == jsonv.Array:
			return chain(r.samples(b.sized(span{1, unlimited})), r.samples(b.shape))
		case r.fits(b.shape, no):
			return only(no)
		}
		return r.samples(b.shape)
	})
	return keep(chain(given, built), func(v *jsonv.Value) bool { return v.Kind() != jsonv.Null })
}
