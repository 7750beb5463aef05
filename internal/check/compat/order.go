package compat

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

var orderUnstable = &rule{
	Rule: contract.Rule{
		ID: "order-unstable", Check: checkName, Severity: warning,
		Reason: "Two listings give the same things in another order.",
		Fix:    "Sort them.",
		BySDK: contract.SDKFixes{
			Go:     "Ranging over a map gives a new order each time: range over slices.Sorted(maps.Keys(m)).",
			Python: "A set of strings has a new order in each process: pass it through sorted().",
		},
		Evidence: evidence{
			{Client: anyClient, Severity: warning, Effect: "loses its prompt cache each time", Source: "maximhq/bifrost#2347", Date: "2026-03-27"},
			{Client: spec, Severity: warning, Effect: "asks for a fixed order of tools", Source: specSource, Date: specDate},
		},
	},
	server: checkOrder,
}

func checkOrder(p *pass) {
	if p.Origin == contract.Goldens || p.Relisted == nil && p.Previous == nil {
		return
	}
	if shuffled(p.Tools, p.Relisted) || p.Previous != nil && shuffled(p.Tools, p.Previous.Tools) {
		p.report(contract.Place{In: contract.InServer}, "the order of the tools changes between listings")
	}
	relisted := check.ByName(p.Relisted)
	for i, listed := range p.Tools {
		keys, moved := movedIn(listed, relisted[listed.Name], true)
		if !moved {
			// An SDK may well order its own keys by protocol version.
			keys, moved = movedIn(listed, p.Previous.Tool(listed.Name), false)
		}
		if moved {
			place := readTool(i, listed).placeOf(keys...)
			f := p.report(contract.Place{Tool: place.Tool}, "the order inside the tool changes between listings")
			if len(keys) > 0 {
				f.Detail, f.Pointer = "first seen in "+place.Where(), place.Pointer
			}
		}
	}
}

// shuffled reports whether the tools that two listings share differ in order.
func shuffled(a, b []*check.Tool) bool {
	shared := func(list []*check.Tool, other map[string]*check.Tool) (names []string) {
		for _, t := range list {
			if _, ok := other[t.Name]; ok {
				names = append(names, t.Name)
				delete(other, t.Name)
			}
		}
		return names
	}
	return !slices.Equal(shared(a, check.ByName(b)), shared(b, check.ByName(a)))
}

// movedIn finds the first container whose parts two copies of a tool hold in
// another order. Unless everywhere is set, the only object that counts is
// "properties".
func movedIn(a, b *check.Tool, everywhere bool) (keys []string, moved bool) {
	if b == nil || a == b {
		return nil, false
	}
	walkTwins(a, b, func(at []string, v, twin *jsonv.Value) {
		counts := everywhere || v.Kind() == jsonv.Array || len(at) > 0 && at[len(at)-1] == "properties"
		if !moved && counts && permuted(parts(v), parts(twin)) {
			keys, moved = slices.Clone(at), true
		}
	})
	return keys, moved
}

// walkTwins visits each value in a with the one at the same place in b, or nil.
func walkTwins(a, b *check.Tool, visit func(at []string, v, twin *jsonv.Value)) {
	var twins []*jsonv.Value // of the values on the way down
	a.Walk(func(at []string, v *jsonv.Value) {
		if len(at) == 0 {
			twins = []*jsonv.Value{b.Value}
		} else {
			twins = append(twins[:len(at)], twins[len(at)-1].Child(at[len(at)-1]))
		}
		visit(at, v, twins[len(at)])
	})
}

// parts returns the keys of an object, or the items of an array, as text.
func parts(v *jsonv.Value) []string {
	var all []string
	for _, m := range v.Members() {
		all = append(all, m.Key)
	}
	for _, item := range v.Items() {
		all = append(all, item.Key())
	}
	return all
}

func permuted(a, b []string) bool {
	return !slices.Equal(a, b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
