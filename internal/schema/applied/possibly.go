package applied

import (
	"slices"
	"strconv"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// Fields are what any branch says of the inside of a value.
type Fields struct {
	// Names are the declared properties, in written order.
	Names []string
	// Open is set where names that are not declared are provided for, as in a
	// map, or where a reference leads somewhere unknown.
	Open bool
	// Closed is set where some branch refuses names that it does not declare.
	Closed bool

	set    *Set
	others []*schema.Node // for the names that are not declared
}

// Possibly gathers the nodes, which speak of one value, with all their branches.
func Possibly(nodes ...*schema.Node) *Fields {
	seen := map[*jsonv.Value]bool{}
	g := gatherer{Set: &Set{}, everything: true, enter: func(n *schema.Node) bool {
		again := seen[n.Value]
		seen[n.Value] = true
		return !again
	}}
	for _, n := range nodes {
		g.add(n)
	}
	f := &Fields{set: g.Set, Names: g.Names()}
	for _, slot := range g.Slots {
		switch slot.Keyword {
		case "additionalProperties", "unevaluatedProperties", "patternProperties":
			f.others = append(f.others, g.At(slot)...)
		}
	}
	refuses := func(n *schema.Node) bool { return n.IsFalse() }
	f.Closed = slices.ContainsFunc(f.others, refuses)
	f.others = slices.DeleteFunc(f.others, refuses)
	f.Open = g.unresolved || len(f.others) > 0
	return f
}

// Declares reports whether some branch declares a property.
func (f *Fields) Declares(name string) bool { return f.set.Declares(name) }

// Member returns the subschemas that may describe a member of the object.
func (f *Fields) Member(name string) []*schema.Node {
	if f.Declares(name) {
		return f.set.At(Slot{"properties", name})
	}
	return f.others
}

// Item returns the subschemas that may describe an item of the array.
func (f *Fields) Item(i int) []*schema.Node {
	index := strconv.Itoa(i)
	if positional := slices.Concat(f.set.At(Slot{"prefixItems", index}), f.set.At(Slot{"items", index})); len(positional) > 0 {
		return positional
	}
	return slices.Concat(f.set.At(Slot{"items", ""}), f.set.At(Slot{"additionalItems", ""}))
}

// An Index remembers the Fields of the values that one schema describes.
type Index map[*jsonv.Value]*Fields

// Around returns the Fields of the value that n describes. Unlike [Possibly], it
// also counts what is above and beside n: the union that n is a branch of, and
// the same member in its parent's other branches. It returns nil where n only
// tests a value, as under "not".
func (ix Index) Around(n *schema.Node) *Fields {
	f, known := ix[n.Value]
	if known || n.Keyword == "not" || n.Keyword == "if" || n.Keyword == "contains" {
		return f
	}
	alike := []*schema.Node{n}
	if n.Parent != nil {
		switch f = ix.Around(n.Parent); {
		case f == nil, schema.InPlace(n.Keyword):
			ix[n.Value] = f
			return f
		case n.Keyword == "properties":
			alike = f.Member(n.Key)
		case n.Keyword == "items" && n.Key == "":
			alike = f.Item(-1)
		}
	}
	f = Possibly(alike...)
	for _, other := range alike {
		ix[other.Value] = f
	}
	return f
}
