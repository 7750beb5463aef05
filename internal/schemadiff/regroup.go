package schemadiff

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// foldRegrouping keeps as one finding an object that was split into tagged
// variants, or made of them. Compared with just one of the variants, it would
// seem to have lost or gained what the others hold.
func (c *comparer) foldRegrouping(found []finding, as, bs []*shape) []finding {
	text, whole, variants := "was split into the variants ", as, bs
	if len(as) > 1 {
		text, whole, variants = "was merged from the variants ", bs, as
	}
	if c.isExact() || len(whole) != 1 {
		return found
	}
	tag, ok := dividingTag(whole[0], variants)
	if !ok {
		return found
	}
	var harm *evidence
	kept := slices.DeleteFunc(found, func(f finding) bool {
		follows := followsRegrouping(f, tag, as, bs)
		// Readers had to do without an optional field already.
		if follows && (f.Kind != Removed || c.role == Sent || as[0].requirement(f.Name) != nil) {
			harm = merge(harm, f.harm)
		}
		return follows
	})
	if len(kept) == len(found) {
		return kept
	}
	edit := Difference{Kind: Variant, Text: text + c.labels(variants), harm: harm}
	edit.Narrows, edit.Widens = orient(c.role, harm != nil, harm == nil)
	return append(kept, finding{Difference: edit})
}

// dividingTag returns a property whose values in whole are spread over several variants.
func dividingTag(whole *shape, variants []*shape) (string, bool) {
	for _, name := range whole.names() {
		var first *shape
		for _, s := range variants {
			switch {
			case s.tags()[name] == nil || tagsClash(whole, s, name):
			case first == nil:
				first = s
			case tagsClash(first, s, name):
				return name, true
			}
		}
	}
	return "", false
}

// followsRegrouping reports that a finding is about which variant has what.
func followsRegrouping(f finding, tag string, as, bs []*shape) bool {
	if f.Kind == Note || f.route.len() > 1 {
		return false
	}
	declares := func(s *shape) bool { return s.declaration(f.Name).Value != nil }
	requires := func(s *shape) bool { return s.requirement(f.Name) != nil }
	disagree := func(shapes []*shape) bool { return slices.ContainsFunc(shapes, requires) && !every(shapes, requires) }
	switch f.Kind {
	case Added:
		return slices.ContainsFunc(as, declares)
	case Removed:
		return slices.ContainsFunc(bs, declares)
	case Required:
		return disagree(as) || disagree(bs)
	case Variant, Overlap, Constraint, Values:
		return f.route == nil || f.route.path() == jsonv.FieldPath("", tag)
	}
	return false
}
