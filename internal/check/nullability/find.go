package nullability

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
)

// maxWays is how many of the ways to one shared definition are followed.
// References can make their number exponential, and one fix mends them all.
const maxWays = 64

// maxOuter is how many of the schemas around a branch are asked whether they
// refuse a null that the branch admits. Each is asked for each of its fields.
const maxOuter = 64

// A field is a place where null passes.
type field struct {
	path    string
	node    *schema.Node
	verdict verdict
}

type finder struct {
	judge
	found  []field
	byPath map[string]int
	open   map[*jsonv.Value]bool // targets of references on the way down
	ways   map[*jsonv.Value]int
}

// find returns the fields where null passes, in the schema's own order.
func find(doc *schema.Doc) []field {
	if doc.Root.Kind() != jsonv.Object {
		return nil
	}
	f := finder{
		judge:  judge{doc, map[*jsonv.Value]verdict{}},
		byPath: map[string]int{},
		open:   map[*jsonv.Value]bool{doc.Root: true},
		ways:   map[*jsonv.Value]int{},
	}
	f.value([]*schema.Node{doc.Node()}, nil)
	return f.found
}

// value judges the value that all of nodes describe. The schemas in outer hold
// for it as well, but are judged elsewhere.
func (f *finder) value(nodes []*schema.Node, outer []*jsonv.Value) {
	v := silent
	for _, n := range nodes {
		v = v.and(f.of(n.Value))
	}
	for _, s := range outer {
		v = v.and(f.of(s))
	}
	// An object that is open to other members has no untyped field for that.
	if v == spelt || v == silent && !isOpening(nodes[0].Keyword) {
		f.record(field{nodes[0].Path(), nodes[0], v})
	}
	f.inside(nodes, outer)
}

func isOpening(keyword string) bool {
	return slices.Contains([]string{"additionalProperties", "unevaluatedProperties", "additionalItems", "unevaluatedItems"}, keyword)
}

// record keeps one field a path: the one that says most.
func (f *finder) record(found field) {
	i, seen := f.byPath[found.path]
	switch {
	case !seen:
		f.byPath[found.path] = len(f.found)
		f.found = append(f.found, found)
	case found.verdict > f.found[i].verdict:
		f.found[i] = found
	}
}

// inside judges the members and items of the value that nodes describe.
func (f *finder) inside(nodes []*schema.Node, outer []*jsonv.Value) {
	var opened []*jsonv.Value
	set := applied.Always(func(target *schema.Node) bool {
		if f.open[target.Value] || f.ways[target.Value] == maxWays {
			return false
		}
		f.open[target.Value] = true
		f.ways[target.Value]++
		opened = append(opened, target.Value)
		return true
	}, nodes...)
	for _, slot := range set.Slots {
		f.value(set.At(slot), childrenAt(outer, slot))
	}
	if set.Branches != nil {
		outer = slices.Clip(outer)
		for _, n := range set.Schemas[:min(len(set.Schemas), maxOuter-len(outer))] {
			outer = append(outer, n.Value)
		}
	}
	for _, branch := range set.Branches {
		if branch.Keyword != "if" { // which only tests the value
			f.inside([]*schema.Node{branch}, outer)
		}
	}
	for _, target := range opened {
		delete(f.open, target)
	}
}

func childrenAt(parents []*jsonv.Value, s applied.Slot) []*jsonv.Value {
	var children []*jsonv.Value
	for _, parent := range parents {
		child := parent.Get(s.Keyword)
		if schema.Holds(s.Keyword) == schema.HoldsMap || child.Kind() == jsonv.Array {
			child = child.Child(s.Key)
		}
		if child != nil {
			children = append(children, child)
		}
	}
	return children
}
