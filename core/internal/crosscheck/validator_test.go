package crosscheck

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
	"github.com/mcpsnap/mcpsnap/core/internal/validator"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

var keywordCases = []struct{ schema, good, bad, problem string }{
	{`{"type":"integer"}`, `1.0e0`, `1.5`, "must be an integer, not a fraction"},
	{`{"type":["string","array"]}`, `[]`, `null`, "must be a string or an array, not null"},
	{`{"enum":["a",1]}`, `1.0`, `"1"`, `must be one of "a", 1`},
	{`{"const":{"a":null}}`, `{"a":null}`, `{}`, `must be {"a":null}`},
	{`{"minimum":9007199254740993}`, `9007199254740993`, `9007199254740992`, "must be at least 9007199254740993"},
	{`{"maximum":-1}`, `-1`, `-0.5`, "must be at most -1"},
	{`{"exclusiveMinimum":0}`, `1e-400`, `0`, "must be greater than 0"},
	{`{"exclusiveMaximum":2}`, `1.99`, `2`, "must be less than 2"},
	{`{"multipleOf":0.01}`, `0.07`, `0.075`, "must be a multiple of 0.01"},
	{`{"minLength":2}`, `"ab"`, `"é"`, "must have at least 2 characters"},
	{`{"maxLength":1}`, `"😀"`, `"ab"`, "must have at most 1 character"},
	{`{"pattern":"^a\\n"}`, `"a\n"`, `"b"`, `must match the pattern ^a\n`},
	{`{"minItems":1}`, `{}`, `[]`, "must have at least 1 item"},
	{`{"maxProperties":1}`, `{"a":1}`, `{"a":1,"b":2}`, "must have at most 1 field"},
	{`{"uniqueItems":true}`, `[1,"1"]`, `[1,2,1.0]`, "must not repeat an item"},
	{`{"prefixItems":[{"type":"string"}],"items":false}`, `["a"]`, `[1,2]`, "[0]: must be a string, not a number\n- [1]: is not allowed"},
	{`{"required":["a"]}`, `{"a":null}`, `{"A":1}`, "a: is required"},
	{`{"properties":{"a":{}},"additionalProperties":false}`, `{"a":1}`, `{"b":1}`, "b: is not a known field; the fields are a"},
	{`{"patternProperties":{"^x":{"minimum":1}},"additionalProperties":false}`, `{"x1":1}`, `{"x":0,"y":1}`, "x: must be at least 1\n- y: is not a known field"},
	{`{"propertyNames":{"maxLength":1}}`, `{"a":1}`, `{"ab":1}`, "ab: is not an allowed key"},
	{`{"dependentRequired":{"a":["b"]}}`, `{"b":1}`, `{"a":1}`, "b: is required"},
	{`{"dependentSchemas":{"a":{"maxProperties":1}}}`, `{"b":1,"c":1}`, `{"a":1,"c":1}`, "must have at most 1 field"},
	{`{"if":{"minimum":5},"then":{"maximum":6},"else":{"maximum":1}}`, `6`, `2`, "must be at most 1"},
	{`{"not":{"const":1}}`, `2`, `1`, "is not allowed"},
	{`{"allOf":[{"minimum":1},{"maximum":2}]}`, `2`, `3`, "must be at most 2"},
	{`{"anyOf":[{"type":"string"},{"type":"array"}]}`, `[]`, `1`, "matches none of the allowed forms"},
	{`{"oneOf":[{"minimum":1},{"maximum":2}]}`, `3`, `1`, "matches more than one of the allowed forms"},
	{`{"oneOf":[{"properties":{"kind":{"const":"dot"}}},{"properties":{"kind":{"const":"box"}},"required":["size"]}]}`, `{"kind":"dot"}`, `{"kind":"box"}`, "size: is required"},
	{`{"items":{"$ref":"#"},"type":"array"}`, `[[]]`, `[[1]]`, "[0][0]: must be an array, not a number"},
	{`{"$ref":"#/$defs/a~1b%20c/allOf/0","$defs":{"a/b c":{"allOf":[{"const":1}]}}}`, `1`, `2`, "must be 1"},
	{`{"properties":{"a b":{"contains":{"$ref":"#/$defs/x"}}},"$defs":{"x":{"const":1}}}`, `{"a b":[2,1]}`, `{"a b":[2]}`, `["a b"]: must have at least 1 item that the schema's "contains" describes`},
	{`{"contains":{"pattern":"^\\s$"},"minContains":0,"maxContains":1}`, `["\u00a0","a"]`, `["\u00a0"," "]`, `must have at most 1 item that the schema's "contains" describes`},
	{`{"prefixItems":[{}],"contains":{"const":1},"unevaluatedItems":{"type":"string"}}`, `[0,1,"a"]`, `[0,1,2]`, "[2]: must be a string, not a number"},
	{`{"anyOf":[{"properties":{"a":{"const":1}}},{"properties":{"b":{}}}],"unevaluatedProperties":false}`, `{"a":1,"b":1}`, `{"a":2,"b":1}`, "a: is not allowed"},
	{`{"if":{"properties":{"a":{"const":1}}},"then":{"properties":{"b":{}}},"unevaluatedProperties":false}`, `{"a":1,"b":1}`, `{"a":2}`, "a: is not allowed"},
	{`{"allOf":[{"unevaluatedProperties":{"minimum":1}}],"unevaluatedProperties":false}`, `{"a":1}`, `{"a":0}`, "a: must be at least 1"},
	{`{"pattern":"^\\S+$"}`, `"ab"`, `"a\u00a0b"`, `must match the pattern ^\S+$`},
	{`{"pattern":"^.+$"}`, `"a b"`, `"a\rb"`, `must match the pattern ^.+$`},
	{`{"patternProperties":{"^\\u0041.$":{}},"additionalProperties":false}`, `{"Ab":1}`, `{"A\r":1}`, `["A\r"]: is not a known field`},
	{`{"allOf":[{"properties":{"a":{}}}],"unevaluatedProperties":false}`, `{"a":1}`, `{"b":1}`, "b: is not allowed"},
}

