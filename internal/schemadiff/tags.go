package schemadiff

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// tags returns the values of each property that is written as a constant or an
// enum. It reads no form, so it can be asked while one is being read.
func (s *shape) tags() map[string]*shape {
	if s.tagSets != nil || s.Kind != jsonv.Object {
		return s.tagSets
	}
	s.tagSets = map[string]*shape{}
	for _, l := range s.layers {
		for _, m := range l.properties.Members() {
			values := constants(part{l.doc, m.Value})
			if known := s.tagSets[m.Key]; values != nil && (known == nil || len(values) < len(known.values)) {
				s.tagSets[m.Key] = &shape{constraints: constraints{values: values}}
			}
		}
	}
	return s.tagSets
}

// constants returns the const or enum of p, or of the definition that it names.
func constants(p part) []*jsonv.Value {
	target, _ := p.doc.Resolve(p.Value)
	for _, sub := range [...]part{p, p.with(target)} {
		if only := sub.keyword("const"); only != nil {
			return []*jsonv.Value{only}
		}
		if enum := sub.keyword("enum").Items(); len(enum) > 0 {
			return enum
		}
	}
	return nil
}

// apart reports that two shapes plainly share no value.
func apart(a, b *shape) bool {
	if a.Kind != b.Kind || a.listed && b.listed && !slices.ContainsFunc(a.values, b.lists) {
		return true
	}
	for name := range a.tags() {
		if tagsClash(a, b, name) && (a.requirement(name) != nil || b.requirement(name) != nil) {
			return true
		}
	}
	return false
}

// tagsClash reports that two objects take only different constants for a property.
func tagsClash(a, b *shape, name string) bool {
	x, y := a.tags()[name], b.tags()[name]
	return x != nil && y != nil && !slices.ContainsFunc(x.values, y.lists)
}

// distinctlyTagged reports that the branches are apart from one another, in the
// way that large unions are: as constants, or by one required tag.
func distinctlyTagged(branches []branch) bool {
	candidates := []string{""}
	if objects := ofKind(branches, jsonv.Object); len(objects) > 0 {
		candidates = objects[0].requiredNames()
	}
	return slices.ContainsFunc(candidates, func(name string) bool {
		seen := map[string]bool{}
		for _, b := range branches {
			values := b.values
			if b.Kind == jsonv.Object {
				if b.tags()[name] == nil || b.requirement(name) == nil {
					return false
				}
				values = b.tags()[name].values
			} else if !b.listed {
				return false
			}
			for _, v := range values {
				key := b.Kind.String() + v.Key()
				if seen[key] {
					return false
				}
				seen[key] = true
			}
		}
		return true
	})
}
