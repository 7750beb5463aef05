// Package applied tells which subschemas apply to one value, and what they say
// of its members and items.
//
// A subschema brings in others that speak of the same value. Those under $ref
// and allOf always hold. Those under anyOf, oneOf, if and the like are branches,
// which hold for some values only. In
//
//	{"$ref": "#/$defs/note", "anyOf": [{"required": ["id"]}, {"required": ["title"]}]}
//
// the note always applies, and there are two branches. The three ways to gather
// a [Set] differ in what they do with branches:
//
//   - [Always] sets them aside, for a caller that goes into each by itself.
//   - [Possibly] takes them all, to learn what is declared anywhere.
//   - [Set.For] takes the branch of each union that is meant for a given value.
package applied

import (
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A Set is subschemas that speak of the same value.
type Set struct {
	// Schemas are the subschemas, each before those that it brings in.
	Schemas []*schema.Node
	// Branches are those that hold only for some values.
	Branches []*schema.Node
	// Slots are the members and items that the Schemas describe, in written order.
	Slots []Slot

	inner map[Slot][]*schema.Node
	// unresolved is set if a reference leads somewhere unknown.
	unresolved bool
}

// A Slot is where a schema describes members or items: {"properties", "id"},
// {"prefixItems", "0"} or {"items", ""}.
type Slot struct{ Keyword, Key string }

// At returns the subschemas that the Schemas have in a slot.
func (s *Set) At(slot Slot) []*schema.Node { return s.inner[slot] }

// Always gathers the nodes and all that holds whenever they do. It follows a
// reference if follow says so of its target, which is how a caller ends loops.
func Always(follow func(target *schema.Node) bool, nodes ...*schema.Node) *Set {
	g := gatherer{Set: &Set{}, enter: func(n *schema.Node) bool { return n.Keyword != "$ref" || follow(n) }}
	for _, n := range nodes {
		g.add(n)
	}
	return g.Set
}

// A gatherer adds to a set.
type gatherer struct {
	*Set
	// enter reports whether a subschema is to be added.
	enter func(*schema.Node) bool
	// everything also adds each branch, and the keywords beside a $ref that the
	// dialect ignores and some validators heed.
	everything bool
}

func (g gatherer) add(n *schema.Node) {
	if !g.enter(n) {
		return
	}
	counts := g.everything || !n.Doc().OnlyRef(n.Value)
	if counts {
		g.Schemas = append(g.Schemas, n)
	}
	if target := n.Target(); target != nil {
		g.add(target)
	} else if schema.Ref(n.Value) != nil {
		g.unresolved = true
	}
	if counts {
		n.Children(g.addChild)
	}
}

func (g gatherer) addChild(n *schema.Node) {
	switch n.Keyword {
	case "allOf":
		g.add(n)
	case "anyOf", "oneOf", "if", "then", "else", "dependentSchemas", "dependencies":
		if g.everything {
			g.add(n)
		} else {
			g.Branches = append(g.Branches, n)
		}
	case "properties", "patternProperties", "additionalProperties", "unevaluatedProperties",
		"items", "prefixItems", "additionalItems", "unevaluatedItems":
		g.put(Slot{n.Keyword, n.Key}, n)
	}
}

func (s *Set) put(slot Slot, nodes ...*schema.Node) {
	if s.inner == nil {
		s.inner = map[Slot][]*schema.Node{}
	}
	if s.inner[slot] == nil {
		s.Slots = append(s.Slots, slot)
	}
	s.inner[slot] = append(s.inner[slot], nodes...)
}

// Get returns the first value that the Schemas give a keyword.
func (s *Set) Get(keyword string) *jsonv.Value {
	for _, n := range s.Schemas {
		if v := n.Get(keyword); v != nil {
			return v
		}
	}
	return nil
}

// Names returns the declared properties, in written order.
func (s *Set) Names() (names []string) {
	for _, slot := range s.Slots {
		if slot.Keyword == "properties" {
			names = append(names, slot.Key)
		}
	}
	return names
}

// Declares reports whether name is a declared property.
func (s *Set) Declares(name string) bool { return s.At(Slot{"properties", name}) != nil }