func problems(s *validator.Schema, v *jsontree.Value) string {
	var report jsontree.Report
	s.Check(v, &report)
	return strings.ReplaceAll(strings.TrimPrefix(report.String(), "- "), "(root): ", "")
}

func TestKeywords(t *testing.T) {
	parse := func(text string) *jsontree.Value {
		v, err := jsontree.Parse([]byte(text))
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return &v
	}
	for _, c := range keywordCases {
		s, err := validator.Compile(parse(c.schema))
		if err != nil {
			t.Fatalf("%s: %v", c.schema, err)
		}
		if got := problems(s, parse(c.good)); got != "" {
			t.Errorf("%s refuses %s: %s", c.schema, c.good, got)
		}
		if got := problems(s, parse(c.bad)); got != c.problem {
			t.Errorf("%s on %s:\n got: %s\nwant: %s", c.schema, c.bad, got, c.problem)
		}
	}
}

// FuzzCheck holds the verdicts to those of the harness's validator.
func FuzzCheck(f *testing.F) {
	for _, c := range keywordCases {
		f.Add(c.schema, c.good)
		f.Add(c.schema, c.bad)
	}
	f.Fuzz(func(t *testing.T, schemaText, valueText string) {
		document, schemaErr := jsontree.Parse([]byte(schemaText))
		value, valueErr := jsontree.Parse([]byte(valueText))
		if schemaErr != nil || valueErr != nil {
			t.Skip()
		}
		s, err := validator.Compile(&document)
		if err != nil {
			t.Skip()
		}
		got := problems(s, &value)
		judge := schema.New(jsonv.Of(document.JSON()))
		violations, err := judge.Validate(jsonv.Of(value.JSON()))
		if err == nil && !strings.Contains(got, "more than once") && (got == "") != (len(violations) == 0) {
			t.Fatalf("got %q, and the harness %v", got, violations)
		}
		s.Nullable(nil)
		s.MarkKept(&value)
		s.ApplyDefaults(&value, new(jsontree.Report))
	})
}
