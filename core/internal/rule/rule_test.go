package rule

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
	"github.com/mcpsnap/mcpsnap/internal/ecma"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

func parse(t *testing.T, text string) *jsontree.Value {
	t.Helper()
	v, err := jsontree.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return &v
}

func compile(t *testing.T, text string) *Schema {
	t.Helper()
	s, err := Compile(parse(t, text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return s
}

func problems(s *Schema, v *jsontree.Value) string {
	var report jsontree.Report
	s.Check(v, &report)
	return strings.ReplaceAll(strings.TrimPrefix(report.String(), "- "), "(root): ", "")
}

const shapes = `{"oneOf":[{"$ref":"#/$defs/dot"},{"properties":{"kind":{"const":"box"},"size":{"type":"object"}},"required":["size"]}],
	"$defs":{"dot":{"properties":{"kind":{"const":"dot"},"r":{"default":1}}}}}`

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
	{shapes, `{"kind":"dot"}`, `{"kind":"box"}`, "size: is required"},
	{`{"items":{"$ref":"#"},"type":"array"}`, `[[]]`, `[[1]]`, "[0][0]: must be an array, not a number"},
	{`{"$ref":"#/$defs/a~1b%20c/allOf/0","$defs":{"a/b c":{"allOf":[{"const":1}]}}}`, `1`, `2`, "must be 1"},
	{`{"properties":{"a b":{"contains":{"$ref":"#/$defs/x"}}},"$defs":{"x":{"const":1}}}`, `{"a b":[2,1]}`, `{"a b":[2]}`, `["a b"]: does not satisfy the schema's contains`},
	{`{"allOf":[{"properties":{"a":{}}}],"unevaluatedProperties":false}`, `{"a":1}`, `{"b":1}`, "does not satisfy the schema's unevaluatedProperties"},
}

func TestKeywords(t *testing.T) {
	for _, c := range keywordCases {
		s := compile(t, c.schema)
		if got := problems(s, parse(t, c.good)); got != "" {
			t.Errorf("%s refuses %s: %s", c.schema, c.good, got)
		}
		if got := problems(s, parse(t, c.bad)); got != c.problem {
			t.Errorf("%s on %s:\n got: %s\nwant: %s", c.schema, c.bad, got, c.problem)
		}
	}
}

func TestRepeatedKeys(t *testing.T) {
	var many string
	for key := 'b'; key <= 'z'; key++ {
		many += `"` + string(key) + `":0,`
	}
	for _, between := range []string{"", many} {
		if got := problems(compile(t, `{}`), parse(t, `{"a":1,`+between+`"\u0061":2}`)); got != "a: appears more than once" {
			t.Errorf("got %q", got)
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
		s, err := Compile(&document)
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
		s.ApplyDefaults(&value)
	})
}

var formatCases = []struct{ format, good, bad string }{
	{"date-time", "2030-01-02t03:04:05.6+01:00", "2030-01-02T3:04:05Z"},
	{"date-time", "0001-01-01T00:00:00Z", "2030-01-02T03:04:05+24:00"},
	{"date", "2028-02-29", "2030-02-29"},
	{"time", "03:04:05Z", "03:04:05"},
	{"duration", "P1DT2H", "P1DT"},
	{"email", "a.b+c@example.com", "a@localhost"},
	{"hostname", "a-b.example", "a_b.example"},
	{"ipv4", "192.0.2.1", "192.0.2"},
	{"ipv6", "2001:db8::1", "fe80::1%eth0"},
	{"uri", "https://[2001:db8::1]:8/a%20b?q#f", "https://example.com/a[0]"},
	{"uri", "mailto:a@example.com", "/relative"},
	{"uri-reference", "../a?b", "a b"},
	{"uuid", "123E4567-e89b-12d3-a456-426614174000", "123e4567e89b12d3a456426614174000"},
}

func TestFormats(t *testing.T) {
	for _, c := range formatCases {
		if valid, _ := format(c.format); !valid(c.good) || valid(c.bad) {
			t.Errorf("%s: %q is %t and %q is %t", c.format, c.good, valid(c.good), c.bad, valid(c.bad))
		}
	}
}

// FuzzFormat shows that what passes here would pass in a client.
func FuzzFormat(f *testing.F) {
	for i, c := range formatCases {
		f.Add(uint(i), c.good)
		f.Add(uint(i), c.bad)
	}
	f.Fuzz(func(t *testing.T, i uint, text string) {
		name := formatCases[i%uint(len(formatCases))].format
		if valid, _ := format(name); !valid(text) {
			return
		}
		violations, err := schema.New(jsonv.Of([]byte(`{"format":"` + name + `"}`))).Validate(jsonv.NewString(text))
		if err != nil || len(violations) > 0 {
			t.Fatalf("%s %q: %v, %v", name, text, violations, err)
		}
	})
}

func TestCompileRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`{"type":"text"}`:        `#/type: "text" is not a type`,
		`{"required":null}`:      "#/required: must be an array, not null",
		`{"required":["a","a"]}`: "lists a name twice",
		`{"items":[{}]}`:         "#/items: must be an object, not an array",
		`{"enum":[]}`:            "must not be empty",
		`{"enum":[1,1.0]}`:       "lists a value twice",
		`{"id":"a"}`:             "is not a keyword",
		`{"examples":1}`:         "#/examples: must be an array",
		`{"deprecated":"yes"}`:   "must be a boolean",
		`{"anyOf":[]}`:           "must not be empty",
		`{"minLength":-1}`:       "must be a whole number",
		`{"minimum":"1"}`:        "must be a number, not a string",
		`{"multipleOf":0}`:       "must be greater than 0",
		`{"pattern":"("}`:        "missing closing )",
		`{"pattern":"(?i)a"}`:    "`(?i` is Go syntax",
		`{"nullable":true}`:      "is not a keyword",
		`{"$schema":"http://json-schema.org/draft-07/schema#"}`: "only JSON Schema 2020-12",
		`{"$ref":"other.json"}`:                                 "is not supported",
		`{"items":{"$id":"a"}}`:                                 "is not supported",
		`{"$ref":"#/$defs/a"}`:                                  "points to nothing",
		`{"$ref":"#"}`:                                          "refers to itself without end",
		`{"anyOf":[{"not":{"$ref":"#"}}]}`:                      "refers to itself without end",
		`{"minimum":2,"maximum":1}`:                             "leave no value",
		`{"exclusiveMinimum":1,"maximum":1}`:                    "leave no value",
		`{"required":["a"],"additionalProperties":false}`:       `requires "a", which it does not allow`,
		`{"minimum":1,"default":0}`:                             "the default 0 breaks its own schema: must be at least 1",
		`{"type":"string","enum":["a",1]}`:                      "the enum value 1 breaks its own schema",
	} {
		if _, err := Compile(parse(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	compile(t, `{"$schema":"`+dialect+`","$id":"urn:a","minimum":1,"maximum":1,"default":1,"x-note":null,"examples":[1],"deprecated":true}`)
}

func TestGoOnlySyntax(t *testing.T) {
	for pattern, want := range map[string]string{
		`^(?:a|b)(?<n>\d{1,3})[\w.\-\]-]\p{Lu}\x41\/$`: "",
		`(?P<n>a)`: "(?P", `\:`: `\:`, `a\z`: `\z`, `\-`: `\-`, `[[:alpha:]]`: "[:", `\pL`: `\p`,
		`\p{Greek}`: `\p{Greek}`, `\x{41}`: `\x{`, `a{`: "{", `a{,2}`: "{,2}", `a]`: "]", `[\w-.]`: `\w-`,
	} {
		if got := goOnlySyntax(pattern); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

// FuzzPattern shows that a pattern that passes here compiles in a client.
func FuzzPattern(f *testing.F) {
	for _, seed := range []string{`^(?:a|b)(?<n>\d{1,3})[\w.\-\]-]\p{Lu}\x41\/$`, `[^a-z]+?\b`, `^*`, `\b+`, `(?<1>a)`, `(?<a>)(?<a>)`, `\p{l}`, `{1}`, `a{01}`, `[^]a]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		compiled, err := regexp.Compile(pattern)
		if err != nil || goOnlySyntax(pattern) != "" || goOnlyGroupName(compiled) != "" {
			return
		}
		if _, err := ecma.Check(pattern); err != nil {
			t.Fatalf("%s: %v", pattern, err)
		}
	})
}

func TestApplyDefaults(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{`{"properties":{"a":{"default":1},"b":{"default":2}}}`, `{"b":0}`, `{"b":0,"a":1}`},
		{`{"items":{"properties":{"a":{"$ref":"#/$defs/a"}}},"$defs":{"a":{"default":[]}}}`, `[{}]`, `[{"a":[]}]`},
		{`{"properties":{"o":{"properties":{"a":{"default":1}}}}}`, `{}`, `{}`},
		{`{"properties":{"o":{"default":{},"properties":{"a":{"default":1}}}}}`, `{}`, `{"o":{"a":1}}`},
		{`{"properties":{"next":{"$ref":"#","default":{}}}}`, `{}`, `{"next":{}}`},
		{shapes, `{"kind":"dot"}`, `{"kind":"dot","r":1}`},
		{shapes, `{"kind":"box","size":{}}`, `{"kind":"box","size":{}}`},
	} {
		v := parse(t, c.value)
		if compile(t, c.schema).ApplyDefaults(v); string(v.JSON()) != c.want {
			t.Errorf("%s on %s: got %s, want %s", c.schema, c.value, v.JSON(), c.want)
		}
	}
}

func TestMarkKeptFollowsTheBranch(t *testing.T) {
	for value, want := range map[string]string{
		`{"kind":"box","size":{"w":null}}`: `{"kind":"box","size":{}}`,
		`{"kind":"dot","size":{"w":null}}`: `{"kind":"dot"}`,
	} {
		v := parse(t, value)
		compile(t, shapes).MarkKept(v)
		if v.Strip(nil); string(v.JSON()) != want {
			t.Errorf("%s: got %s, want %s", value, v.JSON(), want)
		}
	}
}

func TestNullable(t *testing.T) {
	for text, want := range map[string]string{
		`{"properties":{"a":{"type":["string","null"]}}}`:                                          "#/properties/a",
		`{"properties":{"a":{"anyOf":[{"type":"string"},{"const":null}]}}}`:                        "#/properties/a",
		`{"properties":{"a":{"type":"array","items":{}}}}`:                                         "#/properties/a/items",
		`{"additionalProperties":{"type":"null"}}`:                                                 "#/additionalProperties",
		`{"anyOf":[{"$ref":"#/$defs/o"}],"$defs":{"o":{"properties":{"a":{"enum":[null]}}}}}`:      "#/$defs/o/properties/a",
		`{"properties":{"a":{"type":["string","null"],"enum":["x"]}},"additionalProperties":true}`: "",
		`{"properties":{"a":{"type":"string"}},"anyOf":[{"properties":{"a":{"minLength":1}}}]}`:    "",
		`{"properties":{"raw":{"type":"object","properties":{"a":{"type":"null"}}}}}`:              "",
	} {
		if got := compile(t, text).Nullable([]string{"raw"}); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

// Each level has two ways to the next, so that following all would never end.
func TestRecursiveSchemasStayLinear(t *testing.T) {
	const branch = `{"properties":{"next":{"$ref":"#"},"n":{"type":"integer","default":1}}}`
	deep := strings.Repeat(`{"next":`, 200) + `{"n":"x"}` + strings.Repeat(`}`, 200)
	for _, keyword := range []string{"allOf", "anyOf"} {
		s, v := compile(t, `{"`+keyword+`":[`+branch+`,`+branch+`]}`), parse(t, deep)
		if problems(s, v) == "" {
			t.Errorf("%s: found no problem", keyword)
		}
		v = parse(t, strings.Replace(deep, `"x"`, "2", 1))
		if s.ApplyDefaults(v); strings.Count(string(v.JSON()), `"n":1`) != 200 {
			t.Errorf("%s: missed a default", keyword)
		}
	}
}
