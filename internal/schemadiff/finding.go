package schemadiff

import (
	"slices"
)

// A finding is a difference on its way up to the root.
type finding struct {
	Difference
	route *route
	at    part // the nearest subschema of the new side
	cause cause
	scope scope
	// variant is the old shape that it was found in, until its union is done.
	variant *shape
	// patternChanged is set if the patterns of a string changed.
	patternChanged bool
}

// A cause identifies an edit by what it touched on the old side and on the new.
// Findings that share one are the same edit, seen along different routes.
type cause [2]identity

// An identity is a pointer into one side, of whatever type. It is only compared.
type identity any

// A route is the way down from a value to a finding.
type route struct {
	extend func(path string) string
	next   *route
	length int
}

func (r *route) path() string {
	path := ""
	for ; r != nil; r = r.next {
		path = r.extend(path)
	}
	return path
}

func (r *route) len() int {
	if r == nil {
		return 0
	}
	return r.length
}

func (r *route) after(extend func(string) string) *route { return &route{extend, r, r.len() + 1} }

// locate gives a finding its place and its cause, unless it has them.
func (f *finding) locate(at part, before, after any) {
	if f.at.Value == nil {
		f.at = at
	}
	if f.cause == (cause{}) {
		f.cause = cause{before, after}
	}
}

// foldCauses keeps one finding for each edit, however many references lead to it.
func foldCauses(found []finding) []finding {
	type edit struct {
		cause cause
		kind  Kind
		what  string
	}
	return fold(found, func(f finding) edit {
		if f.Kind == Constraint { // two shapes can differ in several
			return edit{f.cause, f.Kind, f.Text}
		}
		return edit{f.cause, f.Kind, f.Name}
	})
}

// fold keeps one finding of those that share a key: one that does harm, by the
// shortest route.
func fold[K comparable](found []finding, key func(finding) K) []finding {
	if len(found) < 2 {
		return found
	}
	index := map[K]int{}
	var kept []finding
	for _, f := range found {
		k := key(f)
		i, seen := index[k]
		if !seen {
			index[k] = len(kept)
			kept = append(kept, f)
			continue
		}
		if first := &kept[i]; f.rank() > first.rank() || f.rank() == first.rank() && f.route.len() < first.route.len() {
			*first = f
		}
	}
	return kept
}

// rank orders findings by how much harm is known of them.
func (f *finding) rank() int {
	switch {
	case f.harm == nil:
		return 0
	case !f.harm.sure:
		return 1
	}
	return 2
}

func harmful(found []finding) bool {
	return slices.ContainsFunc(found, func(f finding) bool { return f.harm != nil })
}

// harmOf returns the evidence of all the findings.
func harmOf(found []finding) *evidence {
	return merge(mapped(found, func(f finding) *evidence { return f.harm })...)
}

func undecided(reason string) finding {
	return finding{Difference: Difference{Kind: Undecided, Text: "changed, but " + reason, Narrows: true, Widens: true, harm: &evidence{}}}
}

func constraint(text string) finding {
	return finding{Difference: Difference{Kind: Constraint, Text: text}}
}
