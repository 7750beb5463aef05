package schemadiff

import (
	"math/big"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// introduced returns the first dialect in which a keyword judges values, and
// false for a keyword that never does.
func introduced(keyword string) (schema.Dialect, bool) {
	switch keyword {
	case "type", "nullable", "enum", "format", "pattern", "minLength", "maxLength",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"items", "additionalItems", "minItems", "maxItems", "uniqueItems",
		"properties", "patternProperties", "additionalProperties", "required",
		"minProperties", "maxProperties", "dependencies", "allOf", "anyOf", "oneOf", "not":
		return schema.Draft04, true
	case "const", "contains", "propertyNames":
		return schema.Draft06, true
	case "if", "then", "else":
		return schema.Draft07, true
	case "dependentRequired", "dependentSchemas", "minContains", "maxContains", "unevaluatedItems", "unevaluatedProperties":
		return schema.Draft2019, true
	case "prefixItems":
		return schema.Draft2020, true
	}
	return 0, false
}

// keyword returns the value of a keyword, or nil unless it judges values in p.
func (p part) keyword(name string) *jsonv.Value {
	v := p.Get(name)
	if v == nil {
		return nil
	}
	if since, judges := introduced(name); !judges || p.doc.Dialect < since || p.doc.OnlyRef(p.Value) {
		return nil
	}
	return v
}

// ownShapes reads the keywords of p that are not references or combinators.
func (r *reader) ownShapes(p part) []branch {
	types := schema.TypeNames(p.Value)
	if !every(types, isTypeName) {
		return r.opaque(p, "type").branches
	}
	if types != nil && p.Get("nullable").IsTrue() {
		types = append(types, "null")
	}
	conditions := r.ifThenElse(p)
	var branches []branch
	for _, b := range r.plain {
		named := types == nil || slices.Contains(types, b.Kind.String())
		integer := !named && b.Kind == jsonv.Number && slices.Contains(types, "integer")
		if !named && !integer {
			continue
		}
		s := conditional(b.Kind, conditions...)
		s.source, s.integer = p, integer
		s.readValues(p)
		if s.listed && len(s.values) == 0 {
			continue
		}
		switch s.Kind {
		case jsonv.Number:
			s.readNumber(p)
		case jsonv.String:
			s.readString(p)
		case jsonv.Array:
			r.readArray(s, p)
		case jsonv.Object:
			r.readObject(s, p)
		}
		if types != nil || !s.isPlain() {
			b.shape = s
		}
		branches = append(branches, b)
	}
	return branches
}

func isTypeName(name string) bool {
	return name == "integer" || slices.ContainsFunc(kinds[:], func(kind jsonv.Kind) bool { return kind.String() == name })
}

func (s *shape) readValues(p part) {
	enum, only := p.keyword("enum"), p.keyword("const")
	s.listed = enum.Kind() == jsonv.Array || only != nil
	values := enum.Items()
	if enum.Kind() != jsonv.Array && only != nil {
		values = []*jsonv.Value{only}
	}
	for _, v := range values {
		if v.Kind() == s.Kind && (only == nil || jsonv.Equal(v, only)) {
			s.values = append(s.values, v)
		}
	}
}

func (s *shape) readNumber(p part) {
	read := func(keyword string) *big.Rat {
		if p.Get(keyword).Oversized() {
			panic(abandoned("its " + keyword + " is too large to compare"))
		}
		return p.Get(keyword).Rat()
	}
	// Draft-04 makes a bound exclusive with a boolean beside it.
	s.low = tighter(bound{read("minimum"), p.Get("exclusiveMinimum").IsTrue()}, bound{read("exclusiveMinimum"), true}, lower)
	s.high = tighter(bound{read("maximum"), p.Get("exclusiveMaximum").IsTrue()}, bound{read("exclusiveMaximum"), true}, upper)
	if step := read("multipleOf"); step != nil && step.Sign() > 0 {
		s.step = step
	}
	if s.integer {
		s.step = commonStep(s.step, big.NewRat(1, 1))
	}
}

func (s *shape) readString(p part) {
	s.size = readSpan(p, "minLength", "maxLength", 0)
	if pattern := p.Get("pattern").Text(); pattern != "" {
		s.patterns = []string{pattern}
	}
	if format := p.Get("format").Text(); formatExamples(format) != nil {
		s.formats = []string{format}
	}
}

func (r *reader) readArray(s *shape, p part) {
	s.size = readSpan(p, "minItems", "maxItems", 0)
	s.unique = p.Get("uniqueItems").IsTrue()
	l := &layer{doc: p.doc, prefix: p.keyword("prefixItems").Items(), rest: p.Get("items")}
	if l.rest.Kind() == jsonv.Array {
		l.prefix, l.rest = l.rest.Items(), p.Get("additionalItems")
	}
	if len(l.prefix) > 0 || l.rest != nil {
		s.layers = []*layer{l}
	}
	if sub := p.keyword("contains"); sub != nil {
		s.conditions = append(s.conditions, &condition{
			keyword: "contains", source: p.with(sub),
			counted: r.term(p.with(sub)), count: readSpan(p, "minContains", "maxContains", 1),
		})
	}
}

func (r *reader) readObject(s *shape, p part) {
	s.size = readSpan(p, "minProperties", "maxProperties", 0)
	s.required = p.Get("required").Items()
	l := &layer{doc: p.doc, properties: p.Get("properties"), patterns: p.Get("patternProperties"), rest: p.Get("additionalProperties")}
	if l.properties != nil || l.patterns != nil || l.rest != nil {
		s.layers = []*layer{l}
	}
	if sub := p.keyword("propertyNames"); sub != nil {
		s.keys = []part{p.with(sub)}
	}
	for _, keyword := range [...]string{"dependencies", "dependentRequired", "dependentSchemas"} {
		for _, m := range p.keyword(keyword).Members() {
			s.conditions = append(s.conditions, r.dependency(p, m))
		}
	}
}

// readSpan reads a pair of keywords that bound a count.
func readSpan(p part, least, most string, fallback int) span {
	read := func(keyword string, fallback int) int {
		switch n := p.keyword(keyword).Rat(); {
		case n == nil || !n.IsInt() || n.Sign() < 0:
			return fallback
		case n.Num().IsInt64():
			return int(min(n.Num().Int64(), unlimited))
		}
		return unlimited
	}
	return span{read(least, fallback), read(most, unlimited)}
}
