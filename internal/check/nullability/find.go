package nullability

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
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

// A slot is where a schema describes one of its members or items.
type slot struct{ keyword, key string }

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
	p := parts{finder: f}
	for _, n := range nodes {
		p.add(n)
	}
	for _, s := range p.order {
		f.value(p.slots[s], childrenAt(outer, s))
	}
	if p.branches != nil {
		outer = slices.Concat(outer, p.schemas[:min(len(p.schemas), maxOuter-len(outer))])
	}
	for _, branch := range p.branches {
		f.inside([]*schema.Node{branch}, outer)
	}
	for _, target := range p.opened {
		delete(f.open, target)
	}
}

func childrenAt(parents []*jsonv.Value, s slot) []*jsonv.Value {
	var children []*jsonv.Value
	for _, parent := range parents {
		child := parent.Get(s.keyword)
		if schema.Holds(s.keyword) == schema.HoldsMap || child.Kind() == jsonv.Array {
			child = child.Child(s.key)
		}
		if child != nil {
			children = append(children, child)
		}
	}
	return children
}

// parts sorts out all that is said of one value, through $ref and allOf.
type parts struct {
	*finder
	schemas  []*jsonv.Value // that always hold
	branches []*schema.Node // that hold only for some values
	slots    map[slot][]*schema.Node
	order    []slot
	opened   []*jsonv.Value
}

func (p *parts) add(n *schema.Node) {
	if target := n.Target(); target != nil && !p.open[target.Value] && p.ways[target.Value] < maxWays {
		p.open[target.Value] = true
		p.ways[target.Value]++
		p.opened = append(p.opened, target.Value)
		p.add(target)
	}
	if p.doc.OnlyRef(n.Value) {
		return
	}
	p.schemas = append(p.schemas, n.Value)
	n.Children(func(child *schema.Node) {
		switch child.Keyword {
		case "allOf":
			p.add(child)
		case "anyOf", "oneOf", "then", "else", "dependentSchemas", "dependencies":
			p.branches = append(p.branches, child)
		case "properties", "patternProperties", "additionalProperties", "unevaluatedProperties",
			"items", "prefixItems", "additionalItems", "unevaluatedItems":
			p.addSlot(child)
		}
	})
}

func (p *parts) addSlot(child *schema.Node) {
	s := slot{child.Keyword, child.Key}
	if p.slots == nil {
		p.slots = map[slot][]*schema.Node{}
	}
	if p.slots[s] == nil {
		p.order = append(p.order, s)
	}
	p.slots[s] = append(p.slots[s], child)
}
