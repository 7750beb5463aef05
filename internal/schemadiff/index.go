package schemadiff

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A tagIndex finds the branches of a tagged union that may share a value with
// some object, so that an edit to each of n branches does not cost n² tries.
type tagIndex struct {
	shapes []*shape
	// tag is the required property whose constants tell the most shapes apart.
	tag      string
	byValue  map[string][]int // positions in shapes, by the Key of the tag's value
	untagged []int
}

func newTagIndex(shapes []*shape) *tagIndex {
	ix := &tagIndex{shapes: shapes, byValue: map[string][]int{}}
	tagValues := func(s *shape, name string) []*jsonv.Value {
		if s.tags()[name] == nil || s.requirement(name) == nil {
			return nil
		}
		return s.tags()[name].values
	}
	distinctValues := map[string]map[string]bool{}
	for _, s := range shapes {
		for _, name := range s.requiredNames() {
			if values := tagValues(s, name); values != nil {
				if distinctValues[name] == nil {
					distinctValues[name] = map[string]bool{}
				}
				distinctValues[name][values[0].Key()] = true
				if len(distinctValues[name]) > len(distinctValues[ix.tag]) {
					ix.tag = name
				}
			}
		}
	}
	for i, s := range shapes {
		values := tagValues(s, ix.tag)
		if values == nil {
			ix.untagged = append(ix.untagged, i)
		}
		for _, v := range values {
			ix.byValue[v.Key()] = append(ix.byValue[v.Key()], i)
		}
	}
	return ix
}

// overlapping returns the shapes that are not plainly apart from s, in order.
func (r *reader) overlapping(ix *tagIndex, s *shape) []*shape {
	candidates := slices.Clone(ix.untagged)
	if tag := s.tags()[ix.tag]; tag != nil {
		for _, v := range tag.values {
			candidates = append(candidates, ix.byValue[v.Key()]...)
		}
	} else {
		for _, positions := range ix.byValue {
			candidates = append(candidates, positions...)
		}
	}
	r.spend(1 + len(candidates)/8)
	slices.Sort(candidates)
	near := mapped(slices.Compact(candidates), func(i int) *shape { return ix.shapes[i] })
	return slices.DeleteFunc(near, func(other *shape) bool { return apart(s, other) })
}
