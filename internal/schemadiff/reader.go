package schemadiff

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A part is one subschema. A few are made up, and are not found in their doc.
type part struct {
	doc *schema.Doc
	*jsonv.Value
}

func (p part) with(v *jsonv.Value) part { return part{p.doc, v} }

// made returns the made-up subschema that has one keyword.
func (p part) made(keyword string, v *jsonv.Value) part {
	return p.with(jsonv.NewObject(jsonv.Member{Key: keyword, Value: v}))
}

// A term is all the subschemas that apply to one value. It is read on first
// use. There is one term for each list of parts, so a recursive schema has only
// so many, and a comparison can tell when it comes back to one.
type term struct {
	parts  []part
	longer map[part]*term // the terms that have one more part

	form      *form
	live      []branch
	liveKnown bool // live is set
	tooHard   bool // reading it was abandoned
	example   *jsonv.Value
	sampling  bool
	lastTried struct { // by admits
		value    *jsonv.Value
		admitted bool
		steps    int
	}
}

// A reader holds what has been worked out about two schemas.
type reader struct {
	budget
	anything, nothing, anyString *term
	plain                        []branch // a shape of each kind, without constraints

	forms    map[part]*form
	sameness map[[2]part]bool
	patterns map[string]*schema.Pattern
	formats  map[string]*schema.Doc
	searches map[string]searchResult

	// prefersTypical makes examples for people, where a witness is as small as can be.
	prefersTypical bool
}

func newReader(docs ...*schema.Doc) *reader {
	r := &reader{
		anything: &term{},
		forms:    map[part]*form{},
		sameness: map[[2]part]bool{},
		patterns: map[string]*schema.Pattern{},
		formats:  map[string]*schema.Doc{},
		searches: map[string]searchResult{},
		budget:   newBudget(docs),
	}
	for _, kind := range kinds {
		r.plain = append(r.plain, branch{shape: newShape(kind)})
	}
	r.nothing = r.term(madeUp().with(jsonv.NewBool(false)))
	r.anyString = r.term(madeUp().made("type", jsonv.NewString("string")))
	return r
}

// madeUp returns a part to make others from, which belongs to neither schema.
func madeUp() part { return part{doc: schema.New(nil)} }

func (r *reader) term(p part) *term { return r.anything.and(p) }

// and returns the term that has one more part.
func (t *term) and(p part) *term {
	if p.Value == nil || p.IsTrue() || slices.Contains(t.parts, p) {
		return t
	}
	if t.longer[p] == nil {
		if t.longer == nil {
			t.longer = map[part]*term{}
		}
		t.longer[p] = &term{parts: append(slices.Clip(t.parts), p)}
	}
	return t.longer[p]
}

// first returns the subschema that stands for t, if it has any.
func (t *term) first() part {
	if len(t.parts) == 0 {
		return part{}
	}
	return t.parts[0]
}

// forbids reports that t is written as false, and nothing else.
func (t *term) forbids() bool { return len(t.parts) > 0 && every(t.parts, part.IsFalse) }

// sameTerm reports that two terms are written alike, down every reference.
func (r *reader) sameTerm(a, b *term) bool {
	return a == b || slices.EqualFunc(a.parts, b.parts, r.same)
}

// same reports that two subschemas are written alike, down every reference.
func (r *reader) same(a, b part) bool {
	assumed := map[[2]part]bool{}
	if !r.alike(a, b, assumed) {
		return false
	}
	for pair := range assumed {
		r.sameness[pair] = true
	}
	return true
}

// alike is same, given that the assumed pairs are alike. That is how a reference
// back to a schema that is being compared comes to an end.
func (r *reader) alike(a, b part, assumed map[[2]part]bool) bool {
	pair := [2]part{a, b}
	if known, ok := r.sameness[pair]; ok || assumed[pair] {
		return known || !ok
	}
	r.spend(1)
	assumed[pair] = true
	return a.doc.Dialect == b.doc.Dialect && r.writtenAlike(a, b, assumed)
}

// writtenAlike compares two values, and follows the references inside them. It
// remembers each pair on the way to a difference: the comparison is about to go
// down that way, and would otherwise read the rest again at every level.
func (r *reader) writtenAlike(a, b part, assumed map[[2]part]bool) bool {
	if a.Kind() != b.Kind() || a.Kind() != jsonv.Object && a.Kind() != jsonv.Array {
		return jsonv.Equal(a.Value, b.Value)
	}
	inner := func(x, y *jsonv.Value) bool { return r.writtenAlike(a.with(x), b.with(y), assumed) }
	same := len(a.Members()) == len(b.Members()) && slices.EqualFunc(a.Items(), b.Items(), inner) &&
		every(a.Members(), func(m jsonv.Member) bool { return inner(m.Value, b.Get(m.Key)) })
	if same && schema.Ref(a.Value) != nil {
		x, _ := a.doc.Resolve(a.Value)
		y, _ := b.doc.Resolve(b.Value)
		same = r.alike(a.with(x), b.with(y), assumed)
	}
	if !same {
		r.sameness[[2]part{a, b}] = false
	}
	return same
}
