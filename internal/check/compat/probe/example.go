package probe

import (
	"math/big"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
	"github.com/mcpsnap/mcpsnap/internal/schemadiff"
)

// The limits on the values that are made up, so that no backend is hurt. An
// edge that lies past them is not tried.
const (
	maxNumber  = 10_000 // in magnitude
	maxLength  = 4_096  // characters
	maxItems   = 100
	maxChoices = 16 // members of an enum
)

// example returns a value for an argument that the sample leaves out, or nil.
func example(written *applied.Set) *jsonv.Value {
	s := written.For(nil)
	usable := func(v *jsonv.Value) bool {
		return v != nil && v.Kind() != jsonv.Null && harmless(v, written) && written.Accepts(v)
	}
	given := slices.Concat([]*jsonv.Value{s.Get("default")}, s.Get("examples").Items(), s.Choices())
	if i := slices.IndexFunc(given, usable); i >= 0 {
		return given[i]
	}
	doc, subschemas := schema.New(jsonv.NewBool(true)), []*jsonv.Value(nil)
	for _, n := range s.Schemas {
		doc, subschemas = n.Doc(), append(subschemas, n.Value)
	}
	if v := schemadiff.Sample(doc, subschemas...); usable(v) {
		return v
	}
	return nil
}

// rewrite returns the root of doc with each subschema replaced by what edit
// makes of it.
func rewrite(doc *schema.Doc, edit func(*jsonv.Value) *jsonv.Value) *jsonv.Value {
	isSchema := map[*jsonv.Value]bool{}
	doc.Walk(func(n *schema.Node) bool {
		isSchema[n.Value] = true
		return true
	})
	var visit func(*jsonv.Value) *jsonv.Value
	visit = func(v *jsonv.Value) *jsonv.Value {
		if isSchema[v] {
			v = edit(v)
		}
		return v.Map(visit)
	}
	return visit(doc.Root)
}

// harmless reports whether a made-up value is within the limits, and names no
// host or person that the server might then contact.
func harmless(v *jsonv.Value, written *applied.Set) bool {
	s := written.For(v)
	for i, item := range v.Items() {
		if i == maxItems || !harmless(item, s.Item(i)) {
			return false
		}
	}
	for i, m := range v.Members() {
		if i == maxItems || !harmless(m.Value, s.Member(m.Key)) {
			return false
		}
	}
	if v.Kind() == jsonv.Number {
		return withinLimit(v.Rat())
	}
	return v.Kind() != jsonv.String || len([]rune(v.Text())) <= maxLength && !isAddress(v, s)
}

func withinLimit(n *big.Rat) bool {
	return n != nil && new(big.Rat).Abs(n).Cmp(big.NewRat(maxNumber, 1)) <= 0
}

func isAddress(v *jsonv.Value, s *applied.Set) bool {
	hasFormat := func(name string) bool { return strings.Contains(s.Get("format").Text(), name) }
	return strings.Contains(v.Text(), "://") || strings.Contains(v.Text(), "@") ||
		slices.ContainsFunc([]string{"uri", "url", "iri", "email", "hostname", "ipv"}, hasFormat)
}
