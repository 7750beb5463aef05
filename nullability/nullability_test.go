package nullability_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/nullability"
)

func ExamplePaths() {
	paths, err := nullability.Paths([]byte(`{
		"type": "object",
		"properties": {"notes": {"type": "array", "items": {"$ref": "#/$defs/note"}}},
		"$defs": {"note": {"type": "object", "properties": {"due": {"type": ["string", "null"]}}}}
	}`))
	fmt.Println(paths, err)
	// Output: [notes[].due] <nil>
}

func ExampleCheck() {
	snapshot := &contract.Snapshot{Tools: []contract.Tool{{
		Name: "find-notes",
		Raw:  []byte(`{"outputSchema": {"type": "object", "properties": {"notes": {"type": ["null", "array"]}}}}`),
	}}}
	for _, f := range nullability.Check(snapshot) {
		fmt.Printf("%s: %s [%s]\n", f.Tool, f.Message, f.Rule.ID)
	}
	// Output:
	// find-notes: output notes admits null [output-nullable]
}

func check(key, schema string) []contract.Finding {
	raw := fmt.Appendf(nil, `{%q:%s}`, key, schema)
	return nullability.Check(&contract.Snapshot{Tools: []contract.Tool{{Name: "t", Raw: raw}}})
}

func summary(findings []contract.Finding) string {
	var all []string
	for _, f := range findings {
		all = append(all, strings.TrimSpace(f.Rule.ID+" "+f.Path))
	}
	return strings.Join(all, ", ")
}

func TestSpellings(t *testing.T) {
	const null, untyped = "output-nullable a", "untyped-field a"
	for field, want := range map[string]string{
		`{"type":"string"}`:                                           "",
		`{"type":"null"}`:                                             null,
		`{"type":["string","null"]}`:                                  null,
		`{"type":["string","null"],"enum":["x"]}`:                     "",
		`{"anyOf":[{"type":"string"},{"type":"null"}]}`:               null,
		`{"type":"string","anyOf":[{"type":"null"},{"minLength":1}]}`: "",
		`{"anyOf":[{"not":{}},{"type":"string"}]}`:                    "",
		`{"oneOf":[{"type":"string"},{"const":null}]}`:                null,
		`{"oneOf":[{"type":"null"},{"type":["null","string"]}]}`:      "",
		`{"allOf":[{"type":["string","null"]},{"minLength":1}]}`:      null,
		`{"allOf":[{"type":["string","null"]},{"type":"string"}]}`:    "",
		`{"enum":["x",null]}`:                                         null,
		`{"enum":["null"]}`:                                           "",
		`{"const":null}`:                                              null,
		`{"type":"string","default":null}`:                            "",
		`{"type":"string","nullable":true}`:                           null,
		`{"type":"string","nullable":false}`:                          "",
		`{"not":{"type":"null"}}`:                                     "",
		`{"type":["string","null"],"not":{"const":null}}`:             "",
		`{"if":{"type":"null"},"then":false}`:                         "",
		`{"if":{"type":"string"},"else":{"type":"null"}}`:             null,
		`{"$ref":"#/$defs/maybe"}`:                                    null,
		`{"$ref":"#/$defs/maybe","type":"string"}`:                    "",
		`{"$ref":"#/$defs/nowhere"}`:                                  "",
		`{"$ref":"#/properties/a"}`:                                   "",
		`{}`:                                                          untyped,
		`true`:                                                        untyped,
		`false`:                                                       "",
		`{"description":"Anything."}`:                                 untyped,
		`{"anyOf":[{"type":"string"},{}]}`:                            untyped,
	} {
		schema := `{"type":"object","properties":{"a":` + field + `},"$defs":{"maybe":{"type":["string","null"]}}}`
		if got := summary(check("outputSchema", schema)); got != want {
			t.Errorf("%s: got %q, want %q", field, got, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	// In these schemas N is a nullable string and S a plain one.
	expand := strings.NewReplacer("N", `{"type":["string","null"]}`, "S}", `{"type":"string"}}`, "S,", `{"type":"string"},`)
	for _, c := range []struct{ schema, want string }{
		{`"properties":{"a":{"type":"array","items":N}}`, "a[]"},
		{`"properties":{"a":{"type":"array","prefixItems":[S,N]}}`, "a[1]"},
		{`"properties":{"a":{"type":"array","items":[N],"additionalItems":N}}`, "a[0] a[]"},
		{`"additionalProperties":N`, "*"},
		{`"additionalProperties":true`, ""},
		{`"patternProperties":{"^x":N}`, "*"},
		{`"properties":{"a.b":N,"type":N,"":N}`, `["a.b"] type [""]`},
		{`"properties":{"due":N,"next":{"$ref":"#"}}`, "due"},
		{`"properties":{"a":{"$ref":"#/$defs/d"},"b":{"$ref":"#/$defs/d"}},"$defs":{"d":{"type":"object","properties":{"x":N}}}`, "a.x b.x"},
		{`"$defs":{"unused":{"properties":{"x":N}}}`, ""},
		{`"oneOf":[{"properties":{"a":N}},{"properties":{"a":N,"b":N}}]`, "a b"},
		{`"allOf":[{"properties":{"a":N}},{"properties":{"a":S}}]`, ""},
		{`"properties":{"a":S},"if":{"properties":{"a":{"const":null}}},"then":{"properties":{"a":{"minLength":1},"b":N}}`, "b"},
		{`"not":{"properties":{"a":N}},"default":{"properties":{"a":N}}`, ""},
	} {
		var paths []string
		for _, f := range check("outputSchema", `{"type":"object",`+expand.Replace(c.schema)+`}`) {
			paths = append(paths, f.Path)
		}
		if got := strings.Join(paths, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.schema, got, c.want)
		}
	}
}

func TestInputsWarnAndRootsDiffer(t *testing.T) {
	found := check("inputSchema", `{"properties":{"a":{"type":["null","array"]}}}`)
	if summary(found) != "input-nullable a" || found[0].Severity != contract.Warning || found[0].Pointer != "/inputSchema/properties/a" {
		t.Errorf("input: got %+v", found)
	}
	if got := summary(check("outputSchema", `{"type":["null","object"]}`)); got != "output-nullable" {
		t.Errorf("nullable output root: got %q", got)
	}
}

func TestOnlyAnOptionalArgumentThatDefaultsToNullIsLetBe(t *testing.T) {
	const nullable = `{"type":"object","properties":{"a":{"anyOf":[{"type":"string"},{"type":"null"}],"default":`
	for _, c := range []struct{ part, schema, want string }{
		{"inputSchema", nullable + `null}}}`, ""},
		{"inputSchema", nullable + `"x"}}}`, "input-nullable a"},
		{"inputSchema", nullable + `null}},"required":["a"]}`, "input-nullable a"},
		{"outputSchema", nullable + `null}}}`, "output-nullable a"},
	} {
		if got := summary(check(c.part, c.schema)); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.part, c.schema, got, c.want)
		}
	}
}

