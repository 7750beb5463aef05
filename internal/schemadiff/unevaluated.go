package schemadiff

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// unevaluated applies unevaluatedProperties or unevaluatedItems to f, which is
// the rest of p. Where what counts as evaluated depends on the value, the
// keyword is left to the validator.
func (r *reader) unevaluated(p part, f *form, keyword string, kind jsonv.Kind) *form {
	rest := p.keyword(keyword)
	if f == nil || rest == nil {
		return f
	}
	union := ofKind(f.branches, kind)
	f = &form{slices.Clone(f.branches), f.notes}
	for i, b := range f.branches {
		if b.Kind != kind || slices.ContainsFunc(b.layers, func(l *layer) bool { return l.rest != nil }) {
			continue
		}
		extra := newShape(kind)
		if rest.IsTrue() || r.evaluatesAlone(b.shape, union) {
			extra.layers = []*layer{{
				doc: p.doc, rest: rest, prefix: slices.Repeat([]*jsonv.Value{jsonv.NewBool(true)}, b.tupleLength()),
				properties: allowing(b.names()), patterns: allowing(b.keyPatterns()),
			}}
		} else {
			extra.conditions = []*condition{{keyword: keyword, source: p}}
		}
		f.branches[i].shape = r.meet(b.shape, extra)
	}
	return f
}

// evaluatesAlone reports that nothing evaluates more of a value than the layers
// of s do: no condition, and no other shape of its union that the value may fit.
func (r *reader) evaluatesAlone(s *shape, union []*shape) bool {
	excluding := slices.ContainsFunc(s.conditions, func(c *condition) bool { return c.keyword == "oneOf" })
	return every(union, func(other *shape) bool {
		exclusive := apart(s, other) || excluding && !slices.Equal(s.conditions, other.conditions)
		return exclusive || r.evaluatesWithin(other, s)
	})
}

// evaluatesWithin reports that inner, with its conditions, speaks of no member
// or item that the layers of s leave out.
func (r *reader) evaluatesWithin(inner, s *shape) bool {
	r.spend(1 + len(inner.names()))
	return inner.tupleLength() <= s.tupleLength() &&
		every(inner.layers, func(l *layer) bool { return l.rest == nil && (l.patterns == nil || slices.Contains(s.layers, l)) }) &&
		every(inner.names(), func(name string) bool { return s.declaration(name).Value != nil }) &&
		every(inner.conditions, func(c *condition) bool {
			if c.when == nil || c.then == r.nothing {
				return c.when != nil
			}
			nested := ofKind(slices.Concat(r.formOf(c.when).branches, r.formOf(c.then).branches), s.Kind)
			if c.keyword == "else" {
				nested = append(nested, ofKind(r.read(c.when.first().with(c.when.first().Get("not"))).branches, s.Kind)...)
			}
			return every(nested, func(n *shape) bool { return r.evaluatesWithin(n, s) })
		})
}
