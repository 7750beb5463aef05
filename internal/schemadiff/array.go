package schemadiff

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// arrayShapes compares two shapes of arrays.
func (c *comparer) arrayShapes(a, b *shape) []finding {
	found := c.sizes(a, b, "minItems", "maxItems")
	source, _ := orient(c.role, a, b)
	tuple := max(a.tupleLength(), b.tupleLength())
	// An index that only one side allows is a matter of size.
	for i := range min(tuple+1, c.statedSizes(a).max, c.statedSizes(b).max) {
		extend := jsonv.AnyItemPath
		if i < tuple {
			extend = func(path string) string { return jsonv.ItemPath(path, i) }
		}
		pin := func(v *jsonv.Value) *shape { return c.pinnedItems(source, i, v) }
		found = append(found, c.below(c.terms(c.item(a, i), c.item(b, i)), source, extend, pin)...)
	}
	if a.unique != b.unique {
		text := changed("no uniqueItems", "uniqueItems")
		if a.unique {
			text = changed("uniqueItems", "no uniqueItems")
		}
		found = append(found, c.differ(constraint(text), a, b, c.repeated)...)
	}
	return found
}

// repeated returns the arrays of from that hold an item twice, if to minds.
func (c *comparer) repeated(from, to *shape) *evidence {
	if !to.unique || c.extent(from).max < 2 {
		return nil
	}
	twice := flatMap(slices.Values([]int{0, from.tupleLength()}), func(i int) values {
		return flatMap(c.varied(c.item(from, i)), func(v *jsonv.Value) values {
			return take(c.samples(c.pinnedItems(from, i, v, v)), 2)
		})
	})
	return &evidence{twice, from.isSimple() && from.tupleLength() == 0}
}

// statedSizes returns the sizes that s states. The end of a closed tuple is one too.
func (r *reader) statedSizes(s *shape) span {
	if s.Kind != jsonv.Array {
		return s.size
	}
	return r.extent(s.edited(func(c *constraints) { c.unique = false }))
}

// sizes compares the bounds on the length of a string, or on the size of an
// array or an object.
func (c *comparer) sizes(a, b *shape, least, most string) []finding {
	x, y := c.statedSizes(a), c.statedSizes(b)
	if x == y {
		return nil
	}
	words := func(own span) string {
		var words []string
		if x.min != y.min {
			words = append(words, sizeWords(least, own.min, 0))
		}
		if x.max != y.max {
			words = append(words, sizeWords(most, own.max, unlimited))
		}
		return strings.Join(words, " and ")
	}
	return c.differInUse(constraint(changed(words(x), words(y))), a, b, func(from, to *shape) *evidence {
		own, limits := c.extent(from), c.statedSizes(to)
		var short, long *evidence
		if own.min < limits.min {
			short = c.anyValue(from.sized(span{0, limits.min - 1}))
		}
		if own.max > limits.max {
			long = c.anyValue(from.sized(span{limits.max + 1, unlimited}))
		}
		return merge(short, long)
	})
}