func TestExponentiallyManyPathsEnd(t *testing.T) {
	var defs strings.Builder
	for i := range 50 {
		fmt.Fprintf(&defs, `"d%d":{"type":"object","properties":{"l":{"$ref":"#/$defs/d%[2]d"},"r":{"$ref":"#/$defs/d%[2]d"}}},`, i, i+1)
	}
	paths, err := nullability.Paths(fmt.Appendf(nil, `{"$ref":"#/$defs/d0","$defs":{%s"d50":{"type":"null"}}}`, &defs))
	if err != nil || len(paths) != 128 || paths[0] != strings.Repeat("l.", 49)+"l" {
		t.Errorf("got %d paths, %v", len(paths), err)
	}
}

func TestALongWayIsNamedByWhereItEnds(t *testing.T) {
	var defs strings.Builder
	for i := range 500 {
		fmt.Fprintf(&defs, `"d%d":{"type":"array","items":{"$ref":"#/$defs/d%d"}},`, i, i+1)
	}
	paths, err := nullability.Paths(fmt.Appendf(nil, `{"$ref":"#/$defs/d0","$defs":{%s"d500":{"type":"null"}}}`, &defs))
	if got := strings.Join(paths, " "); err != nil || got != "$defs.d499[]" {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzPaths(f *testing.F) {
	f.Add(`{"properties":{"a":{"anyOf":[{"$ref":"#"},{"type":"null"}]}},"allOf":[{"$ref":"#"}]}`)
	f.Fuzz(func(t *testing.T, schema string) {
		paths, _ := nullability.Paths([]byte(schema))
		seen := map[string]bool{}
		for _, path := range paths {
			if seen[path] {
				t.Errorf("%q is reported twice", path)
			}
			seen[path] = true
		}
	})
}

func TestADefaultOfNullThatPydanticWouldSend(t *testing.T) {
	const python = `"_meta":{"fastmcp":{}},`
	for _, c := range []struct{ marks, field, want string }{
		{python, `{"type":"string","default":null}`, "output-null-default a"},
		{python, `{"type":"string"}`, ""},
		{python, `{"type":["string","null"],"default":null}`, "output-nullable a"},
		{"", `{"type":"string","default":null}`, ""},
	} {
		raw := `{` + c.marks + `"outputSchema":{"type":"object","properties":{"a":` + c.field + `}}}`
		if got := summary(nullability.Check(&contract.Snapshot{Tools: []contract.Tool{{Name: "t", Raw: []byte(raw)}}})); got != c.want {
			t.Errorf("%s: got %q, want %q", raw, got, c.want)
		}
	}
}
