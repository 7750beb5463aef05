package validator

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// Nullable returns the JSON Pointer of a property, element or map entry that the
// schema lets be null, or "". What lies beneath a verbatim key does not count.
func (s *Schema) Nullable(verbatim []string) string {
	search := nullSearch{verbatim: verbatim, searched: map[*node]bool{}}
	search.beneath(s.root, nil)
	return search.found
}

type nullSearch struct {
	checker
	null     jsontree.Value
	verbatim []string
	searched map[*node]bool
	found    string
}

// beneath searches the items of a value that satisfies n and all of context.
func (search *nullSearch) beneath(n *node, context []*node) {
	if search.searched[n] {
		return
	}
	search.searched[n] = true
	context = n.conjuncts(slices.Clone(context))
	for _, key := range n.propertyOrder {
		var peers []*node
		for _, other := range context {
			peers, _ = other.memberNodes(peers, key)
		}
		search.item(n.properties[key], peers, slices.Contains(search.verbatim, key))
	}
	for _, item := range n.undeclaredItems() {
		search.item(item, []*node{item}, false)
	}
	for _, next := range slices.Concat(n.allOf, n.alternatives()) {
		search.beneath(next, context)
	}
}

// item searches an item that satisfies all of peers, n among them.
func (search *nullSearch) item(n *node, peers []*node, verbatim bool) {
	refusesNull := func(peer *node) bool { return !search.passes(&search.null, peer) }
	if search.found == "" && !slices.ContainsFunc(peers, refusesNull) {
		search.found = n.pointer
	}
	if !verbatim {
		search.beneath(n, peers)
	}
}

// conjuncts appends n and every node that always applies with it.
func (n *node) conjuncts(nodes []*node) []*node {
	if slices.Contains(nodes, n) {
		return nodes
	}
	nodes = append(nodes, n)
	for _, part := range n.allOf {
		nodes = part.conjuncts(nodes)
	}
	return nodes
}

// undeclaredItems returns the nodes for elements and map entries. An
// additionalProperties of true or {} only says that the object is open.
func (n *node) undeclaredItems() []*node {
	nodes := appendNodes(slices.Clone(n.prefix), n.items)
	for _, p := range n.patterned {
		nodes = append(nodes, p.node)
	}
	if n.additional != nil && len(n.additional.source.Items) > 0 {
		nodes = append(nodes, n.additional)
	}
	return nodes
}

// ArrayWithoutItems returns the JSON Pointer of an array schema that does not
// describe its elements, or "".
func (s *Schema) ArrayWithoutItems() string {
	return s.find(func(n *node) bool { return n.types == arrays && n.items == nil })
}

// ClosedArray returns the JSON Pointer of a schema whose items is false, or "".
func (s *Schema) ClosedArray() string {
	return s.find(func(n *node) bool { return n.items != nil && n.items.never })
}

func (s *Schema) find(matches func(*node) bool) string {
	if i := slices.IndexFunc(s.nodes, matches); i >= 0 {
		return s.nodes[i].pointer
	}
	return ""
}
