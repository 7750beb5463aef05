package schemadiff

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// covers reports that the values written for s do no harm to the targets.
//
// Few values are simply tried. Otherwise one target may take all of s, or s is
// cut in pieces along a target's bound or tag, and each piece must be covered:
// 0..10 is covered by 0..5 and 6..10. False means only that no such proof was found.
func (c *comparer) covers(targets []*shape, s *shape) bool {
	c.spend(1 + len(targets)/8)
	if _, ok := c.enumerate(s); ok {
		return c.outside(s, targets, false) == nil
	}
	targets = slices.DeleteFunc(slices.Clone(targets), func(t *shape) bool { return t.listed || apart(s, t) })
	if slices.ContainsFunc(targets, func(t *shape) bool {
		if c.plainlyExceeds(s, t) {
			return false
		}
		if t.Kind == jsonv.Object && len(t.names()) == 0 && !harmful(c.exact.shapes(s, t)) {
			return true // a map takes properties without declaring them
		}
		return !harmful(c.shapes(orient(c.role, s, t)))
	}) {
		return true
	}
	// Several targets may take a piece each.
	if len(targets) < 2 {
		return false
	}
	for _, t := range targets {
		if pieces := c.split(s, t); len(pieces) > 1 {
			return every(pieces, func(piece *shape) bool { return c.isEmpty(piece) || c.covers(targets, piece) })
		}
	}
	return false
}

// plainlyExceeds reports that s has objects which t refuses, for a missing
// property or for their tag. It spares a full comparison of most pairs of branches.
func (r *reader) plainlyExceeds(s, t *shape) bool {
	lacks := func(name *jsonv.Value) bool { return s.requirement(name.Text()) == nil }
	return s.size.min == 0 && slices.ContainsFunc(t.required, lacks) ||
		slices.ContainsFunc(t.names(), func(name string) bool { return tagsClash(s, t, name) && r.allows(s, name) })
}

// split cuts s into pieces along a line that t draws, or returns nil.
func (r *reader) split(s, t *shape) []*shape {
	for _, e := range [...]end{lower, upper} {
		limit := t.interval(nil).at(e)
		if limit.Rat == nil {
			continue
		}
		if inner, outer := s.edited(limit.keeping(e)), s.edited(limit.flipped().keeping(-e)); !r.isEmpty(inner) && !r.isEmpty(outer) {
			return []*shape{inner, outer}
		}
	}
	for _, cut := range [...]int{t.size.min - 1, t.size.max} {
		if s.size.min <= cut && cut < s.size.max {
			return []*shape{s.sized(span{0, cut}), s.sized(span{cut + 1, unlimited})}
		}
	}
	for _, name := range t.names() {
		own := s.tags()[name]
		if own == nil || len(own.values) < 2 || t.tags()[name] == nil || every(own.values, t.tags()[name].lists) {
			continue
		}
		pieces := []*shape{r.pinned(s, name, nil)}
		for _, v := range own.values {
			pieces = append(pieces, r.pinned(s, name, v))
		}
		return pieces
	}
	return nil
}

// uncovered returns the values of s that no target takes, given that none covers it.
func (c *comparer) uncovered(s *shape, targets []*shape) *evidence {
	near := slices.DeleteFunc(slices.Clone(targets), func(t *shape) bool { return apart(s, t) })
	all := []*evidence{c.outside(s, near, len(near) == 0), {}}
	for _, t := range near {
		if e := harmOf(c.shapes(orient(c.role, s, t))); e != nil && !t.listed {
			all = append(all, &evidence{values: keep(e.candidates(), func(v *jsonv.Value) bool { return !c.fitsAny(near, v) })})
		}
	}
	return merge(all...)
}
