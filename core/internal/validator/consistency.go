package validator

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// checkCycles fails if n leads back to itself without stepping into the value,
// which no validator could finish.
func (c *compiler) checkCycles(n *node) {
	if open, seen := c.visiting[n]; seen {
		if open {
			c.fail(n.pointer, "refers to itself without end")
		}
		return
	}
	if c.visiting == nil {
		c.visiting = map[*node]bool{}
	}
	c.visiting[n] = true
	for _, next := range slices.Concat(n.allOf, n.alternatives()) {
		c.checkCycles(next)
	}
	for _, cond := range n.conditions {
		c.checkCycles(cond.when)
	}
	c.visiting[n] = false
}

// checkConsistency fails if n contradicts itself.
func (c *compiler) checkConsistency(n *node) {
	for _, pair := range [][2]string{
		{"minimum", "maximum"}, {"exclusiveMinimum", "maximum"}, {"minimum", "exclusiveMaximum"},
		{"exclusiveMinimum", "exclusiveMaximum"}, {"minLength", "maxLength"}, {"minItems", "maxItems"},
		{"minProperties", "maxProperties"},
	} {
		low, high := n.source.Member(pair[0]), n.source.Member(pair[1])
		if low == nil || high == nil {
			continue
		}
		exclusive := pair[0] == "exclusiveMinimum" || pair[1] == "exclusiveMaximum"
		if order := low.Decimal().Compare(high.Decimal()); order > 0 || order == 0 && exclusive {
			c.fail(n.pointer, "%s and %s leave no value", pair[0], pair[1])
		}
	}
	for _, key := range n.required {
		if nodes, _ := n.memberNodes(nil, key); slices.ContainsFunc(nodes, func(m *node) bool { return m.never }) {
			c.fail(n.pointer, "requires %q, which it does not allow", key)
		}
	}
	if n.defaultValue != nil {
		c.checkOwnValue(n, "default", n.defaultValue)
	}
	if enum := n.source.Member("enum"); enum != nil {
		for i := range enum.Items {
			c.checkOwnValue(n, "enum value", &enum.Items[i])
		}
	}
}

func (c *compiler) checkOwnValue(n *node, what string, v *jsontree.Value) {
	var report jsontree.Report
	(&checker{report: &report}).check(v, n)
	if report.Count() > 0 {
		c.fail(n.pointer, "the %s %s breaks its own schema: %s", what, v.JSON(), report.Problems[0].Message)
	}
}
