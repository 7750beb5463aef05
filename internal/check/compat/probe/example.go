package probe

import (
	"math/big"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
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
func example(written shape) *jsonv.Value {
	s := written.around(nil)
	usable := func(v *jsonv.Value) bool {
		return v != nil && v.Kind() != jsonv.Null && harmless(v, written) && written.accepts(v)
	}
	given := slices.Concat([]*jsonv.Value{s.get("default")}, s.get("examples").Items(), s.choices())
	if i := slices.IndexFunc(given, usable); i >= 0 {
		return given[i]
	}
	if v := witness(s); usable(v) {
		return v
	}
	return nil
}

// witness returns a small value of s: one that a client could no longer send if
// the schema gave way to one that admits only null.
func witness(s shape) *jsonv.Value {
	const id = "mcpsnap:///input.json"
	refs := make([]*jsonv.Value, len(s.schemas))
	for i, sub := range s.schemas {
		refs[i] = object("$ref", jsonv.NewString(id+"#"+strings.ReplaceAll(s.doc.PointerOf(sub), "%", "%25")))
	}
	input := rewrite(s.doc, withinLimits).With("$id", jsonv.NewString(id))
	before := object("definitions", object("input", input)).With("$schema", s.doc.Root.Get("$schema"))
	before = before.With("allOf", jsonv.NewArray(append(refs, jsonv.NewBool(true))...))
	for _, difference := range schemadiff.Diff(schema.New(before), schema.New(object("type", jsonv.NewString("null"))), schemadiff.Sent) {
		if v, _ := difference.Prove(); v != nil {
			return v
		}
	}
	return nil
}

// withinLimits closes a subschema whose smallest value is already too large.
func withinLimits(s *jsonv.Value) *jsonv.Value {
	exceeds := func(keyword string, limit int64) bool {
		n := s.Get(keyword).Rat()
		return n != nil && n.Cmp(big.NewRat(limit, 1)) > 0
	}
	if exceeds("minLength", maxLength) || exceeds("minItems", maxItems) || exceeds("minProperties", maxItems) {
		return jsonv.NewBool(false)
	}
	return s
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

func object(key string, value *jsonv.Value) *jsonv.Value {
	return jsonv.NewObject(jsonv.Member{Key: key, Value: value})
}

// harmless reports whether a made-up value is within the limits, and names no
// host or person that the server might then contact.
func harmless(v *jsonv.Value, written shape) bool {
	s := written.around(v)
	for i, item := range v.Items() {
		if i == maxItems || !harmless(item, s.item(i)) {
			return false
		}
	}
	for i, m := range v.Members() {
		if i == maxItems || !harmless(m.Value, s.member(m.Key)) {
			return false
		}
	}
	if v.Kind() == jsonv.Number {
		return modest(v.Rat())
	}
	return v.Kind() != jsonv.String || len([]rune(v.Text())) <= maxLength && !isAddress(v, s)
}

func modest(n *big.Rat) bool {
	return n != nil && new(big.Rat).Abs(n).Cmp(big.NewRat(maxNumber, 1)) <= 0
}

func isAddress(v *jsonv.Value, s shape) bool {
	hasFormat := func(name string) bool { return strings.Contains(s.get("format").Text(), name) }
	return strings.Contains(v.Text(), "://") || strings.Contains(v.Text(), "@") ||
		slices.ContainsFunc([]string{"uri", "url", "iri", "email", "hostname", "ipv"}, hasFormat)
}
