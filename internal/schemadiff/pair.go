package schemadiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// pair finds the new shape that each old one became, where there is one. It goes
// from cheap and sure to costly and doubtful, each round on what is left: first
// unchanged shapes, then edited ones that kept their label, then any that are alike.
func (c *comparer) pair(as, bs []*shape) map[*shape]*shape {
	if len(as) == 1 && len(bs) == 1 {
		return map[*shape]*shape{as[0]: bs[0]}
	}
	m := pairs{partner: map[*shape]*shape{}, taken: map[*shape]bool{}}
	oldByLabel, newByLabel := c.byLabel(as), c.byLabel(bs)
	for _, a := range as {
		label := c.label(a)
		olds, news := oldByLabel[label], newByLabel[label]
		delete(oldByLabel, label)
		if len(olds) > 1 || len(news) > 1 {
			c.matchUnchanged(m, olds, news)
		}
		c.matchAlike(m, olds, news, sameLabelScore)
	}
	c.matchAlike(m, as, bs, 1)
	return m.partner
}

// A pairs is the pairs that have been made so far.
type pairs struct {
	partner map[*shape]*shape // of each old shape
	taken   map[*shape]bool   // the new shapes that have one
}

func (r *reader) byLabel(shapes []*shape) map[string][]*shape {
	groups := map[string][]*shape{}
	for _, s := range shapes {
		groups[r.label(s)] = append(groups[r.label(s)], s)
	}
	return groups
}

func (c *comparer) matchUnchanged(m pairs, as, bs []*shape) {
	judgesNothing := func(f finding) bool { return f.Kind == Note || f.Kind == Overlap }
	for _, a := range as {
		for _, b := range bs {
			if m.taken[b] {
				continue
			}
			c.spend(1)
			if every(c.shapes(a, b), judgesNothing) {
				m.partner[a], m.taken[b] = b, true
				break
			}
		}
	}
}

// matchAlike pairs the shapes whose likeness reaches a score, the likest first.
func (c *comparer) matchAlike(m pairs, as, bs []*shape, least int) {
	type match struct {
		a, b  *shape
		score int
	}
	if len(as) == 0 {
		return
	}
	var matches []match
	bs = slices.DeleteFunc(slices.Clone(bs), func(b *shape) bool { return m.taken[b] })
	for _, a := range as {
		for i := 0; m.partner[a] == nil && i < len(bs); i++ {
			if score := c.likeness(a, bs[i]); score >= least {
				matches = append(matches, match{a, bs[i], score})
			}
		}
	}
	slices.SortStableFunc(matches, func(x, y match) int { return cmp.Compare(y.score, x.score) })
	for _, best := range matches {
		if m.partner[best.a] == nil && !m.taken[best.b] {
			m.partner[best.a], m.taken[best.b] = best.b, true
		}
	}
}

// Sharing a label counts for more than sharing every property.
const sharedNamesScore, sameLabelScore = 100, 200

// likeness scores how likely it is that b is an edit of a. Zero is not at all.
func (c *comparer) likeness(a, b *shape) int {
	c.spend(1 + len(a.names())/4)
	score := 1
	if c.label(a) == c.label(b) {
		score += sameLabelScore
	}
	if a.Kind != jsonv.Object {
		return score
	}
	shared, clash := 0, false
	for _, name := range a.names() {
		if b.declaration(name).Value == nil {
			continue
		}
		shared++
		if (a.requirement(name) == nil) == (b.requirement(name) == nil) {
			score++
		}
		clash = clash || tagsClash(a, b, name)
	}
	all := len(a.names()) + len(b.names()) - shared
	switch {
	case clash && shared == all: // a tag may have been renamed
		return 1
	case clash, shared == 0 && len(a.names()) > 0 && len(b.names()) > 0:
		return 0
	}
	return score + 1 + sharedNamesScore*shared/max(all, 1)
}

func (r *reader) labels(shapes []*shape) string {
	return abridge(mapped(shapes, r.variantName))
}

// variantName is the label of s, with its bounds if it has only its type for a
// label. Labels leave bounds out, so that a shape keeps its own through an edit.
func (r *reader) variantName(s *shape) string {
	if r.label(s) == typeName(s) {
		if traits, _ := r.traits(s, 0); len(traits) > 0 {
			return typeName(s) + " with " + strings.Join(traits, " and ")
		}
	}
	return r.label(s)
}

// label names a shape among the others of its union.
func (r *reader) label(s *shape) string {
	if s.label == "" {
		s.label = r.makeLabel(s)
	}
	return s.label
}

func (r *reader) makeLabel(s *shape) string {
	var marks []string
	switch s.Kind {
	case jsonv.Array:
		return "array of " + r.typeNames(r.item(s, 0))
	case jsonv.Object:
		for name, tag := range s.tags() {
			if len(tag.values) == 1 {
				marks = append(marks, jsonv.FieldPath("", name)+": "+tag.values[0].Brief())
			}
		}
		names := s.requiredNames()
		if len(names) == 0 {
			names = s.names()
		}
		for i, tagged := 0, len(marks) > 0; !tagged && i < len(names); i++ {
			marks = append(marks, jsonv.FieldPath("", names[i]))
		}
		if len(marks) == 0 {
			return "free-form object"
		}
		slices.Sort(marks)
		if len(marks) > 4 {
			marks = append(marks[:4], "…")
		}
		return "{" + strings.Join(marks, ", ") + "}"
	}
	if len(s.formats) > 0 {
		return "string with " + listWords("format", s.formats)
	} else if len(s.patterns) > 0 {
		return "string with " + listWords("pattern", s.patterns)
	}
	return typeName(s)
}
