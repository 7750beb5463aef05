package schemadiff

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A termComparer compares two terms.
type termComparer struct {
	*comparer
	// moved holds the shapes that have no counterpart. Their notes came or went
	// with them, which is no edit of its own.
	moved map[*shape]bool
}

// terms compares all that applies to one value.
func (c *comparer) terms(a, b *term) []finding {
	if c.sameTerm(a, b) {
		return nil
	}
	if c.isBroken(a) || c.isBroken(b) {
		f := undecided("one version of it has no meaning")
		f.locate(b.first(), a, b)
		return []finding{f}
	}
	m := termComparer{c, map[*shape]bool{}}
	found := m.types(a, b)
	// From or to any value at all, the type says everything.
	if found == nil || !c.isFree(a) && !c.isFree(b) {
		for _, kind := range kinds {
			x, y := ofKind(c.liveOf(a), kind), ofKind(c.liveOf(b), kind)
			if len(x) > 0 && len(y) > 0 {
				ofOneKind := c.separately(nil, func() []finding { return m.union(x, y, len(ofKind(c.liveOf(b), jsonv.Null)) > 0) })
				found = append(found, c.scopeToKind(ofOneKind, kind, a, b)...)
			}
		}
	}
	if !c.isExact() {
		found = append(found, m.notes(a, b, found)...)
	}
	for i := range found {
		found[i].locate(b.first(), a, b)
	}
	return foldCauses(found)
}

// isBroken reports that t is nothing but a reference or a type without meaning.
func (r *reader) isBroken(t *term) bool {
	live := r.liveOf(t)
	return len(live) == len(kinds) && every(live, func(b branch) bool {
		return b.source.Value == nil && len(b.conditions) == 1 && b.conditions[0].isBroken()
	})
}

// types reports the JSON types that only one side admits.
func (m termComparer) types(a, b *term) []finding {
	x, y := m.liveOf(a), m.liveOf(b)
	m.spend(len(x) + len(y))
	var sides cause
	var at part
	alone := func(side int, t *term, own, others []branch) *evidence {
		var all []*evidence
		for _, kind := range kinds {
			if len(ofKind(others, kind)) > 0 {
				continue
			}
			for _, s := range ofKind(own, kind) {
				m.moved[s] = true
				all = append(all, m.anyValue(s))
			}
		}
		sides[side] = t
		if i := max(slices.IndexFunc(own, func(b branch) bool { return m.moved[b.shape] }), 0); len(own) > 0 && own[i].source.Value != nil {
			sides[side], at = own[i].shape, own[i].source
		}
		return merge(all...)
	}
	lost := alone(0, a, x, y)
	at = part{}
	gained := alone(1, b, y, x)
	if lost == nil && gained == nil {
		return nil
	}
	f := typeFinding(m.typeNames(a), m.typeNames(b))
	f.cause, f.at = sides, at
	return m.withHarm(f, lost, gained)
}

func typeFinding(was, now string) finding {
	lost, gained := typesAlone(was, now), typesAlone(now, was)
	text := "changed type from " + was + " to " + now
	switch {
	case now == "nothing":
		text = "no longer allows any value"
	case was == "nothing":
		text = "allowed no value, and may now be " + now
	case lost == "" && gained == "null":
		text = "may now be null"
	case lost == "" && now != "any":
		text = "may now also be " + gained
	case gained == "" && (was != "any" || lost == "null"):
		text = "may no longer be " + lost
	}
	return finding{Difference: Difference{Kind: Type, Text: text, Old: was, New: now}}
}

// typesAlone returns the types that one list of names has and another lacks.
func typesAlone(own, other string) string {
	split := func(names string) []string {
		if names == "any" {
			names = "string or number or boolean or object or array or null"
		}
		return strings.Split(names, " or ")
	}
	others := split(other)
	return strings.Join(slices.DeleteFunc(split(own), func(name string) bool { return slices.Contains(others, name) }), " or ")
}

// typeNames names the types that t admits: "integer or null", "any" or "nothing".
func (r *reader) typeNames(t *term) string {
	var names []string
	for _, kind := range kinds {
		shapes := ofKind(r.liveOf(t), kind)
		if i := slices.IndexFunc(shapes, func(s *shape) bool { return !s.integer }); len(shapes) > 0 {
			names = append(names, typeName(shapes[max(i, 0)]))
		}
	}
	switch len(names) {
	case 0:
		return "nothing"
	case len(kinds):
		return "any"
	}
	return strings.Join(names, " or ")
}

