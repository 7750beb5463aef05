package schemadiff

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A scope says which values a finding is about, where it is not about all. What
// holds for one branch of a union is not true of the value as a whole.
type scope struct {
	kind     string // "where it is a string"
	variants string // `in the variant {kind: "a"}`, of the nearest union
}

// words returns what follows the text of a finding.
func (s scope) words() string {
	if s == (scope{}) {
		return ""
	}
	return " (" + strings.Trim(s.kind+", "+s.variants, ", ") + ")"
}

// scopeToKind marks the constraints on one type of a value that has others too.
// Null is left out of the count: no reader takes a bound to be about null.
func (r *reader) scopeToKind(found []finding, kind jsonv.Kind, a, b *term) []finding {
	hasOther := func(t *term) bool {
		return slices.ContainsFunc(r.liveOf(t), func(b branch) bool { return b.Kind != kind && b.Kind != jsonv.Null })
	}
	if len(found) == 0 || !hasOther(a) && !hasOther(b) {
		return found
	}
	for i, f := range found {
		if f.route == nil && (f.Kind == Constraint || f.Kind == Type) {
			found[i].scope.kind = "where it is " + withArticle(kind.String())
		}
	}
	return found
}

// scopeToVariants marks the findings that hold for only some variants of a union.
// Those that came from comparing a pair of variants have their old one.
func (c *comparer) scopeToVariants(found []finding, a, b side, partner map[*shape]*shape) {
	type edit struct{ path, text string }
	editOf := func(f finding) edit { return edit{f.route.path(), f.Text} }
	holders := map[edit][]*shape{}
	total := min(len(a.all), len(b.all))
	if total > 1 {
		for _, f := range found {
			if f.variant != nil {
				holders[editOf(f)] = append(holders[editOf(f)], f.variant)
			}
		}
	} else if len(partner) > 0 {
		// One shape stands against several. It was compared with just one of them,
		// and what was found there may be true of the others too.
		total = max(len(a.all), len(b.all))
		for _, x := range a.open {
			for _, y := range b.open {
				variant := y
				if len(a.all) > 1 {
					variant = x
				}
				for _, f := range c.shapes(x, y) {
					holders[editOf(f)] = append(holders[editOf(f)], variant)
				}
			}
		}
	}
	for i, f := range found {
		if f.variant == nil || f.scope.variants != "" || f.route == nil && f.Kind == Overlap {
			continue
		}
		switch some := holders[editOf(f)]; {
		case len(some) == 0, len(some) >= total:
		case len(some) == 1:
			found[i].scope.variants = "in the variant " + c.variantName(some[0])
		default:
			found[i].scope.variants = "in the variants " + c.labels(some)
		}
	}
}
