package rule

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// checkProgress fails if r leads back to itself without stepping into the value,
// which no validator could finish.
func (c *compiler) checkProgress(r *rule) {
	if open, seen := c.visiting[r]; seen {
		if open {
			c.fail(r.pointer, "refers to itself without end")
		}
		return
	}
	if c.visiting == nil {
		c.visiting = map[*rule]bool{}
	}
	c.visiting[r] = true
	for _, next := range slices.Concat(r.also, r.alternatives()) {
		c.checkProgress(next)
	}
	for _, cond := range r.conditions {
		c.checkProgress(cond.when)
	}
	c.visiting[r] = false
}

// checkConsistency fails if r contradicts itself.
func (c *compiler) checkConsistency(r *rule) {
	for _, pair := range [][2]string{
		{"minimum", "maximum"}, {"exclusiveMinimum", "maximum"}, {"minimum", "exclusiveMaximum"},
		{"exclusiveMinimum", "exclusiveMaximum"}, {"minLength", "maxLength"}, {"minItems", "maxItems"},
		{"minProperties", "maxProperties"},
	} {
		low, high := r.source.Member(pair[0]), r.source.Member(pair[1])
		if low == nil || high == nil {
			continue
		}
		exclusive := pair[0] == "exclusiveMinimum" || pair[1] == "exclusiveMaximum"
		if order := low.Decimal().Compare(high.Decimal()); order > 0 || order == 0 && exclusive {
			c.fail(r.pointer, "%s and %s leave no value", pair[0], pair[1])
		}
	}
	for _, key := range r.required {
		if rules, _ := r.memberRules(nil, key); slices.ContainsFunc(rules, func(m *rule) bool { return m.never }) {
			c.fail(r.pointer, "requires %q, which it does not allow", key)
		}
	}
	if r.fallback != nil {
		c.checkOwnValue(r, "default", r.fallback)
	}
	if enum := r.source.Member("enum"); enum != nil {
		for i := range enum.Items {
			c.checkOwnValue(r, "enum value", &enum.Items[i])
		}
	}
}

func (c *compiler) checkOwnValue(r *rule, what string, v *jsontree.Value) {
	var report jsontree.Report
	(&checker{report: &report}).check(v, r)
	if report.Count() > 0 {
		c.fail(r.pointer, "the %s %s breaks its own schema: %s", what, v.JSON(), report.Problems[0].Message)
	}
}
