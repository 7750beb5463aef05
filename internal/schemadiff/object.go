package schemadiff

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// objectShapes compares two shapes of objects.
func (c *comparer) objectShapes(a, b *shape) []finding {
	var found []finding
	mentioned := allowing(c.mentions(a))
	// The names are sorted so that the path to a shared edit depends on no order of keys.
	names := distinct(a.names(), b.names(), a.requiredNames(), b.requiredNames())
	slices.Sort(names)
	for _, name := range names {
		found = append(found, c.separately(routeTo(name), func() []finding { return c.named(a, b, name, mentioned.Get(name) != nil) })...)
	}
	return append(found, c.separately(nil, func() []finding {
		return slices.Concat(c.otherProperties(a, b), c.propertyNames(a, b), c.sizes(a, b, "minProperties", "maxProperties"))
	})...)
}

// named compares all that two objects say of one property. The old one may have
// mentioned it without declaring it, and then it is not new.
func (c *comparer) named(a, b *shape, name string, wasMentioned bool) []finding {
	c.spend(1)
	was, is := a.declaration(name).Value != nil, b.declaration(name).Value != nil
	switch {
	case c.isExact() || was == is:
	case was && !c.isVoid(c.member(a, name)) && !c.declaresInCondition(b, name):
		return []finding{c.removed(a, name)}
	case is && !wasMentioned:
		return c.added(a, b, name)
	}
	values := c.separately(routeTo(name), func() []finding { return c.property(a, b, name) })
	return foldDefault(values, c.requiredness(a, b, name))
}

func routeTo(name string) *route { return (*route)(nil).after(field(name)) }

func field(name string) func(string) string {
	return func(path string) string { return jsonv.FieldPath(path, name) }
}

// about returns a finding on one property as a whole.
func about(kind Kind, name, text string) finding {
	return finding{Difference: Difference{Kind: kind, Name: name, Text: text}, route: routeTo(name)}
}

// property compares the values of one property.
func (c *comparer) property(a, b *shape, name string) []finding {
	source, _ := orient(c.role, a, b)
	if !c.admitsKey(source, name) {
		return nil
	}
	pin := func(v *jsonv.Value) *shape { return c.pinned(source, name, v) }
	return c.below(c.terms(c.member(a, name), c.member(b, name)), source, field(name), pin)
}

func (c *comparer) requiredness(a, b *shape, name string) []finding {
	was, is := a.requirement(name), b.requirement(name)
	if (was == nil) == (is == nil) {
		return nil
	}
	f := about(Required, name, "is now required")
	if is == nil {
		f.Text = "is no longer required"
	} else if c.role == Sent && !c.isExact() {
		// A default makes a required argument look harmless, yet validators apply none.
		if fallback := c.noteOf(c.member(b, name), "default"); fallback != nil {
			f.Text += ", although it has " + noteWords(note{keyword: "default", value: fallback}, false)
		}
	}
	f.cause, f.at = cause{was, is}, b.declaration(name)
	return c.differ(f, a, b, func(from, to *shape) *evidence {
		if to.requirement(name) == nil {
			return nil
		}
		if from.size.min > 0 {
			return c.anyValue(c.pinned(from, name, nil))
		}
		without := func(yield func(*jsonv.Value) bool) { c.samples(c.pinned(from, name, nil))(yield) }
		return &evidence{without, from.isSimple()}
	})
}

// foldDefault joins the findings on a property's values to that on whether it is
// required. A default that came as it was made optional, or went as it was made
// required, is part of that edit.
func foldDefault(found, required []finding) []finding {
	if len(required) == 0 {
		return found
	}
	edit := &required[0]
	if i := slices.IndexFunc(found, func(f finding) bool {
		return f.Kind == Note && f.Name == "default" && f.route.len() == 1 && (edit.Widens && f.Old == "" || edit.Narrows && f.New == "")
	}); i >= 0 {
		edit.Text += ", and " + found[i].Text
		found = slices.Delete(found, i, i+1)
	}
	return append(found, required...)
}

// removed reports a property that is no longer declared. That is harm in either
// role, even if the object still admits it: it has lost its meaning.
func (c *comparer) removed(a *shape, name string) finding {
	f, t := about(Removed, name, "was removed"), c.member(a, name)
	f.Old, f.Prose, f.cause = c.typeNames(t), c.noteOf(t, "description").Text(), cause{a.declaration(name), nil}
	f.Narrows, f.Widens, f.harm = c.role == Sent, c.role == Received, &evidence{sure: true}
	return f
}

