package probe

import (
	"iter"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
)

// maxDepth is how far into the arguments the probe goes.
const maxDepth = 8

// A location is a place in the arguments at which a value is varied.
type location struct {
	parent  *location // nil for the arguments as a whole
	path    string
	schemas *applied.Set
	// value is the sample's, or one that stands in where the sample has none.
	value    *jsonv.Value
	madeUp   bool
	required bool
	// put returns the arguments with another value here. Nil leaves it out.
	put func(*jsonv.Value) *jsonv.Value
}

// A lazyLocation makes a location when its turn comes, which for most locations of a huge
// schema is never.
type lazyLocation func() *location

// locationsOf yields the locations of the arguments, level by level.
func locationsOf(arguments *jsonv.Value, root *applied.Set) iter.Seq[*location] {
	whole := &location{schemas: root.For(arguments), value: arguments, put: func(v *jsonv.Value) *jsonv.Value { return v }}
	return func(yield func(*location) bool) {
		level := []lazyLocation{func() *location { return whole }}
		for range maxDepth + 1 {
			var next []lazyLocation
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

// members returns a location for each declared property, and one for the first
// entry of a map.
func (s *location) members() (locations []lazyLocation) {
	if s.value.Kind() != jsonv.Object {
		return nil
	}
	required := s.schemas.Required()
	add := func(key, path string) {
		put := func(v *jsonv.Value) *jsonv.Value { return s.put(s.value.With(key, v)) }
		locations = append(locations, func() *location {
			return s.inner(path, s.schemas.Member(key), s.value.Get(key), slices.Contains(required, key), put)
		})
	}
	for _, name := range s.schemas.Names() {
		// Within a made-up value, only scalars are added: a recursive schema has no end.
		if !s.madeUp || s.value.Get(name) != nil || isScalar(s.schemas.Member(name).For(nil)) {
			add(name, jsonv.FieldPath(s.path, name))
		}
	}
	entries := s.value.Members()
	if i := slices.IndexFunc(entries, func(m jsonv.Member) bool { return !s.schemas.Declares(m.Key) }); i >= 0 {
		add(entries[i].Key, jsonv.AnyFieldPath(s.path))
	}
	return locations
}

func isScalar(s *applied.Set) bool { return !s.Is("object") && !s.Is("array") }

// items returns a location for each position of a tuple, and one for the first of
// the items that follow.
func (s *location) items() (locations []lazyLocation) {
	if s.value.Kind() != jsonv.Array {
		return nil
	}
	items := s.value.Items()
	tuple := max(len(s.schemas.Get("prefixItems").Items()), len(s.schemas.Get("items").Items()))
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
		locations = append(locations, func() *location { return s.inner(path, s.schemas.Item(i), value, true, put) })
	}
	return locations
}

func (s *location) inner(path string, written *applied.Set, value *jsonv.Value, required bool, put func(*jsonv.Value) *jsonv.Value) *location {
	inner := &location{parent: s, path: path, value: value, madeUp: s.madeUp, required: required, put: put}
	if value == nil || value.Kind() == jsonv.Null {
		inner.value, inner.madeUp = example(written), true
	}
	inner.schemas = written.For(inner.value)
	return inner
}
