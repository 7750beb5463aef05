package schema

import (
	"strconv"
	"sync/atomic"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A Node is a subschema and the way to it. Walks go by position, so a property
// named "type" or "items" is never taken for a keyword.
type Node struct {
	*jsonv.Value
	// Parent is nil for the root.
	Parent *Node
	// Keyword is the one in Parent that holds the node, or "$ref".
	Keyword string
	// Key is the node's name or index within Keyword, if that holds several.
	Key string

	keyed bool // Key is in use, even if empty
	depth int  // the steps from the root
	doc   *Doc
	// These are kept once asked for, since those of a child extend them.
	wholePath, shortPath, pointer remembered
}

// Node returns the root as a node.
func (d *Doc) Node() *Node { return &Node{Value: d.Root, doc: d} }

// Doc returns the schema that n is part of.
func (n *Node) Doc() *Doc { return n.doc }

// Children calls visit for each subschema written directly in n, in order.
// Values that are neither an object nor a boolean are passed over.
func (n *Node) Children(visit func(*Node)) {
	child := func(s *jsonv.Value, keyword, key string, keyed bool) {
		if s.Kind() == jsonv.Object || s.Kind() == jsonv.Bool {
			visit(&Node{Value: s, Parent: n, Keyword: keyword, Key: key, keyed: keyed, depth: n.depth + 1, doc: n.doc})
		}
	}
	for _, m := range n.Members() {
		switch holds := Holds(m.Key); {
		case holds == HoldsList, m.Key == "items" && m.Value.Kind() == jsonv.Array:
			for i, item := range m.Value.Items() {
				child(item, m.Key, strconv.Itoa(i), true)
			}
		case holds == HoldsOne:
			child(m.Value, m.Key, "", false)
		case holds == HoldsMap:
			for _, named := range m.Value.Members() {
				child(named.Value, m.Key, named.Key, true)
			}
		}
	}
}

// Target returns the node that n refers to, as a child of n. It returns nil if
// n has no reference, or one that [Doc.Resolve] cannot follow.
func (n *Node) Target() *Node {
	target, _ := n.doc.Resolve(n.Value)
	if target == nil {
		return nil
	}
	return &Node{Value: target, Parent: n, Keyword: "$ref", depth: n.depth + 1, doc: n.doc}
}

// Walk visits every subschema where it is written, definitions included, and
// follows no reference. It skips what is inside a node if visit returns false.
func (d *Doc) Walk(visit func(*Node) bool) {
	var walk func(*Node)
	walk = func(n *Node) {
		if visit(n) {
			n.Children(walk)
		}
	}
	walk(d.Node())
}

// Reach visits every subschema that the root uses, each one once, by the first
// way that leads to it. It follows references, and leaves out definitions that
// nothing uses. It skips what is inside a node if visit returns false.
func (d *Doc) Reach(visit func(*Node) bool) {
	seen := map[*jsonv.Value]bool{}
	var reach func(*Node)
	reach = func(n *Node) {
		if HoldsDefinitions(n.Keyword) || seen[n.Value] {
			return
		}
		seen[n.Value] = true
		if !visit(n) {
			return
		}
		if target := n.Target(); target != nil {
			reach(target)
		}
		n.Children(reach)
	}
	reach(d.Node())
}

// longestWay is the most steps through references that a path spells out.
const longestWay = 200

// Path returns the way to the value that n describes, as a person would write
// it: notes[].due. References and combinators add nothing to it. As references
// can make a way endlessly long, one past longestWay starts at its last target.
func (n *Node) Path() string { return n.path(n.depth > longestWay) }

func (n *Node) path(fromTarget bool) string {
	switch {
	case n.Parent == nil:
		return ""
	case fromTarget && n.Keyword == "$ref":
		return n.doc.Root.PathTo(jsonv.PointerKeys(n.Pointer()))
	}
	known := &n.wholePath
	if fromTarget {
		known = &n.shortPath
	}
	return known.get(func() string { return n.Extend(n.Parent.path(fromTarget)) })
}

// Extend returns the path of n, given that of its parent.
func (n *Node) Extend(path string) string {
	switch n.Keyword {
	case "properties":
		return jsonv.FieldPath(path, n.Key)
	case "$defs", "definitions":
		return jsonv.FieldPath(jsonv.FieldPath(path, n.Keyword), n.Key)
	case "additionalProperties", "unevaluatedProperties", "patternProperties", "propertyNames":
		return jsonv.AnyFieldPath(path)
	case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains":
		if i, err := strconv.Atoi(n.Key); err == nil {
			return jsonv.ItemPath(path, i)
		}
		return jsonv.AnyItemPath(path)
	}
	return path
}

// Pointer returns the JSON Pointer from the root to where n is written.
func (n *Node) Pointer() string {
	switch {
	case n.Parent == nil:
		return ""
	case n.Keyword == "$ref":
		return n.doc.PointerOf(n.Value)
	}
	return n.pointer.get(func() string {
		if n.keyed {
			return jsonv.Pointer(n.Parent.Pointer(), n.Keyword, n.Key)
		}
		return jsonv.Pointer(n.Parent.Pointer(), n.Keyword)
	})
}

// A remembered is a string that is made on first use.
type remembered struct{ text atomic.Pointer[string] }

func (r *remembered) get(build func() string) string {
	if text := r.text.Load(); text != nil {
		return *text
	}
	text := build()
	r.text.Store(&text)
	return text
}
