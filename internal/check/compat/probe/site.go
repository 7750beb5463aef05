package probe

import (
	"iter"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// maxDepth is how far into the arguments the probe goes.
const maxDepth = 8

// A site is a place in the arguments at which a value is varied.
type site struct {
	parent *site // nil for the arguments as a whole
	path   string
	shape  shape
	// value is the sample's, or one that stands in where the sample has none.
	value    *jsonv.Value
	madeUp   bool
	required bool
	// put returns the arguments with another value here. Nil leaves it out.
	put func(*jsonv.Value) *jsonv.Value
}

// A lazySite makes a site when its turn comes, which for most sites of a huge
// schema is never.
type lazySite func() *site

// sitesOf yields the sites of the arguments, level by level.
func sitesOf(arguments *jsonv.Value, root shape) iter.Seq[*site] {
	whole := &site{shape: root.around(arguments), value: arguments, put: func(v *jsonv.Value) *jsonv.Value { return v }}
	return func(yield func(*site) bool) {
		level := []lazySite{func() *site { return whole }}
		for range maxDepth + 1 {
			var next []lazySite
			for _, build := range level {
				s := build()
				if !yield(s) {
					return
				}
				next = append(append(next, s.members()...), s.items()...)
			}
			level = next
		}
	}
}

// members returns a site for each declared property, and one for the first
// entry of a map.
func (s *site) members() (sites []lazySite) {
	if s.value.Kind() != jsonv.Object {
		return nil
	}
	required, declared := s.shape.required(), s.shape.declared()
	add := func(key, path string) {
		put := func(v *jsonv.Value) *jsonv.Value { return s.put(s.value.With(key, v)) }
		sites = append(sites, func() *site {
			return s.inner(path, s.shape.member(key), s.value.Get(key), slices.Contains(required, key), put)
		})
	}
	for _, property := range declared.Members() {
		// Within a made-up value, only scalars are added: a recursive schema has no end.
		if !s.madeUp || s.value.Get(property.Key) != nil || isScalar(s.shape.member(property.Key).around(nil)) {
			add(property.Key, jsonv.FieldPath(s.path, property.Key))
		}
	}
	entries := s.value.Members()
	if i := slices.IndexFunc(entries, func(m jsonv.Member) bool { return declared.Get(m.Key) == nil }); i >= 0 {
		add(entries[i].Key, jsonv.AnyFieldPath(s.path))
	}
	return sites
}

func isScalar(s shape) bool { return !s.is("object") && !s.is("array") }

// items returns a site for each position of a tuple, and one for the first of
// the items that follow.
func (s *site) items() (sites []lazySite) {
	if s.value.Kind() != jsonv.Array {
		return nil
	}
	items := s.value.Items()
	tuple := max(len(s.shape.get("prefixItems").Items()), len(s.shape.get("items").Items()))
	for i := range min(tuple, len(items)) + 1 {
		var value *jsonv.Value
		if i < len(items) {
			value = items[i]
		} else if i > 0 {
			break
		}
		path := jsonv.AnyItemPath(s.path)
		if i < tuple {
			path = jsonv.ItemPath(s.path, i)
		}
		put := func(v *jsonv.Value) *jsonv.Value {
			return s.put(jsonv.NewArray(slices.Concat(items[:i], []*jsonv.Value{v}, items[min(i+1, len(items)):])...))
		}
		sites = append(sites, func() *site { return s.inner(path, s.shape.item(i), value, true, put) })
	}
	return sites
}

func (s *site) inner(path string, written shape, value *jsonv.Value, required bool, put func(*jsonv.Value) *jsonv.Value) *site {
	inner := &site{parent: s, path: path, value: value, madeUp: s.madeUp, required: required, put: put}
	if value == nil || value.Kind() == jsonv.Null {
		inner.value, inner.madeUp = example(written), true
	}
	inner.shape = written.around(inner.value)
	return inner
}
