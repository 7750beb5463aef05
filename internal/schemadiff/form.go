package schemadiff

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// maxProduct is the most shapes that multiplying two unions may give.
const maxProduct = 256

// tooManyBranches stands for the keyword of a condition that holds the
// combinators of a subschema, unread, because they multiply past maxProduct.
const tooManyBranches = "combinators"

// combinators returns the keywords of p that [reader.combine] reads.
func (p part) combinators() part {
	var members []jsonv.Member
	for _, m := range p.Members() {
		switch m.Key {
		case "$ref", "$dynamicRef", "$recursiveRef", "allOf", "anyOf", "oneOf", "not", "unevaluatedProperties", "unevaluatedItems":
			members = append(members, m)
		}
	}
	return p.with(jsonv.NewObject(members...))
}

// A form is the meaning of a schema: it admits what any of its branches admits.
type form struct {
	branches []branch
	notes    []note
}

// A branch is a shape, with the notes that belong to it and not to the whole form.
type branch struct {
	*shape
	notes []note
}

func (r *reader) formOf(t *term) *form {
	if t.form == nil {
		f := &form{branches: r.plain}
		for _, p := range t.parts {
			if f = r.both(f, r.read(p)); f == nil {
				panic(tooComplex)
			}
		}
		t.form = f
	}
	return t.form
}

// read returns the form of one subschema. It looks at what applies in place,
// and never into members or items.
func (r *reader) read(p part) *form {
	if f, seen := r.forms[p]; f != nil {
		return f
	} else if seen {
		return r.opaque(p, "$ref") // it leads back to itself
	}
	r.spend(4)
	r.forms[p] = nil
	defer func() {
		if r.forms[p] == nil { // the task was abandoned, and another may try
			delete(r.forms, p)
		}
	}()
	f := &form{}
	if !p.IsFalse() {
		own := &form{branches: r.plain}
		if !p.doc.OnlyRef(p.Value) {
			own.branches = r.ownShapes(p)
		}
		if f = r.combine(p, own); f == nil {
			f = r.both(own, r.opaque(p, tooManyBranches))
		}
		f = &form{f.branches, join(r.notesOf(p, f), f.notes)}
	}
	r.forms[p] = f
	return f
}

// combine joins f, the own keywords of p, to its references and combinators.
// It returns nil if that gives too many shapes.
func (r *reader) combine(p part, f *form) *form {
	if target, err := p.doc.Resolve(p.Value); err != nil {
		f = r.both(f, r.opaque(p.made("$ref", schema.Ref(p.Value)), "$ref"))
	} else if target != nil {
		f = r.both(f, r.read(p.with(target)))
	}
	for _, sub := range p.keyword("allOf").Items() {
		f = r.both(f, r.read(p.with(sub)))
	}
	if list := p.keyword("anyOf").Items(); len(list) > 0 {
		f = r.both(f, r.anyOf(p, list))
	}
	if list := p.keyword("oneOf").Items(); len(list) > 0 {
		f = r.both(f, r.oneOf(p, list))
	}
	if sub := p.keyword("not"); sub != nil {
		f = r.both(f, r.not(p.with(sub)))
	}
	f = r.unevaluated(p, f, "unevaluatedProperties", jsonv.Object)
	return r.unevaluated(p, f, "unevaluatedItems", jsonv.Array)
}

// both returns the form that admits what a and b both do, or nil if that has
// too many shapes or a is nil.
func (r *reader) both(a, b *form) *form {
	if a == nil {
		return nil
	}
	r.spend(len(a.branches) + len(b.branches) + len(a.notes)*len(b.notes))
	f := &form{notes: join(a.notes, b.notes)}
	limit := max(maxProduct, len(a.branches)+len(b.branches))
	for _, y := range b.branches {
		for _, x := range a.branches {
			if x.Kind == y.Kind {
				f.branches = append(f.branches, branch{r.meet(x.shape, y.shape), join(x.notes, y.notes)})
			}
		}
		if len(f.branches) > limit {
			return nil
		}
	}
	return f
}

// alternatives returns the branches of each subschema of a union.
func (r *reader) alternatives(p part, list []*jsonv.Value) [][]branch {
	all := make([][]branch, len(list))
	for i, sub := range list {
		f := r.read(p.with(sub))
		r.spend(len(f.branches))
		for _, b := range f.branches {
			all[i] = append(all[i], branch{b.shape, join(f.notes, b.notes)})
		}
	}
	return all
}

func (r *reader) anyOf(p part, list []*jsonv.Value) *form {
	f := &form{}
	index := map[*shape]int{}
	for _, b := range slices.Concat(r.alternatives(p, list)...) {
		if i, seen := index[b.shape]; seen {
			r.spend(len(b.notes) * len(f.branches[i].notes))
			f.branches[i].notes = join(f.branches[i].notes, b.notes)
			continue
		}
		index[b.shape] = len(f.branches)
		f.branches = append(f.branches, b)
	}
	return f
}

// oneOf is anyOf, with a condition on each branch that excludes every other branch
// which it may overlap. Most real unions are tagged, and need no such conditions.
func (r *reader) oneOf(p part, list []*jsonv.Value) *form {
	all := r.alternatives(p, list)
	if flat := slices.Concat(all...); distinctlyTagged(flat) {
		return &form{branches: flat}
	}
	exclusions := mapped(list, func(sub *jsonv.Value) *condition { return r.exclusion("oneOf", p.with(sub)) })
	f := &form{}
	for i, branches := range all {
		for _, b := range branches {
			excluding := newShape(b.Kind)
			for j, others := range all {
				r.spend(len(others))
				if j != i && slices.ContainsFunc(others, func(o branch) bool { return !apart(b.shape, o.shape) }) {
					excluding.conditions = append(excluding.conditions, exclusions[j])
				}
			}
			f.branches = append(f.branches, branch{r.meet(b.shape, excluding), b.notes})
		}
	}
	return f
}

// not drops the types that p admits wholly. Those that it admits in part get a
// condition that excludes p.
func (r *reader) not(p part) *form {
	f := &form{}
	exclusion := r.exclusion("not", p)
	for _, b := range r.plain {
		switch excluded := ofKind(r.read(p).branches, b.Kind); {
		case len(excluded) == 0:
			f.branches = append(f.branches, b)
		case !slices.ContainsFunc(excluded, (*shape).isPlain):
			f.branches = append(f.branches, branch{shape: conditional(b.Kind, exclusion)})
		}
	}
	return f
}

// opaque returns a form that leaves the judging of p to the validator.
func (r *reader) opaque(p part, keyword string) *form {
	f := &form{}
	unread := &condition{keyword: keyword, source: p}
	for _, kind := range kinds {
		f.branches = append(f.branches, branch{shape: conditional(kind, unread)})
	}
	return f
}

// allowing returns a "properties" keyword that takes any value under each name.
func allowing(names []string) *jsonv.Value {
	if len(names) == 0 {
		return nil
	}
	return jsonv.NewObject(mapped(names, func(name string) jsonv.Member { return jsonv.Member{Key: name, Value: jsonv.NewBool(true)} })...)
}

func ofKind(branches []branch, kind jsonv.Kind) []*shape {
	var shapes []*shape
	for _, b := range branches {
		if b.Kind == kind {
			shapes = append(shapes, b.shape)
		}
	}
	return shapes
}
