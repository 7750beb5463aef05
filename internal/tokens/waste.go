package tokens

import (
	"cmp"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A WasteKind is a way in which a tool list spends tokens for nothing.
type WasteKind string

// The kinds of waste in which every copy can go.
const (
	// UnusedDefinition is an entry of $defs or definitions that no reference
	// leads to from the root of its schema.
	UnusedDefinition WasteKind = "unused-definition"
	// RestatedName is the description of an output field that has no words but
	// those of the field's name, in a schema where that holds for three
	// descriptions or for half of them.
	RestatedName WasteKind = "restated-name"
	// GeneratedPattern is a long pattern beside a format that says the same,
	// as zod 4 writes for a date, an e-mail address or a UUID.
	GeneratedPattern WasteKind = "generated-pattern"
)

// The kinds of waste in which the first copy is needed.
const (
	// DuplicateDefinition is one definition under several names in one schema.
	DuplicateDefinition WasteKind = "duplicate-definition"
	// RepeatedDefinition is a definition that several tools carry and use.
	RepeatedDefinition WasteKind = "repeated-definition"
	// RepeatedSchema is a large subschema that several tools spell out.
	RepeatedSchema WasteKind = "repeated-schema"
	// RepeatedDescription is a long description that several tools share.
	RepeatedDescription WasteKind = "repeated-description"
)

// Wasted is one thing that is unused or repeated, with all of its copies.
type Wasted struct {
	Kind WasteKind `json:"kind"`
	// Name is that of the definition, or the format of a pattern. For other kinds
	// it is the path of the first copy, or its part if it has no path.
	Name string `json:"name"`
	// Places has the place of each copy, in the server's order.
	Places []contract.Place `json:"places"`
	// Each is the cost of one copy, and Tokens that of all the needless ones.
	Each   int `json:"each"`
	Tokens int `json:"tokens"`
}

// Waste returns what is unused or repeated in the tools of s, costliest first.
// What lies inside an unused definition, or is repeated only as a part of a
// larger repeat, is not listed again. A repeat may still hold waste of another
// kind, so the costs do not add up. If Waste finds nothing it counts nothing.
func Waste(s *check.Pass, c Counter) []Wasted {
	c = orDefault(c)
	f := newFinder()
	for i, tool := range s.Tools {
		if !appOnly(tool) {
			f.searchTool(i, tool)
		}
	}
	var found []Wasted
	for _, g := range f.groups {
		if n := g.needless(); n > 0 {
			w := Wasted{Kind: g.kind, Each: count(c, g.text())}
			for _, at := range g.copies {
				w.Places = append(w.Places, at.place(s))
			}
			w.Name, w.Tokens = g.name(w.Places[0]), n*w.Each
			found = append(found, w)
		}
	}
	slices.SortStableFunc(found, func(a, b Wasted) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return found
}

// needless returns the number of copies that are waste.
func (g *group) needless() int {
	switch {
	case g.kind == UnusedDefinition, g.kind == RestatedName, g.kind == GeneratedPattern:
		return len(g.copies)
	case g.kind == DuplicateDefinition, g.copies[0].tool != g.copies[len(g.copies)-1].tool:
		return len(g.copies) - 1
	}
	return 0
}

// text returns the JSON of the first copy, with the key that goes with it.
func (g *group) text() string {
	n := g.copies[0].node
	switch g.kind {
	case RepeatedSchema:
		return n.String()
	case GeneratedPattern:
		return `"pattern":` + n.Get("pattern").String()
	case RestatedName, RepeatedDescription:
		return `"description":` + n.Get("description").String()
	}
	return jsonv.NewString(n.Key).String() + ":" + n.String()
}

func (g *group) name(first contract.Place) string {
	switch g.kind {
	case UnusedDefinition, DuplicateDefinition, RepeatedDefinition:
		return g.copies[0].node.Key
	case GeneratedPattern:
		return g.copies[0].node.Get("format").Text()
	}
	return cmp.Or(first.Path, string(first.In))
}
