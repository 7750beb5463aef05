package schemadiff

import (
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A condition is a keyword that does not fold into the rest of a shape. Most are
// rules of the form "when this, then that": "not" is a rule whose then admits
// nothing. "contains" counts items. One with neither is left to the validator.
type condition struct {
	keyword string
	source  part

	when, then *term

	counted *term
	count   span
}

func (r *reader) exclusion(keyword string, p part) *condition {
	return &condition{keyword: keyword, source: p, when: r.term(p), then: r.nothing}
}

func (r *reader) ifThenElse(p part) []*condition {
	test := p.keyword("if")
	if test == nil {
		return nil
	}
	var conditions []*condition
	add := func(keyword string, when part) {
		if then := p.Get(keyword); then != nil {
			conditions = append(conditions, &condition{keyword: keyword, source: p.with(then), when: r.term(when), then: r.term(p.with(then))})
		}
	}
	add("then", p.with(test))
	add("else", p.made("not", test))
	return conditions
}

// dependency reads one entry of the three keywords for dependent properties.
func (r *reader) dependency(p part, m jsonv.Member) *condition {
	keyword, then := "dependentSchemas", p.with(m.Value)
	if m.Value.Kind() == jsonv.Array {
		keyword, then = "dependentRequired", p.made("required", m.Value)
	}
	when := p.made("required", jsonv.NewArray(jsonv.NewString(m.Key)))
	return &condition{keyword: keyword, source: p.made(m.Key, m.Value), when: r.term(when), then: r.term(then)}
}

// isBroken reports a reference or a type name that has no meaning.
func (c *condition) isBroken() bool { return c.keyword == "$ref" || c.keyword == "type" }

func (r *reader) holds(c *condition, v *jsonv.Value) bool {
	switch {
	case c.when != nil:
		return !r.admits(c.when, v) || r.admits(c.then, v)
	case c.counted != nil:
		return c.count.holds(len(slices.Collect(keep(only(v.Items()...), func(item *jsonv.Value) bool { return r.admits(c.counted, item) }))))
	case c.isBroken():
		panic(abandoned("it has a " + c.keyword + " that leads nowhere"))
	}
	return r.validates(c.source, v)
}

func (r *reader) sameCondition(a, b *condition) bool {
	switch {
	case a.when != nil:
		return b.when != nil && r.sameTerm(a.when, b.when) && r.sameTerm(a.then, b.then)
	case a.counted != nil:
		return b.counted != nil && a.count == b.count && r.sameTerm(a.counted, b.counted)
	case a.keyword == tooManyBranches:
		return b.keyword == a.keyword && r.same(a.source.combinators(), b.source.combinators())
	}
	return a.keyword == b.keyword && r.same(a.source, b.source)
}

// conditions compares the conditions of two shapes: as one edit for those by which
// a oneOf keeps its branches apart, and as one for all the others.
func (c *comparer) conditions(a, b *shape) []finding {
	if !c.isExact() && (c.hasUnread(a, b) || c.hasUnread(b, a)) {
		return []finding{unfinished(fmt.Sprintf("its unions multiply to over %d branches, which is too many to compare", maxProduct))}
	}
	violated := map[*shape]*condition{}
	breaking := func(overlap bool) refusals {
		return func(from, to *shape) *evidence {
			var all []*evidence
			for _, wanted := range to.conditions {
				if (wanted.keyword == "oneOf") != overlap {
					continue
				}
				if e := c.violating(from, wanted); e != nil {
					all, violated[to] = append(all, e), wanted
				}
			}
			return merge(all...)
		}
	}
	found := c.differInUse(constraint(""), a, b, breaking(false))
	if len(found) > 0 && !c.isExact() {
		found[0].Text = c.conditionWords(a.Kind, violated[a], violated[b])
	}

	// A oneOf refuses a value for the properties of another branch. Where an
	// object invites other properties outright, writers may well send those.
	differ := c.differInUse
	if c.role == Sent && a.invitesOthers() {
		differ = c.differ
	}
	for _, f := range differ(finding{}, a, b, breaking(true)) {
		f.Kind, f.Text = Overlap, "now refuses values that match two branches of its oneOf"
		if !f.Narrows || f.Widens && c.role == Received {
			f.Text = "now allows values that matched two branches of its oneOf"
		}
		found = append(found, f)
	}
	return found
}

// hasUnread reports that s has combinators that were not read, and that the other
// shape has not. Anything may have changed in them.
func (r *reader) hasUnread(s, other *shape) bool {
	return slices.ContainsFunc(s.conditions, func(own *condition) bool {
		return own.keyword == tooManyBranches && !slices.ContainsFunc(other.conditions, func(c *condition) bool { return r.sameCondition(own, c) })
	})
}

// violating returns the values of s that break a condition.
//
// For "when A, then B", it cuts s down to the values that A admits, and asks
// whether B covers those. If s has a rule of its own that fires for all of them,
// they also meet that rule's demand. So a rule that was only reworded does no harm.
func (c *comparer) violating(s *shape, wanted *condition) *evidence {
	c.spend(len(s.conditions))
	if slices.ContainsFunc(s.conditions, func(own *condition) bool { return c.sameCondition(own, wanted) }) {
		return nil
	}
	if wanted.counted != nil {
		return c.miscounted(s, wanted)
	}
	if wanted.when == nil {
		return &evidence{values: keep(take(c.samples(s), 64), func(v *jsonv.Value) bool { return !c.holds(wanted, v) })}
	}
	var all []*evidence
	demanded := ofKind(c.liveOf(wanted.then), s.Kind)
	for _, triggering := range c.within(wanted.when, s.edited(func(c *constraints) { c.conditions = nil })) {
		// Those of its own rules that fire whenever the wanted one does can be applied.
		cases := []*shape{c.meet(triggering, conditional(s.Kind, s.conditions...))}
		for _, own := range s.conditions {
			if own.when != nil && len(cases) > 0 && c.exact.covers(ofKind(c.liveOf(own.when), s.Kind), triggering) {
				cases = c.within(own.then, cases...)
			}
		}
		for _, one := range cases {
			if !c.exact.covers(demanded, one) {
				all = append(all, &evidence{values: c.exact.uncovered(one, demanded).values})
			}
		}
	}
	return merge(all...)
}

// miscounted returns the arrays of s that hold too few or too many of the items
// that a "contains" counts. It narrows down how many such items an array of s can
// hold, from its size and its own "contains". If all those counts are allowed,
// there is no harm.
func (c *comparer) miscounted(s *shape, wanted *condition) *evidence {
	includes := func(wide, narrow *term) bool { return !harmful(c.exact.terms(narrow, wide)) }
	known := span{0, c.extent(s).max}
	if s.tupleLength() == 0 && includes(wanted.counted, c.rest(s)) {
		known.min = s.size.min
	}
	var candidates []*evidence
	for _, own := range s.conditions {
		if own.counted == nil {
			continue
		}
		if e := harmOf(c.exact.terms(own.counted, wanted.counted)); e != nil {
			// Its own "contains" counts items that the wanted one does not.
			candidates = append(candidates, c.inside(e, s, func(v *jsonv.Value) *shape { return c.repeating(s, v, max(own.count.min, 1)) }))
		} else {
			known.min = max(known.min, own.count.min)
		}
		if includes(own.counted, wanted.counted) {
			known.max = min(known.max, own.count.max)
		}
	}
	if known.min > known.max || wanted.count.holds(known.min) && wanted.count.holds(known.max) {
		return nil
	}
	candidates = append(candidates, &evidence{values: c.samples(s)})
	if wanted.count.max < longestArray {
		tooMany := conditional(jsonv.Array, &condition{counted: wanted.counted, count: span{wanted.count.max + 1, unlimited}})
		candidates = append(candidates, &evidence{values: c.samples(c.meet(s, tooMany))})
	}
	return &evidence{values: keep(merge(candidates...).values, func(v *jsonv.Value) bool { return !c.holds(wanted, v) })}
}

// repeating returns the arrays of s that start with n copies of an item.
func (r *reader) repeating(s *shape, item *jsonv.Value, n int) *shape {
	n = min(n, longestArray)
	uncounted := s.edited(func(c *constraints) { c.conditions = nil })
	return r.pinnedItems(uncounted, 0, slices.Repeat([]*jsonv.Value{item}, n)...)
}
