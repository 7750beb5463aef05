package validator

import (
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// A containment is a contains keyword with its bounds.
type containment struct {
	node        *node
	least, most int64
}

func (c *checker) checkContains(array *jsontree.Value, contains *containment) {
	var matches int64
	for i := range array.Items {
		if c.passes(&array.Items[i], contains.node) {
			matches++
		}
	}
	const what = `that the schema's "contains" describes`
	if matches < contains.least {
		c.fail(fmt.Sprintf("must have at least %s %s", counted(contains.least, "item"), what))
	} else if matches > contains.most {
		c.fail(fmt.Sprintf("must have at most %s %s", counted(contains.most, "item"), what))
	}
}

// unevaluated returns the unevaluatedProperties or unevaluatedItems that applies to v, or nil.
func (n *node) unevaluated(v *jsontree.Value) *node {
	if v.Kind == jsontree.Object {
		return n.unevaluatedProperties
	}
	return n.unevaluatedItems
}

// checkUnevaluated holds to rest each item of v that neither n nor a subschema that
// applies to v itself says anything of.
func (c *checker) checkUnevaluated(v *jsontree.Value, n, rest *node) {
	applied := c.applied(nil, v, n)
	if slices.ContainsFunc(applied[1:], func(inner *node) bool { return inner.unevaluated(v) != nil }) {
		return // that one has taken all the rest
	}
	for i := range v.Items {
		evaluates := func(n *node) bool {
			nodes, _ := n.itemNodes(nil, v, i)
			return len(nodes) > 0 || v.Kind == jsontree.Array && n.contains != nil && c.passes(&v.Items[i], n.contains.node)
		}
		if !slices.ContainsFunc(applied, evaluates) {
			c.enter(v, i, false)
			c.check(&v.Items[i], rest)
			c.leave()
		}
	}
}

// applied appends n and each subschema that applies to v through it. A branch or
// an "if" that v fails does not count.
func (c *checker) applied(nodes []*node, v *jsontree.Value, n *node) []*node {
	if n == nil || slices.Contains(nodes, n) {
		return nodes
	}
	nodes = append(nodes, n)
	var optional []*node
	for _, part := range n.allOf {
		nodes = c.applied(nodes, v, part)
	}
	for _, choice := range n.choices {
		optional = append(optional, choice.branches...)
	}
	for _, cond := range n.conditions {
		optional = append(optional, cond.when)
		nodes = c.applied(nodes, v, c.outcome(v, cond))
	}
	for _, branch := range optional {
		if c.passes(v, branch) {
			nodes = c.applied(nodes, v, branch)
		}
	}
	return nodes
}
