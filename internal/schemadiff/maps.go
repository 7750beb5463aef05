package schemadiff

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A keyClass is the undeclared names that match one pattern of each side. The
// pattern of a side is nil for the names that match none of its patterns.
type keyClass struct {
	a, b         *string
	match, avoid []string
}

// otherProperties compares what the two sides say of undeclared properties.
//
// There are endless such names, but they fall into few classes by the patterns of
// patternProperties that they match. Within a class each side applies one term to
// every name, so a class is compared as if it were one property.
func (c *comparer) otherProperties(a, b *shape) []finding {
	xs, ys := a.keyPatterns(), b.keyPatterns()
	// Which of several layers apply to a name is known only roughly. For layers that agree, it need not be.
	if len(xs) > 0 && len(a.layers) > 1 && slices.EqualFunc(a.layers, b.layers, c.agreeOnOthers) {
		return nil
	}
	var found []finding
	for i := range len(xs) + 1 {
		for j := range len(ys) + 1 {
			c.spend(1)
			var class keyClass
			class.a, class.b = class.add(xs, i), class.add(ys, j)
			if c.isDistinct(class, xs, ys) {
				found = append(found, c.keyClass(a, b, class)...)
			}
		}
	}
	return found
}

// agreeOnOthers reports that two layers say the same of undeclared properties.
func (c *comparer) agreeOnOthers(a, b *layer) bool {
	agree := func(x, y *jsonv.Value) bool { return len(c.terms(c.term(part{a.doc, x}), c.term(part{b.doc, y}))) == 0 }
	return len(a.patterns.Members()) == len(b.patterns.Members()) && agree(a.rest, b.rest) &&
		every(a.patterns.Members(), func(m jsonv.Member) bool {
			return b.patterns.Get(m.Key) != nil && agree(m.Value, b.patterns.Get(m.Key))
		})
}

// add narrows the class to one of a side's patterns or, past the last, to none.
func (k *keyClass) add(patterns []string, i int) *string {
	if i == len(patterns) {
		k.avoid = append(k.avoid, patterns...)
		return nil
	}
	k.match = join(k.match, patterns[i:i+1])
	return &patterns[i]
}

// isDistinct reports that a class may have names, and that no other covers it.
func (c *comparer) isDistinct(k keyClass, xs, ys []string) bool {
	if len(k.match) == 2 && slices.Contains(ys, *k.a) && slices.Contains(xs, *k.b) {
		return false // each of the two patterns is compared with itself
	}
	if slices.ContainsFunc(k.match, func(pattern string) bool { return slices.Contains(k.avoid, pattern) }) {
		return false
	}
	names := newShape(jsonv.String)
	names.patterns = k.match
	return !c.noString(names, k.avoid)
}

// matching returns what applies to the undeclared names that match a pattern of
// s. A layer with other patterns may or may not apply its rest: strict says which.
func (r *reader) matching(s *shape, pattern *string, strict bool) *term {
	if pattern == nil {
		return r.rest(s)
	}
	t := r.anything
	for _, l := range s.layers {
		if sub := l.patterns.Get(*pattern); sub != nil {
			t = t.and(part{l.doc, sub})
		} else if strict || len(l.patterns.Members()) == 0 {
			t = t.and(part{l.doc, l.rest})
		}
	}
	return t
}

// keyClass compares the values of one class of names. Opening or closing an
// object is worded as such, and not as a change to the type of its other members.
func (c *comparer) keyClass(a, b *shape, k keyClass) []finding {
	x, y := c.matching(a, k.a, c.role == Received), c.matching(b, k.b, c.role == Sent)
	if c.sameTerm(x, y) {
		return nil
	}
	source, target := orient(c.role, a, b)
	keys := keep(c.otherKeys(source, k.match, k.avoid), func(key *jsonv.Value) bool { return target.declaration(key.Text()).Value == nil })
	pin := func(v *jsonv.Value) *shape {
		for key := range keys {
			return c.pinned(source, key.Text(), v)
		}
		return source.sized(span{1, 0})
	}
	found := c.below(c.terms(x, y), source, jsonv.AnyFieldPath, pin)
	if every(found, func(f finding) bool { return f.Kind == Note }) {
		return found
	}
	if len(k.match) > 0 {
		for _, f := range found {
			if f.harm != nil && f.harm.values != nil {
				f.harm.sure = false
			}
		}
	}

	others := "other properties"
	if len(k.match) > 0 {
		others = "properties that match " + strings.TrimPrefix(listWords("pattern", k.match[:1]), "pattern ")
	}
	f := constraint("no longer allows " + others)
	switch {
	case !c.isExact() && c.role == Sent && k.a == nil && c.isFree(x) && !c.isFreeForm(a):
		f.Kind, f.Narrows = Closed, true
		if !c.isVoid(y) {
			f.Text = "now constrains " + others
		}
	case c.isVoid(y):
		f.Narrows, f.harm = true, harmOf(found)
	case x.forbids():
		f.Text, f.Widens = "now allows "+others, true
	default:
		return found
	}
	return []finding{f}
}

// propertyNames compares the constraints on the names of properties.
func (c *comparer) propertyNames(a, b *shape) []finding {
	if len(a.keys)+len(b.keys) == 0 || c.sameTerm(c.keyTerm(a), c.keyTerm(b)) {
		return nil
	}
	limit := func(s *shape) string {
		return "requires that each property's name " + c.clause(ofKind(c.liveOf(c.keyTerm(s)), jsonv.String), false, 0)
	}
	text := "now " + limit(b)
	switch {
	case c.isVoid(c.keyTerm(b)):
		text = "no longer allows any property"
	case len(b.keys) == 0:
		text = "no longer " + limit(a)
	case len(a.keys) > 0:
		text = "no longer " + limit(a) + "; it " + text
	}
	return c.differInUse(constraint(text), a, b, func(from, to *shape) *evidence {
		var refused []*jsonv.Value
		for _, name := range from.names() {
			if c.allows(from, name) && !c.admitsKey(to, name) {
				refused = append(refused, jsonv.NewString(name))
			}
		}
		keys := listedEvidence(refused)
		if !c.isClosed(from) {
			keys = merge(keys, harmOf(c.exact.terms(c.keyTerm(from), c.keyTerm(to))))
		}
		if keys == nil {
			return nil
		}
		return &evidence{values: flatMap(keys.candidates(), func(key *jsonv.Value) values {
			return flatMap(take(c.examples(c.member(from, key.Text())), 1), func(v *jsonv.Value) values {
				return take(c.samples(c.pinned(from, key.Text(), v)), 2)
			})
		})}
	})
}