// added reports a property that the old side did not mention.
func (c *comparer) added(a, b *shape, name string) []finding {
	f, t := about(Added, name, "was added"), c.member(b, name)
	f.at = b.declaration(name)
	f.New, f.Prose, f.cause = c.typeNames(t), c.noteOf(t, "description").Text(), cause{nil, f.at}
	f.Widens = true
	if required := c.requiredness(a, b, name); len(required) > 0 {
		f.Text, f.Narrows, f.harm = "was added, and "+strings.Replace(required[0].Text, "is now", "is", 1), true, required[0].harm
	}
	// A map's keys were in use without being declared.
	patterned := slices.ContainsFunc(a.keyPatterns(), func(pattern string) bool { return c.matches(pattern, name) })
	if old := c.member(a, name); f.harm == nil && !old.forbids() && (!c.isFree(old) || patterned || c.isFreeForm(a)) {
		if found := c.property(a, b, name); harmful(found) {
			return slices.DeleteFunc(found, func(f finding) bool { return f.harm == nil })
		}
	}
	return []finding{f}
}

// isFreeForm reports that an object is a map, whose keys are the writer's own.
// At the root, declaring no properties usually means having none.
func (c *comparer) isFreeForm(s *shape) bool {
	return len(s.names()) == 0 && !c.isClosed(s) && (!c.isRoot[s] || s.isStatedMap())
}

// isStatedMap reports that an object speaks of other properties, and not of declared ones.
func (s *shape) isStatedMap() bool {
	return len(s.layers) > 0 && every(s.layers, func(l *layer) bool { return l.properties == nil && !l.rest.IsFalse() })
}

// invitesOthers reports that an object says "additionalProperties": true.
func (s *shape) invitesOthers() bool {
	return slices.ContainsFunc(s.layers, func(l *layer) bool { return l.rest.IsTrue() })
}

// restructured reports, as one edit, a map that gained declared properties or a
// nested object that was opened in exchange for all of them.
func (c *comparer) restructured(a, b *shape) (f finding, ok bool) {
	switch {
	case c.isExact():
		return f, false
	case len(b.names()) > 0 && c.isFreeForm(a) && c.isFree(c.rest(a)) && len(a.keyPatterns()) == 0:
		f.Difference = Difference{Kind: Structured, Text: "is no longer a free-form map, and declares its properties", Narrows: true}
	case len(a.names()) > 0 && !c.isRoot[a] && !a.invitesOthers() && (b.isStatedMap() || b.source.Value == nil && b.isPlain()):
		f.Difference = Difference{Kind: Unstructured, Text: "is now a map, and no longer declares its properties", Widens: true}
	default:
		return f, false
	}
	source, target := orient(c.role, a, b)
	f.harm = harmOf(c.exact.shapes(c.inUse(source, a), target))
	if f.Kind == Unstructured && c.role == Received {
		f.harm = &evidence{sure: true}
	}
	return f, true
}

// inUse returns the objects of s that have only the properties which it or the
// old side mentions. Writers send no others, and readers ignore them.
func (c *comparer) inUse(s, old *shape) *shape {
	if c.isExact() || s.Kind != jsonv.Object || c.isFreeForm(s) || !c.isFree(c.rest(s)) {
		return s
	}
	closed := newShape(jsonv.Object)
	closed.layers = []*layer{{
		doc:        c.nothing.first().doc,
		properties: allowing(distinct(s.names(), c.mentions(s), old.names(), c.mentions(old))),
		patterns:   allowing(distinct(s.keyPatterns(), old.keyPatterns())),
		rest:       c.nothing.first().Value,
	}}
	return c.meet(s, closed)
}

// differInUse is differ for keywords that look at an object as a whole. Only
// the objects in use can come to harm.
func (c *comparer) differInUse(f finding, a, b *shape, refused refusals) []finding {
	found := c.differ(f, a, b, refused)
	source, target := orient(c.role, a, b)
	if harmful(found) {
		if used := c.inUse(source, a); used != source {
			found[0].harm = refused(used, target)
		}
	}
	return found
}

// mentions returns the properties that an object requires, or names in a condition.
func (r *reader) mentions(s *shape) []string {
	names := s.requiredNames()
	for _, inner := range r.conditionObjects(s) {
		names = append(append(names, inner.names()...), r.mentions(inner)...)
	}
	return names
}

func (r *reader) declaresInCondition(s *shape, name string) bool {
	return slices.ContainsFunc(r.conditionObjects(s), func(inner *shape) bool {
		return inner.declaration(name).Value != nil && r.allows(inner, name)
	})
}

// conditionObjects returns the objects that the conditions of s speak of.
func (r *reader) conditionObjects(s *shape) []*shape {
	var objects []*shape
	for _, c := range s.conditions {
		r.spend(1)
		if c.when != nil && c.then != r.nothing {
			objects = slices.Concat(objects, ofKind(r.liveOf(c.when), jsonv.Object), ofKind(r.liveOf(c.then), jsonv.Object))
		}
	}
	return objects
}
