package schemadiff

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// variants compares the open shapes of one type: those that pair up by their
// keywords, and the others as wholes.
func (m termComparer) variants(a, b side) []finding {
	if len(a.all) == 1 && len(b.all) == 1 && len(a.open)+len(b.open) == 2 {
		return slices.Clone(m.shapes(a.open[0], b.open[0]))
	}
	// The outermost union keeps what it has found when a branch is abandoned. An
	// inner one may be a mere trial for the outer, and must not hide that it failed.
	outermost := !m.undivided && !m.isExact()
	if outermost {
		m.undivided = true // until the task that called m.union ends
	}
	var found []finding
	add := func(compare func() []finding) {
		if !outermost {
			found = append(found, compare()...)
		} else if reason := attempt(func() { found = append(found, compare()...) }); reason != "" {
			found = append(found, unfinished(reason))
		}
	}
	as, bs := newTagIndex(a.all), newTagIndex(b.all)
	partner := m.pair(a.open, b.open)
	taken := map[*shape]bool{}
	for _, x := range a.open {
		if y := partner[x]; y != nil {
			taken[y] = true
			add(func() []finding { return m.paired(x, y, as, bs) })
		} else {
			add(func() []finding { return m.unpaired(x, bs, m.role == Sent, "lost") })
		}
	}
	for _, y := range b.open {
		if !taken[y] && !m.isExact() {
			add(func() []finding { return m.unpaired(y, as, m.role == Received, "gained") })
		}
	}
	found = m.foldRegrouping(m.foldOverlaps(found), a.all, b.all)
	if len(found) > 0 && !m.isExact() {
		// If this is abandoned, the findings stand as they are.
		attempt(func() { m.scopeToVariants(found, a, b, partner) })
	}
	for i := range found {
		found[i].variant = nil
	}
	return found
}

// foldOverlaps keeps an edit to one branch of a oneOf as one finding. The other
// branches exclude that one, so each of them seems to have changed as well. Such
// an overlap is reported only if it does harm that no other finding stands for.
func (c *comparer) foldOverlaps(found []finding) []finding {
	isOverlap := func(f finding) bool { return f.Kind == Overlap && f.route == nil }
	overlaps := slices.DeleteFunc(slices.Clone(found), func(f finding) bool { return !isOverlap(f) })
	if !harmful(overlaps) {
		if slices.ContainsFunc(found, func(f finding) bool { return !isOverlap(f) && f.Kind != Note }) {
			return slices.DeleteFunc(found, isOverlap)
		}
		return found
	}
	i := slices.IndexFunc(found, func(f finding) bool { return !isOverlap(f) && f.harm != nil && (f.Kind != Values || c.role == Sent) })
	if i < 0 {
		return slices.DeleteFunc(found, func(f finding) bool { return f.Kind == Variant && f.route == nil && f.harm == nil })
	}
	if found[i].harm.values != nil {
		found[i].harm = merge(found[i].harm, harmOf(overlaps))
	}
	return slices.DeleteFunc(found, isOverlap)
}

// paired compares two shapes, less what other shapes of their unions make up for.
//
// When a string branch gains maxLength 3 beside a branch that takes any string, no
// value is lost. So harm is dropped if the branches together still cover the source,
// and otherwise counts only with candidates that no alternative takes. Likewise a
// gain is dropped if the other side's branches had those values all along.
func (m termComparer) paired(a, b *shape, before, after *tagIndex) []finding {
	found := slices.Clone(m.shapes(a, b))
	if len(found) == 0 {
		return nil
	}
	source, target := orient(m.role, a, b)
	as, bs := before.shapes, after.shapes
	sources, targets := orient(m.role, before, after)
	near := m.overlapping(targets, source)
	alternatives := slices.DeleteFunc(slices.Clone(near), func(s *shape) bool { return s == target })
	// A reader knows the properties of all its variants, so none can be ignored.
	judge, _ := orient(m.role, m.comparer, m.exact)
	coveredByOthers := len(alternatives) > 0 && harmful(found) && judge.covers(near, source)
	nothingNew := len(sources.shapes) > 1 && !m.isExact() && m.exact.covers(m.overlapping(sources, target), target)
	// Beside a map, an edit to an object changes no verdict, but still changes what it declares.
	besideMap := len(as) == len(bs) && len(a.names()) > 0 && slices.ContainsFunc(alternatives, func(s *shape) bool { return len(s.names()) == 0 })
	kept := found[:0]
	for _, f := range found {
		f.variant = a
		m.rewordChoice(&f, as, bs)
		harms, helps := orient(m.role, &f.Narrows, &f.Widens)
		changesVerdicts := *harms || *helps
		if coveredByOthers && f.harm != nil && (f.Kind != Removed || m.role == Sent) {
			f.harm, *harms = nil, besideMap
		} else if f.harm != nil && f.harm.values != nil && len(alternatives) > 0 {
			f.harm = &evidence{values: keep(f.harm.values, func(v *jsonv.Value) bool { return !m.fitsAny(alternatives, v) })}
		}
		*helps = *helps && (!nothingNew || besideMap || f.Kind == Added)
		if f.harm != nil || *harms || *helps || !changesVerdicts {
			kept = append(kept, f)
		}
	}
	return kept
}

// rewordChoice corrects a finding that a property is required, or was, where
// it is only one of several ways to satisfy a union.
func (m termComparer) rewordChoice(f *finding, as, bs []*shape) {
	text, single, choices := "now needs one of ", as, bs
	if f.Widens {
		text, single, choices = "no longer needs one of ", bs, as
	}
	if f.Kind != Required || f.route.len() != 1 || len(single) != 1 {
		return
	}
	if slices.ContainsFunc(choices, func(s *shape) bool { return s.requirement(f.Name) == nil && !apart(s, single[0]) }) {
		f.Kind, f.Name, f.Text, f.route, f.variant = Constraint, "", text+m.labels(choices), nil, nil
	}
}

// unpaired reports a shape that was "lost" or "gained", unless the other side
// has its values anyway. isSource tells that values are written for it.
func (m termComparer) unpaired(s *shape, otherSide *tagIndex, isSource bool, verb string) []finding {
	m.moved[s] = true
	others := m.overlapping(otherSide, s)
	included := m.exact.covers(others, s)
	f := finding{Difference: Difference{Kind: Variant, Text: verb + " the variant " + m.variantName(s)}, cause: cause{s, otherSide.shapes[0]}}
	if f.Narrows, f.Widens = verb == "lost", verb == "gained"; f.Widens {
		f.at = s.source
	}
	switch {
	case !isSource, included && m.role == Received, m.covers(others, s):
	case included: // the others admit its properties, but no longer declare them
		f.harm = &evidence{sure: true}
	default:
		f.harm = m.uncovered(s, others)
	}
	if included && f.harm == nil {
		return nil
	}
	return []finding{f}
}
