package schemadiff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// This file puts differences into words. A message never quotes a subschema: most
// are too long for one line, and half of one says something else than the whole.

// maxClauseDepth is how far into members and items a clause goes.
const maxClauseDepth = 2

// conditionWords words the step from one condition to another. Either may be nil.
func (r *reader) conditionWords(kind jsonv.Kind, was, now *condition) string {
	switch {
	case was == nil && now == nil:
		return "changed its conditions"
	case was == nil:
		return "now " + r.demand(kind, now)
	case now == nil:
		return "no longer " + r.demand(kind, was)
	case r.demand(kind, was) == r.demand(kind, now):
		return "changed a detail of the condition by which it " + r.demand(kind, now)
	}
	return "no longer " + r.demand(kind, was) + "; it now " + r.demand(kind, now)
}

// demand says what a condition does to values of one type: "refuses a value that has b".
func (r *reader) demand(kind jsonv.Kind, c *condition) string {
	clause := func(t *term) string { return r.clause(ofKind(r.liveOf(t), kind), false, 0) }
	switch {
	case c.counted != nil:
		return "needs " + itemCount(c.count) + " " + r.termClause(c.counted, 0)
	case c.when == nil:
		return "has a condition under " + c.keyword
	case c.keyword == "else":
		test := c.when.first().with(c.when.first().Get("not"))
		return "requires that it " + clause(c.then) + ", unless it " + clause(r.term(test))
	case r.isVoid(c.then):
		return "refuses a value that " + clause(c.when)
	}
	return "requires that it " + clause(c.then) + ", if it " + clause(c.when)
}

func itemCount(count span) string {
	switch {
	case count.max == 1 && count.min == 1:
		return "exactly one item that"
	case count.max < unlimited:
		return fmt.Sprintf("%d to %d items, each of which", count.min, count.max)
	case count.min != 1:
		return fmt.Sprintf("at least %d items, each of which", count.min)
	}
	return "an item that"
}

// termClause is clause for a value whose type is not known.
func (r *reader) termClause(t *term, depth int) string {
	shapes := mapped(r.liveOf(t), func(b branch) *shape { return b.shape })
	if r.typeNames(t) != "any" {
		return r.clause(shapes, true, depth)
	}
	// It names no type, and its keywords speak of some types only.
	return r.clause(slices.DeleteFunc(shapes, (*shape).isPlain), false, depth)
}

// clause completes "a value that": `has a and b`, `is "x" or "y"`.
func (r *reader) clause(shapes []*shape, withType bool, depth int) string {
	const most = 3
	if len(shapes) == 0 || len(shapes) > most {
		return "matches its subschema"
	}
	return strings.Join(mapped(shapes, func(s *shape) string {
		if s.listed {
			return "is " + oneOfValues(s.values)
		}
		traits, complete := r.traits(s, depth)
		if len(traits) > most+1 {
			traits, complete = traits[:most+1], false
		}
		var words []string
		if withType || len(traits) == 0 {
			words = append(words, "is "+withArticle(typeName(s)))
		}
		if len(traits) > 0 {
			words = append(words, "has "+strings.Join(traits, " and "))
		}
		if !complete {
			words = append(words, "meets further conditions")
		}
		return strings.Join(words, " and ")
	}), ", or ")
}

// traits returns what the values of s have, and whether that says all of them.
func (r *reader) traits(s *shape, depth int) (traits []string, complete bool) {
	noun := map[jsonv.Kind]string{jsonv.String: "Length", jsonv.Array: "Items", jsonv.Object: "Properties"}[s.Kind]
	traits = slices.DeleteFunc([]string{
		s.low.words(lower), s.high.words(upper), stepWords(s), listWords("format", s.formats), listWords("pattern", s.patterns),
		sizeWords("min"+noun, s.size.min, 0), sizeWords("max"+noun, s.size.max, unlimited),
	}, func(words string) bool { return strings.HasPrefix(words, "no ") })
	if s.unique {
		traits = append(traits, "uniqueItems")
	}
	complete = len(s.conditions)+len(s.keys) == 0 &&
		every(s.layers, func(l *layer) bool { return l.rest == nil && l.patterns == nil && l.prefix == nil })
	for _, name := range distinct(s.requiredNames(), s.names()) {
		t, required, trait := r.member(s, name), s.requirement(name) != nil, jsonv.FieldPath("", name)
		switch {
		case r.isVoid(t):
			trait = "no " + trait
		case r.isFree(t) && !required:
			continue
		case r.isFree(t):
		case depth == maxClauseDepth:
			complete = false
			continue
		case required:
			trait += " (which " + r.termClause(t, depth+1) + ")"
		default:
			trait += " (which " + r.termClause(t, depth+1) + ", or is left out)"
		}
		traits = append(traits, trait)
	}
	return traits, complete
}

func oneOfValues(list []*jsonv.Value) string {
	if len(list) == 1 {
		return list[0].Brief()
	}
	return "one of " + brief(list)
}

func withArticle(noun string) string {
	switch {
	case noun == "null":
		return noun
	case strings.ContainsAny(noun[:1], "aeiou"):
		return "an " + noun
	}
	return "a " + noun
}

// sizeWords names a bound on a size: "maxItems 3", or "no maxItems" if it is none.
func sizeWords(keyword string, n, none int) string {
	if n == none {
		return "no " + keyword
	}
	return fmt.Sprint(keyword, " ", n)
}

// isClipped reports that a value is too long to be shown whole in a message.
func isClipped(v *jsonv.Value) bool { return v.Brief() != v.String() }

// changed words the step between two states, such as "no maximum" and "maximum 9".
func changed(was, now string) string {
	isNone := func(state string) bool {
		return every(strings.Split(state, " and "), func(s string) bool { return strings.HasPrefix(s, "no ") })
	}
	switch {
	case isNone(was):
		return "now has " + now
	case isNone(now):
		return "no longer has " + was
	case was == now: // both are too long to show
		return "changed " + was
	}
	return "changed from " + was + " to " + now
}

func brief(list []*jsonv.Value) string { return abridge(mapped(list, (*jsonv.Value).Brief)) }

// abridge lists a few words, and counts the rest.
func abridge(words []string) string { return text.List(words, 5) }

func listWords(keyword string, list []string) string {
	if len(list) == 0 {
		return "no " + keyword
	}
	return strings.Join(mapped(list, func(text string) string {
		if v := jsonv.NewString(text); !isClipped(v) {
			return keyword + " " + v.String()
		}
		return fmt.Sprintf("a %s of %d characters", keyword, len([]rune(text)))
	}), " and ")
}
