package schemadiff

import (
	"math/big"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// longestArray is the most items or members in one value of a witness.
const longestArray = 10_001

// example returns one small value of t, or nil if it finds none.
func (r *reader) example(t *term) *jsonv.Value {
	if t.example == nil && !t.sampling {
		t.sampling = true
		defer func() { t.sampling = false }()
		candidates := r.examples(t)
		if r.prefersTypical {
			candidates = chain(r.typical(t), candidates)
		}
		for v := range take(candidates, 1) {
			t.example = v
		}
	}
	return t.example
}

func (r *reader) examples(t *term) values {
	return flatMap(slices.Values(r.liveOf(t)), func(b branch) values { return r.samples(b.shape) })
}

// varied yields a few values of each branch of t, and more of an enum.
func (r *reader) varied(t *term) values {
	return flatMap(slices.Values(r.liveOf(t)), func(b branch) values {
		return take(r.samples(b.shape), min(max(len(b.values), 3), 32))
	})
}

// samples yields values of s, the smallest first.
func (r *reader) samples(s *shape) values {
	return func(yield func(*jsonv.Value) bool) {
		r.spend(4)
		var candidates values
		switch {
		case s.listed, s.Kind == jsonv.Null, s.Kind == jsonv.Bool:
			all, _ := r.enumerate(s)
			only(all...)(yield)
			return
		case s.size.min > longestString, s.size.min > longestArray && s.Kind != jsonv.String:
			return
		case s.Kind == jsonv.Number:
			candidates = s.numbers()
		case s.Kind == jsonv.String:
			candidates = r.texts(s, nil)
		case s.Kind == jsonv.Array:
			candidates = r.arrays(s)
		default:
			candidates = r.objects(s)
		}
		keep(candidates, func(v *jsonv.Value) bool { return r.fits(s, v) })(yield)
	}
}

// arrays yields candidates for s: the shortest, then some that are longer.
func (r *reader) arrays(s *shape) values {
	return func(yield func(*jsonv.Value) bool) {
		var items []*jsonv.Value
		for _, c := range s.conditions {
			for i := 0; c.counted != nil && i < min(c.count.min, longestArray); i++ {
				t := r.item(s, len(items))
				for _, p := range c.counted.parts {
					t = t.and(p)
				}
				items = r.extend(s, items, t, len(items)+1)
			}
		}
		for len(items) < s.size.min {
			length := len(items)
			goal := s.size.min
			if length < s.tupleLength() {
				goal = length + 1
			}
			if items = r.extend(s, items, r.item(s, length), goal); len(items) == length {
				return
			}
		}
		if !yield(jsonv.NewArray(items...)) {
			return
		}
		for i := range min(len(items), 3) + 1 {
			for v := range r.varied(r.item(s, i)) {
				if !yield(jsonv.NewArray(slices.Concat(items[:i], []*jsonv.Value{v}, items[min(i+1, len(items)):])...)) {
					return
				}
			}
		}
	}
}

// extend appends values of t to the items of an array, up to a length if it can.
func (r *reader) extend(s *shape, items []*jsonv.Value, t *term, length int) []*jsonv.Value {
	r.spend(length)
	v := r.example(t)
	if v == nil || len(items) >= length {
		return items
	}
	if !s.unique {
		return append(items, slices.Repeat([]*jsonv.Value{v}, length-len(items))...)
	}
	seen := keySet(items)
	for v := range chain(r.examples(t), keep(neighbours(v), func(n *jsonv.Value) bool { return r.admits(t, n) })) {
		if key := v.Key(); !seen[key] {
			seen[key] = true
			if items = append(items, v); len(items) == length {
				break
			}
		}
	}
	return items
}

// neighbours yields values that differ from v in one number, or in one character of one string.
func neighbours(v *jsonv.Value) values {
	inMembers := flatMap(slices.Values(v.Members()), func(m jsonv.Member) values {
		return flatMap(neighbours(m.Value), func(n *jsonv.Value) values { return only(v.With(m.Key, n)) })
	})
	return chain(inMembers, func(yield func(*jsonv.Value) bool) {
		for i := int64(1); i <= fewNumbers && v.Rat() != nil; i++ {
			if !yield(jsonv.NewDecimal(new(big.Rat).Add(v.Rat(), big.NewRat(i, 1)))) {
				return
			}
		}
		text := []rune(v.Text())
		for i := len(text); i >= 0 && v.Kind() == jsonv.String; i-- {
			for _, letter := range "0123456789abcdefghijklmnopqrstuvwxyzABCDEF" {
				if !yield(jsonv.NewString(string(text[:i]) + string(letter) + string(text[min(i+1, len(text)):]))) {
					return
				}
			}
		}
	})
}

// objects yields candidates for s: the smallest, then that with the demands of
// a condition met, then that with one property changed or added.
func (r *reader) objects(s *shape) values {
	return func(yield func(*jsonv.Value) bool) {
		base := r.smallestObject(s)
		if base == nil || !yield(base) {
			return
		}
		var mended []*shape
		if i := slices.IndexFunc(s.conditions, func(c *condition) bool { return c.then != nil && !r.holds(c, base) }); i >= 0 {
			others := s.edited(func(c *constraints) { c.conditions = slices.Delete(slices.Clone(c.conditions), i, i+1) })
			mended = r.within(s.conditions[i].then, others)
		}
		changed := flatMap(take(r.keysOf(s), 32), func(key *jsonv.Value) values {
			return flatMap(r.varied(r.member(s, key.Text())), func(v *jsonv.Value) values { return only(base.With(key.Text(), v)) })
		})
		chain(flatMap(slices.Values(mended), func(m *shape) values { return take(r.samples(m), 3) }), changed)(yield)
	}
}

// smallestObject returns an object with the properties that s needs, or nil.
func (r *reader) smallestObject(s *shape) *jsonv.Value {
	keys := only(s.required...)
	if s.size.min > len(s.required) {
		keys = r.keysOf(s)
	}
	var members []jsonv.Member
	for key := range keys {
		needed := s.requirement(key.Text()) != nil
		if !needed && len(members) >= s.size.min {
			break
		}
		if v := r.example(r.member(s, key.Text())); v != nil {
			members = append(members, jsonv.Member{Key: key.Text(), Value: v})
		} else if needed {
			return nil
		}
	}
	return jsonv.NewObject(members...)
}

// keysOf yields names of properties that s may have: the required, the
// declared, then others.
func (r *reader) keysOf(s *shape) values {
	optional := func(yield func(*jsonv.Value) bool) {
		for _, name := range s.names() {
			if s.requirement(name) == nil && !yield(jsonv.NewString(name)) {
				return
			}
		}
	}
	all := keep(chain(only(s.required...), optional), func(key *jsonv.Value) bool { return r.admitsKey(s, key.Text()) })
	for _, pattern := range s.keyPatterns() {
		all = chain(all, take(r.otherKeys(s, []string{pattern}, nil), 3))
	}
	if r.isVoid(r.rest(s)) {
		return all
	}
	return chain(all, take(r.otherKeys(s, nil, s.keyPatterns()), max(s.size.min, 1)))
}

// otherKeys yields names that s does not mention and may have, which match some
// patterns and avoid others.
func (r *reader) otherKeys(s *shape, match, avoid []string) values {
	return func(yield func(*jsonv.Value) bool) {
		matching := newShape(jsonv.String)
		matching.patterns = match
		flatMap(slices.Values(r.within(r.keyTerm(s), matching)), func(keys *shape) values {
			return keep(chain(only(jsonv.NewString("other")), only(keys.values...), r.texts(keys, avoid)), func(key *jsonv.Value) bool {
				name := key.Text()
				return s.declaration(name).Value == nil && s.requirement(name) == nil && r.fits(keys, key) &&
					!slices.ContainsFunc(avoid, func(pattern string) bool { return r.matches(pattern, name) })
			})
		})(yield)
	}
}

// pinned returns the objects of s in which a property has a given value or, if
// that is nil, is absent.
func (r *reader) pinned(s *shape, name string, v *jsonv.Value) *shape {
	p, pin := madeUp(), newShape(jsonv.Object)
	sub := jsonv.NewBool(false)
	if v != nil {
		sub, pin.required = p.made("const", v).Value, []*jsonv.Value{jsonv.NewString(name)}
	}
	pin.layers = []*layer{{doc: p.doc, properties: p.made(name, sub).Value}}
	return r.meet(s, pin)
}

// pinnedItems returns the arrays of s that hold the given items from index i on.
func (r *reader) pinnedItems(s *shape, i int, items ...*jsonv.Value) *shape {
	p, pin := madeUp(), newShape(jsonv.Array)
	prefix := slices.Repeat([]*jsonv.Value{jsonv.NewBool(true)}, i)
	for _, v := range items {
		prefix = append(prefix, p.made("const", v).Value)
	}
	pin.layers, pin.size.min = []*layer{{doc: p.doc, prefix: prefix}}, len(prefix)
	return r.meet(s, pin)
}
