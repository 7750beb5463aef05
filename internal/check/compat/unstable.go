package compat

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

var listUnstable = &rule{
	Rule: contract.Rule{
		ID: "list-unstable", Check: checkName, Severity: failure,
		Reason: "Two listings differ, though nothing happened between them. A golden of either would fail the next run.",
		Fix:    "Keep times, counters and other changing values out of tool definitions. If tools come and go, declare tools.listChanged.",
		Evidence: evidence{
			{Client: spec, Severity: failure, Effect: "lets the list vary only by authorization", Source: specSource, Date: specDate},
		},
	},
	server: checkStable,
}

func checkStable(p *pass) {
	mayChange := p.Capabilities.Get("tools").Get("listChanged").IsTrue()
	first, second := check.ByName(p.Tools), check.ByName(p.Relisted)
	if p.Relisted == nil {
		second = check.ByName(p.Tools)
	}
	for _, t := range slices.Concat(p.Tools, p.Relisted) {
		a, b := first[t.Name], second[t.Name]
		delete(first, t.Name)
		delete(second, t.Name)
		place := contract.Place{Tool: t.Name}
		switch {
		case a == nil || b == nil:
			if !mayChange && (a != nil || b != nil) {
				p.report(place, "the tool is in only one of two listings").Fault = "presence"
			}
		case differs(a, b):
			f := p.report(place, "the tool differs between two listings")
			f.Fault = "listings"
			if mayChange {
				f.Severity = warning
			}
		default:
			if keys := restatedIn(a, p.Previous.Tool(t.Name)); keys != nil {
				at := readTool(0, a).placeOf(keys...)
				f := p.report(place, "the tool differs between two sessions")
				f.Detail, f.Pointer, f.Fault = "first seen in "+at.Where(), at.Pointer, "sessions:"+at.Where()
			}
		}
	}
}

// differs reports whether two copies of a tool differ in more than order.
func differs(a, b *check.Tool) bool {
	_, moved := movedIn(a, b, true)
	return !moved && a != b && !jsonv.Equal(a.Value, b.Value)
}

// restatedIn finds the first text, default or hint to which two sessions give
// different values. They are on different protocol versions, so what only one of
// them has does not count, and constraints are for protocol-drift to compare.
func restatedIn(a, b *check.Tool) (keys []string) {
	if b == nil || a == b {
		return nil
	}
	walkTwins(a, b, func(at []string, v, twin *jsonv.Value) {
		if keys != nil || twin == nil || len(at) == 0 || v.Kind() == jsonv.Object || v.Kind() == jsonv.Array {
			return
		}
		if slices.ContainsFunc(at, func(key string) bool { return key == "anyOf" || key == "oneOf" || key == "allOf" }) {
			return // branches may come in another order
		}
		noted := at[0] == "annotations" || slices.Contains([]string{"description", "title", "default"}, at[len(at)-1])
		if noted && !jsonv.Equal(v, twin) {
			keys = slices.Clone(at)
		}
	})
	return keys
}
