package compat

import (
	"bytes"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

var listUnstable = &rule{
	Rule: contract.Rule{
		ID: "list-unstable", Check: check, Severity: failure,
		Reason: "Two listings differ, though nothing happened between them. A golden of either would fail the next run.",
		Fix:    "Keep times, counters and other changing values out of tool definitions. If tools come and go, declare tools.listChanged.",
		Evidence: evidence{
			{Client: spec, Severity: failure, Effect: "lets the list vary only by authorization", Source: specSource, Date: specDate},
		},
	},
	server: checkStable,
}

func checkStable(p *pass) {
	mayChange := jsonv.Of(p.Capabilities).Get("tools").Get("listChanged").IsTrue()
	first, second := byName(p.Tools), byName(p.Relisted)
	if p.Relisted == nil {
		second = byName(p.Tools)
	}
	for _, t := range slices.Concat(p.Tools, p.Relisted) {
		a, b := first[t.Name], second[t.Name]
		delete(first, t.Name)
		delete(second, t.Name)
		place := contract.Place{Tool: t.Name}
		switch {
		case a.Raw == nil || b.Raw == nil:
			if !mayChange && (a.Raw != nil || b.Raw != nil) {
				p.report(place, "the tool is in only one of two listings")
			}
		case differs(a, b):
			if f := p.report(place, "the tool differs between two listings"); mayChange {
				f.Severity = warning
			}
		default:
			if keys := restatedIn(a, p.previousTool(t.Name)); keys != nil {
				at := readTool(0, a).placeOf(keys...)
				f := p.report(place, "the tool differs between two sessions")
				f.Detail, f.Pointer = "first seen in "+at.Where(), at.Pointer
			}
		}
	}
}

// differs reports whether two copies of a tool differ in more than order.
func differs(a, b contract.Tool) bool {
	_, moved := movedIn(a, b, true)
	return !moved && !bytes.Equal(a.Raw, b.Raw) && !jsonv.Equal(jsonv.Of(a.Raw), jsonv.Of(b.Raw))
}

// restatedIn finds the first text, default or hint to which two sessions give
// different values. They are on different protocol versions, so what only one of
// them has does not count, and constraints are for protocol-drift to compare.
func restatedIn(a, b contract.Tool) (keys []string) {
	if b.Raw == nil || bytes.Equal(a.Raw, b.Raw) {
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
