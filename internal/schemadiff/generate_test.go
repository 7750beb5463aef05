package schemadiff_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A generator makes schemas, edits and values from a vocabulary so small that
// they often meet.
type generator struct{ *rand.Rand }

func seeded(seed, stream uint64) generator { return generator{rand.New(rand.NewPCG(seed, stream))} }

func text(format string, args ...any) *jsonv.Value {
	v, err := jsonv.Parse(fmt.Appendf(nil, format, args...))
	if err != nil {
		panic(err)
	}
	return v
}

// pick returns one of the JSON values that spaces separate.
func (g generator) pick(choices string) *jsonv.Value {
	list := strings.Fields(choices)
	return text("%s", list[g.IntN(len(list))])
}

const (
	someNames   = `"a" "b" "c"`
	someNumbers = `-1 0 0.5 1 1.5 2 3 4 6`
	someStrings = `"" "a" "b" "ab" "abc" "1" "a1" "2025-01-31"`
	someScalars = someNumbers + " " + someStrings + " true false null"
	someCounts  = `0 1 2 3`
)

func keywordsFor(kind string) []string {
	return strings.Fields(map[string]string{
		"string":  "minLength maxLength pattern format enum const",
		"number":  "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf enum",
		"integer": "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf enum",
		"array":   "items items items prefixItems minItems maxItems uniqueItems contains maxContains",
		"object": "properties properties properties required required additionalProperties patternProperties " +
			"propertyNames minProperties maxProperties dependentRequired unevaluatedProperties if",
	}[kind] + " description")
}

// root returns a whole schema, with two definitions that may refer to themselves.
func (g generator) root() *jsonv.Value {
	return text(`{"type":"object","properties":{"x":%s},"required":["x"],"$defs":{"A":%s,"B":%s}}`, g.schema(3), g.typed("object", 2), g.typed("array", 1))
}

func (g generator) schema(depth int) *jsonv.Value {
	switch n := g.IntN(20); {
	case n == 0:
		return g.pick(`true {} {"type":["string","null"]} {"type":"boolean"} {"type":"null"}`)
	case n < 3:
		return g.pick(`{"$ref":"#/$defs/A"} {"$ref":"#/$defs/B"}`)
	case depth <= 0 || n < 8:
		return g.typed(g.pick(`"string" "number" "integer"`).Text(), 0)
	case n < 12:
		kind := g.pick(`"object" "string" "integer" "array"`).Text()
		return text(`{%s:[%s,%s]}`, g.pick(`"anyOf" "anyOf" "oneOf" "allOf"`), g.typed(kind, depth-1), []*jsonv.Value{g.typed(kind, depth-1), g.schema(depth - 1)}[g.IntN(2)])
	case n == 12:
		return g.typed("string", 0).With("not", g.typed("string", 0))
	}
	return g.typed(g.pick(`"object" "object" "array"`).Text(), depth)
}

func (g generator) typed(kind string, depth int) *jsonv.Value {
	s := text(`{"type":%q}`, kind)
	for range g.IntN(4) {
		s = g.withKeyword(s, kind, depth)
	}
	return s
}

func (g generator) withKeyword(s *jsonv.Value, kind string, depth int) *jsonv.Value {
	keywords := keywordsFor(kind)
	keyword := keywords[g.IntN(len(keywords))]
	scalars := map[string]string{"string": someStrings}[kind]
	if scalars == "" {
		scalars = someNumbers
	}
	var v *jsonv.Value
	switch keyword {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "const":
		v = g.pick(scalars)
	case "enum":
		v = text(`[%s,%s]`, g.pick(scalars), g.pick(`"z" 5 null`))
	case "multipleOf":
		v = g.pick(`0.5 2 3`)
	case "pattern":
		v = g.pick(`"^a" "b$" "^[a-z]+$" "\\d" "^(?!b)"`)
	case "format":
		v = g.pick(`"date" "hostname"`)
	case "description":
		v = g.pick(someNames)
	case "uniqueItems", "unevaluatedProperties":
		v = g.pick(`true false`)
	case "items", "contains":
		v = g.schema(depth - 1)
	case "prefixItems":
		v = jsonv.NewArray(g.schema(depth - 1))
	case "properties":
		v = s.Get(keyword).With(g.pick(someNames).Text(), g.schema(depth-1))
	case "required":
		v = g.pick(`["a"] ["b"] ["a","b"] ["c"]`)
	case "additionalProperties":
		v = []*jsonv.Value{g.pick(`false false true`), g.schema(depth - 1)}[g.IntN(3)/2]
	case "patternProperties":
		v = text(`{%s:%s}`, g.pick(`"^a" "^[bc]" "b"`), g.schema(depth-1))
	case "propertyNames":
		v = g.pick(`{"maxLength":1} {"enum":["a","b"]} {"pattern":"^a"}`)
	case "dependentRequired":
		v = text(`{%s:[%s]}`, g.pick(someNames), g.pick(someNames))
	case "if":
		v = g.pick(`{"required":["a"]} {"properties":{"a":{"type":"string"}}} {"minProperties":2}`)
		s = s.With(g.pick(`"then" "else"`).Text(), g.pick(`{"required":["b"]} {"properties":{"b":{"type":"integer"}}} {"maxProperties":1}`))
	default:
		v = g.pick(someCounts)
	}
	return s.With(keyword, v)
}

