package schema

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// The validation library spends most of a run on schemas and values that are
// plainly in order. The shortcuts here recognise those, and only ever say yes:
// whatever they doubt goes to the library, which alone finds faults.

// PlainlyValid reports that a dialect's metaschema is certain to accept the
// schema. False means only that a validator has to be asked.
func (d *Doc) PlainlyValid(dialect Dialect) bool {
	return dialect > Draft04 && plainSchema(d.Root, dialect)
}

func plainSchema(s *jsonv.Value, dialect Dialect) bool {
	for _, m := range s.Members() {
		if !plainKeyword(m.Key, m.Value, dialect) {
			return false
		}
	}
	return s.Kind() == jsonv.Object || s.Kind() == jsonv.Bool
}

func plainKeyword(keyword string, v *jsonv.Value, dialect Dialect) bool {
	isSchema := func(s *jsonv.Value) bool { return plainSchema(s, dialect) }
	switch holds := Holds(keyword); {
	case holds == HoldsList, keyword == "items" && v.Kind() == jsonv.Array && dialect < Draft2020:
		return len(v.Items()) > 0 && every(v.Items(), isSchema)
	case holds == HoldsOne:
		return isSchema(v)
	case holds == HoldsMap:
		return v.Kind() == jsonv.Object && every(v.Members(), func(m jsonv.Member) bool {
			return isSchema(m.Value) && (keyword != "patternProperties" || compiles(m.Key))
		})
	}
	return plainData(keyword, v)
}

// plainData judges the value of a keyword that holds no subschema.
func plainData(keyword string, v *jsonv.Value) bool {
	switch keyword {
	case "title", "description", "format", "pattern", "$comment", "contentEncoding", "contentMediaType":
		return v.Kind() == jsonv.String
	case "type":
		return isTypeName(v) || len(v.Items()) > 0 && every(v.Items(), isTypeName) && distinctStrings(v)
	case "required":
		return distinctStrings(v)
	case "enum":
		return len(v.Items()) > 0 && distinct(v.Items())
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return v.Kind() == jsonv.Number && !v.Oversized()
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains":
		n, ok := smallInt(v)
		return ok && n >= 0
	case "multipleOf":
		return v.Rat() != nil && v.Rat().Sign() > 0
	case "uniqueItems", "readOnly", "writeOnly", "deprecated":
		return v.Kind() == jsonv.Bool
	case "examples":
		return v.Kind() == jsonv.Array
	case "$ref":
		return strings.HasPrefix(v.Text(), "#") && isPlainURL(v.Text()[1:])
	case "$schema":
		address := strings.TrimSuffix(v.Text(), "#")
		return strings.Contains(address, "://json-schema.org/") && strings.HasPrefix(address, "http") && isPlainURL(address)
	case "dependentRequired":
		return false
	}
	// The metaschemas leave all other keywords free, but for the rarer of "$".
	return !strings.HasPrefix(keyword, "$")
}

func every[T any](list []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !ok(item) })
}

func isTypeName(v *jsonv.Value) bool {
	return slices.Contains([]string{"string", "object", "array", "integer", "number", "boolean", "null"}, v.Text())
}

func isPlainURL(s string) bool { return !strings.ContainsFunc(s, text.NotAlnumOr("/$_-.:")) }

func distinctStrings(list *jsonv.Value) bool {
	return list.Kind() == jsonv.Array && distinct(list.Items()) &&
		every(list.Items(), func(v *jsonv.Value) bool { return v.Kind() == jsonv.String })
}

func distinct(values []*jsonv.Value) bool {
	keys := make([]string, len(values))
	for i, v := range values {
		keys[i] = v.Text()
		if v.Kind() != jsonv.String {
			keys[i] = v.Key() // a clash with a string is merely a doubt
		}
	}
	slices.Sort(keys)
	return len(slices.Compact(keys)) == len(values)
}

func smallInt(v *jsonv.Value) (int, bool) {
	if v.Kind() != jsonv.Number {
		return 0, false
	}
	n, err := strconv.Atoi(v.String())
	return n, err == nil
}

// plainlyAccepts reports that s is certain to accept value.
func plainlyAccepts(s, value *jsonv.Value) bool {
	for _, m := range s.Members() {
		if !keywordAccepts(s, m, value) {
			return false
		}
	}
	return s.Kind() == jsonv.Object || s.IsTrue()
}

func keywordAccepts(s *jsonv.Value, keyword jsonv.Member, value *jsonv.Value) bool {
	arg := keyword.Value
	accepts := func(sub *jsonv.Value) bool { return plainlyAccepts(sub, value) }
	switch keyword.Key {
	case "title", "description", "default", "examples", "deprecated", "$schema", "$comment":
		return true
	case "type":
		_, integer := smallInt(value)
		return HasType(s, value.Kind().String()) || integer && HasType(s, "integer")
	case "const":
		return jsonv.Equal(arg, value)
	case "enum":
		return slices.ContainsFunc(arg.Items(), func(v *jsonv.Value) bool { return jsonv.Equal(v, value) })
	case "anyOf":
		return slices.ContainsFunc(arg.Items(), accepts)
	case "required":
		return value.Kind() != jsonv.Object ||
			every(arg.Items(), func(name *jsonv.Value) bool { return value.Get(name.Text()) != nil })
	case "items":
		return every(value.Items(), func(item *jsonv.Value) bool { return plainlyAccepts(arg, item) })
	case "properties":
		return every(value.Members(), func(m jsonv.Member) bool {
			return arg.Get(m.Key) == nil || plainlyAccepts(arg.Get(m.Key), m.Value)
		})
	case "additionalProperties":
		return every(value.Members(), func(m jsonv.Member) bool {
			return s.Get("properties").Get(m.Key) != nil || plainlyAccepts(arg, m.Value)
		})
	}
	return withinBound(keyword, value)
}

// withinBound reports that a keyword is a small whole bound which value keeps.
func withinBound(keyword jsonv.Member, value *jsonv.Value) bool {
	bound, ok := smallInt(keyword.Value)
	size, sized := 0, false
	switch keyword.Key {
	case "minimum", "maximum", "exclusiveMinimum":
		size, sized = smallInt(value)
	case "minLength", "maxLength":
		size, sized = utf8.RuneCountInString(value.Text()), value.Kind() == jsonv.String
	case "minItems", "maxItems":
		size, sized = len(value.Items()), value.Kind() == jsonv.Array
	}
	switch {
	case !ok || !sized:
		return false
	case keyword.Key == "exclusiveMinimum":
		return size > bound
	case strings.HasPrefix(keyword.Key, "min"):
		return size >= bound
	}
	return size <= bound
}
