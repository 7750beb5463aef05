package schemadiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// pair finds the new shape that each old one became, where there is one.
func (c *comparer) pair(as, bs []*shape) map[*shape]*shape {
	if len(as) == 1 && len(bs) == 1 {
		return map[*shape]*shape{as[0]: bs[0]}
	}
	partner, taken := map[*shape]*shape{}, map[*shape]bool{}
	alike := map[string][]*shape{}
	for _, b := range bs {
		alike[c.label(b)] = append(alike[c.label(b)], b)
	}
	for _, a := range as {
		for _, b := range alike[c.label(a)] {
			if c.spend(1); !taken[b] && c.unchanged(a, b) {
				partner[a], taken[b] = b, true
				break
			}
		}
	}
	type match struct {
		a, b  *shape
		score int
	}
	var matches []match
	bs = slices.DeleteFunc(slices.Clone(bs), func(b *shape) bool { return taken[b] })
	for _, a := range as {
		for i := 0; partner[a] == nil && i < len(bs); i++ {
			if score := c.likeness(a, bs[i]); score > 0 {
				matches = append(matches, match{a, bs[i], score})
			}
		}
	}
	slices.SortStableFunc(matches, func(x, y match) int { return cmp.Compare(y.score, x.score) })
	for _, m := range matches {
		if partner[m.a] == nil && !taken[m.b] {
			partner[m.a], taken[m.b] = m.b, true
		}
	}
	return partner
}

func (c *comparer) unchanged(a, b *shape) bool {
	return every(c.shapes(a, b), func(f finding) bool { return f.Kind == Note || f.Kind == Overlap })
}

// likeness scores how likely it is that b is an edit of a. Zero is not at all.
func (c *comparer) likeness(a, b *shape) int {
	const scale = 100
	c.spend(1 + len(a.names())/4)
	score := 1
	if c.label(a) == c.label(b) {
		score += 2 * scale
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
	return score + 1 + scale*shared/max(all, 1)
}

func (r *reader) labels(shapes []*shape) string {
	return abridge(mapped(shapes, r.label))
}

// label names a shape among the others of its union.
func (r *reader) label(s *shape) string {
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
			return "object"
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