// rewrite passes each subschema through edit, children first.
func rewrite(s *jsonv.Value, edit func(s *jsonv.Value) *jsonv.Value, skipped ...string) *jsonv.Value {
	if s.Kind() != jsonv.Object {
		return s
	}
	for _, m := range s.Members() {
		v := m.Value
		switch holds := schema.Holds(m.Key); {
		case slices.Contains(skipped, m.Key):
		case holds == schema.HoldsOne:
			v = rewrite(v, edit, skipped...)
		case holds == schema.HoldsList:
			items := slices.Clone(v.Items())
			for i := range items {
				items[i] = rewrite(items[i], edit, skipped...)
			}
			v = jsonv.NewArray(items...)
		case holds == schema.HoldsMap:
			for _, named := range v.Members() {
				v = v.With(named.Key, rewrite(named.Value, edit, skipped...))
			}
		}
		s = s.With(m.Key, v)
	}
	return edit(s)
}

// mutate makes one edit to one subschema below the root.
func (g generator) mutate(root *jsonv.Value) *jsonv.Value {
	count := 0 // the definitions come after x, and are edited only if it uses them
	edited := root
	if !strings.Contains(root.Get("properties").String(), "$ref") {
		edited = root.With("$defs", nil)
	}
	rewrite(edited, func(s *jsonv.Value) *jsonv.Value { count++; return s })
	chosen := g.IntN(max(count-1, 1))
	return text("%s", rewrite(root, func(s *jsonv.Value) *jsonv.Value {
		if chosen--; chosen != -1 {
			return s
		}
		switch n, members := g.IntN(10), s.Members(); {
		case n == 0:
			return g.typed(g.pick(`"string" "integer" "object" "array"`).Text(), 1)
		case n == 1:
			return text(`{%s:[%s,%s]}`, g.pick(`"anyOf" "oneOf"`), s, g.typed(g.pick(`"string" "object"`).Text(), 1))
		case n < 5 && len(members) > 0:
			return s.With(members[g.IntN(len(members))].Key, nil)
		}
		return g.withKeyword(s, s.Get("type").Text(), 1)
	}))
}

// respell writes a schema in other words.
func (g generator) respell(root *jsonv.Value) *jsonv.Value {
	defs := jsonv.NewObject()
	root = rewrite(root, func(s *jsonv.Value) *jsonv.Value {
		if s.Get("$defs") != nil {
			return s
		}
		s = g.respellKeywords(s)
		switch g.IntN(8) {
		case 0:
			return text(`{"allOf":[%s]}`, s)
		case 1:
			return text(`{"anyOf":[%s,false]}`, s)
		case 2:
			name := fmt.Sprint("D", len(defs.Members()))
			defs = defs.With(name, s)
			return text(`{"$ref":"#/definitions/%s"}`, name)
		}
		return s
	})
	return text("%s", root.With("definitions", defs))
}

func (g generator) respellKeywords(s *jsonv.Value) *jsonv.Value {
	for _, m := range s.Members() {
		list := slices.Clone(m.Value.Items())
		slices.Reverse(list)
		switch {
		case g.IntN(2) == 0:
		case m.Key == "const" && s.Get("enum") == nil:
			s = s.With("const", nil).With("enum", jsonv.NewArray(m.Value))
		case m.Key == "enum" && s.Get("anyOf") == nil && len(list) == 2:
			s = s.With("enum", nil).With("anyOf", text(`[{"const":%s},{"const":%s}]`, list[0], list[1]))
		case m.Key == "anyOf", m.Key == "oneOf", m.Key == "allOf", m.Key == "required":
			s = s.With(m.Key, jsonv.NewArray(list...))
		case m.Key == "type" && len(list) == 2:
			s = s.With("type", list[1]).With("nullable", jsonv.NewBool(true))
		case m.Value.Text() == "string" && s.Get("minLength") == nil:
			s = s.With("minLength", text("0"))
		case m.Key == "minimum" && s.Get("type").Text() == "integer" && m.Value.Rat().IsInt() && s.Get("exclusiveMinimum") == nil:
			s = s.With("minimum", nil).With("exclusiveMinimum", text("%d.0", m.Value.Rat().Num().Int64()-1))
		case m.Key == "additionalProperties" && m.Value.IsTrue():
			s = s.With(m.Key, jsonv.NewObject())
		}
	}
	return s
}

// value returns a value that has a fair chance under s.
func (g generator) value(doc *schema.Doc, s *jsonv.Value, depth int) *jsonv.Value {
	if target, _ := doc.Resolve(s); target != nil {
		s = target
	}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		if list := s.Get(keyword).Items(); len(list) > 0 {
			return g.value(doc, list[g.IntN(len(list))], depth)
		}
	}
	kind := s.Get("type").Text()
	if kind == "" || g.IntN(20) == 0 {
		kind = g.pick(`"" "" "" "object" "array"`).Text()
	}
	switch {
	case kind == "string":
		return g.pick(someStrings + ` "z"`)
	case kind == "number", kind == "integer":
		return g.pick(someNumbers + " 5")
	case kind == "array" && depth > 0:
		items := make([]*jsonv.Value, g.IntN(4))
		for i := range items {
			items[i] = g.value(doc, s.Get([]string{"items", "items", "contains"}[g.IntN(3)]), depth-1)
			if i == 0 && s.Get("prefixItems") != nil {
				items[i] = g.value(doc, s.Get("prefixItems").Child("0"), depth-1)
			}
		}
		return jsonv.NewArray(items...)
	case kind == "object" && depth > 0:
		v := jsonv.NewObject()
		for _, name := range []string{"a", "b", "c", "ab"} {
			sub := s.Get("properties").Get(name)
			if sub != nil && g.IntN(3) > 0 {
				v = v.With(name, g.value(doc, sub, depth-1))
			} else if g.IntN(4) == 0 {
				v = v.With(name, g.value(doc, s.Get("additionalProperties"), depth-1))
			}
		}
		return v
	}
	return g.pick(someScalars + " {} []")
}
