package validator

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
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

var formatCases = []struct{ format, good, bad string }{
	{"date-time", "2030-01-02t03:04:05.6+01:00", "2030-01-02T3:04:05Z"},
	{"date-time", "0001-01-01T00:00:00Z", "2030-01-02T03:04:05+24:00"},
	{"date-time", "2030-01-02T03:04:05-00:00", "2030-01-02 03:04:05Z"},
	{"time", "23:59:59+01:00", "03:04:05+0100"},
	{"uuid", "00000000-0000-0000-0000-000000000000", "urn:uuid:00000000-0000-0000-0000-000000000000"},
	{"uri-reference", "", `a"b`},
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

func TestCompileRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`{"type":"text"}`:                   `#/type: "text" is not a type`,
		`{"required":null}`:                 "#/required: must be an array, not null",
		`{"required":["a","a"]}`:            "lists a name twice",
		`{"items":[{}]}`:                    "#/items: must be an object, not an array",
		`{"enum":[]}`:                       "must not be empty",
		`{"enum":[1,1.0]}`:                  "lists a value twice",
		`{"id":"a"}`:                        "is not a keyword",
		`{"examples":1}`:                    "#/examples: must be an array",
		`{"deprecated":"yes"}`:              "must be a boolean",
		`{"anyOf":[]}`:                      "must not be empty",
		`{"minLength":-1}`:                  "must be a whole number",
		`{"minimum":"1"}`:                   "must be a number, not a string",
		`{"multipleOf":0}`:                  "must be greater than 0",
		`{"pattern":"("}`:                   "( is never closed",
		`{"pattern":"(?i)a"}`:               "JavaScript refuses it",
		`{"pattern":"(?=a)"}`:               "no lookahead",
		`{"contains":{},"minContains":"1"}`: "#/minContains: must be a whole number",
		`{"nullable":true}`:                 "is not a keyword",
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
		if compile(t, c.schema).ApplyDefaults(v, new(jsontree.Report)); string(v.JSON()) != c.want {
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
		if s.ApplyDefaults(v, new(jsontree.Report)); strings.Count(string(v.JSON()), `"n":1`) != 200 {
			t.Errorf("%s: missed a default", keyword)
		}
	}
}