func typeName(s *shape) string {
	if s.integer {
		return "integer"
	}
	return s.Kind.String()
}

// union compares the shapes that the two sides have of one type. Enums and
// constants are compared as values, wherever they are written, and the rest as
// variants. isNullable tells that the new side also admits null.
func (m termComparer) union(a, b []*shape, isNullable bool) []finding {
	if a[0].Kind == jsonv.Null {
		return nil
	}
	x, y := m.sideOf(a), m.sideOf(b)
	if len(x.values)+len(y.values) == 0 {
		return m.variants(x, y)
	}
	lost, gained := m.unmatched(x, y), m.unmatched(y, x)
	f := finding{Difference: Difference{Kind: Values, Text: valueWords(lost, gained)}, at: b[0].source, cause: cause{x.changedShape(m), y.changedShape(m)}}
	switch {
	case len(y.open) == 0 && len(x.open) > 0:
		f.Kind, f.Text = Constraint, "is now limited to "+brief(y.values)
		if isNullable {
			f.Text += ", or null"
		}
		return m.withHarm(f, merge(listedEvidence(lost), m.unlisted(x, y)), listedEvidence(gained))
	case len(x.open) == 0 && len(y.open) > 0:
		f.Kind, f.Text = Constraint, "is no longer limited to "+brief(x.values)
		if len(lost) > 0 {
			f.Text = valueWords(lost, nil) + ", and now allows a value that " + m.clause(y.open, true, 0)
		}
		return m.withHarm(f, listedEvidence(lost), merge(listedEvidence(gained), m.unlisted(y, x)))
	}
	return append(m.withHarm(f, listedEvidence(lost), listedEvidence(gained)), m.variants(x, y)...)
}

// A side is the shapes of one type that one schema has.
type side struct {
	all, open []*shape // open ones are not listed
	values    []*jsonv.Value
	keys      map[string]bool // of values
}

func (r *reader) sideOf(shapes []*shape) side {
	x := side{all: shapes}
	for _, s := range shapes {
		if !s.listed {
			x.open = append(x.open, s)
			continue
		}
		values, _ := r.enumerate(s)
		x.values = append(x.values, values...)
	}
	if len(x.values) > 0 {
		r.spend(len(x.values) / 8)
		x.keys = keySet(x.values)
	}
	return x
}

// changedShape returns the shape that stands for a change of listed values.
func (x side) changedShape(m termComparer) *shape {
	return x.all[max(slices.IndexFunc(x.all, func(s *shape) bool { return m.moved[s] }), 0)]
}

// unmatched returns the listed values of from that to does not admit.
func (m termComparer) unmatched(from, to side) []*jsonv.Value {
	var all []*jsonv.Value
	for _, s := range from.all {
		if !s.listed {
			continue
		}
		values, _ := m.enumerate(s)
		lost := slices.Collect(keep(only(values...), func(v *jsonv.Value) bool { return !to.keys[v.Key()] && !m.fitsAny(to.open, v) }))
		m.moved[s] = len(lost) == len(values)
		all = append(all, lost...)
	}
	return all
}

// unlisted returns the values of the open shapes of from that to does not list.
func (m termComparer) unlisted(from, to side) *evidence {
	var all []*evidence
	for _, s := range from.open {
		if s.Kind != jsonv.String || len(s.patterns) == 0 && s.size.max > 0 {
			all = append(all, m.outside(s, to.all, s.Kind == jsonv.String || s.Kind == jsonv.Number))
			continue
		}
		if avoid := []string{exactly(mapped(to.values, (*jsonv.Value).Text)...)}; !m.noString(s, avoid) {
			all = append(all, &evidence{values: keep(m.texts(s, avoid), func(v *jsonv.Value) bool { return m.fits(s, v) && !to.keys[v.Key()] })})
		}
	}
	return merge(all...)
}

func valueWords(lost, gained []*jsonv.Value) string {
	switch {
	case len(gained) == 0:
		return "no longer allows " + brief(lost)
	case len(lost) == 0:
		return "now allows " + brief(gained)
	}
	return "no longer allows " + brief(lost) + ", and now allows " + brief(gained)
}
