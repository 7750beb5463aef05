// Package fields tells which members a schema declares for an object, and which
// items for an array, counting all its branches and references.
package fields

import (
	"strconv"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A Set is what some subschemas say, together, of the inside of one value.
type Set struct {
	// Names are the declared properties, in the order in which they are written.
	Names []string
	// Open is set where names that are not declared are provided for, as in a
	// map, or where a reference leads somewhere unknown.
	Open bool
	// Closed is set where some branch refuses names that it does not declare.
	Closed bool

	named  map[string][]*schema.Node
	others []*schema.Node
	tuple  map[string][]*schema.Node
	items  []*schema.Node
}

// Of gathers the fields of the given subschemas, which apply to the same value.
func Of(nodes ...*schema.Node) *Set {
	s := &Set{named: map[string][]*schema.Node{}, tuple: map[string][]*schema.Node{}}
	seen := map[*jsonv.Value]bool{}
	var gather func(n *schema.Node)
	gather = func(n *schema.Node) {
		if seen[n.Value] {
			return
		}
		seen[n.Value] = true
		if target := n.Target(); target != nil {
			gather(target)
		} else if schema.Ref(n.Value) != nil {
			s.Open = true
		}
		n.Children(func(child *schema.Node) {
			if !schema.InPlace(child.Keyword) {
				s.add(child)
			} else if child.Keyword != "not" {
				gather(child)
			}
		})
	}
	for _, n := range nodes {
		gather(n)
	}
	return s
}

func (s *Set) add(n *schema.Node) {
	switch n.Keyword {
	case "properties":
		if s.named[n.Key] == nil {
			s.Names = append(s.Names, n.Key)
		}
		s.named[n.Key] = append(s.named[n.Key], n)
	case "additionalProperties", "unevaluatedProperties", "patternProperties":
		if n.IsFalse() {
			s.Closed = true
			return
		}
		s.Open = true
		s.others = append(s.others, n)
	case "items", "prefixItems", "additionalItems":
		if n.Key == "" {
			s.items = append(s.items, n)
		} else {
			s.tuple[n.Key] = append(s.tuple[n.Key], n)
		}
	}
}

// Declares reports whether name is a declared property.
func (s *Set) Declares(name string) bool { return s.named[name] != nil }

// Member returns the subschemas that may describe a member of the object.
func (s *Set) Member(name string) []*schema.Node {
	if s.Declares(name) {
		return s.named[name]
	}
	return s.others
}

// Item returns the subschemas that may describe an item of the array.
func (s *Set) Item(i int) []*schema.Node {
	if positional := s.tuple[strconv.Itoa(i)]; positional != nil {
		return positional
	}
	return s.items
}
