package store

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
)

// A Pair is a golden that is both stored and fresh.
type Pair struct {
	Name string
	// Fresh is what [Compare] holds the stored file to, with [Same].
	Fresh []byte
}

// Pairs returns them by the tool or resource that they record, and under "" those of the server as a whole.
func Pairs(stored, fresh Files, s *contract.Snapshot) map[string][]Pair {
	owners := map[string]string{}
	own := func(place contract.Place) {
		if name, ok := fresh.fileOf(place); ok {
			owners[name] = place.Tool
		}
	}
	for _, tool := range s.Tools {
		own(contract.Place{Tool: tool.Name})
	}
	for _, call := range s.Calls {
		own(resultPlace(call))
	}
	pairs := map[string][]Pair{}
	fresh = fresh.comparableTo(stored)
	for _, name := range slices.DeleteFunc(fresh.goldens(), func(name string) bool { return !stored.has(name) }) {
		pairs[owners[name]] = append(pairs[owners[name]], Pair{name, fresh[name]})
	}
	return pairs
}
