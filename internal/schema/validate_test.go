package schema

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

const draft07 = `"$schema":"http://json-schema.org/draft-07/schema#",`

func mustParse(t testing.TB, text string) *Doc {
	t.Helper()
	d, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func lines(found []Violation) string {
	var all []string
	for _, v := range found {
		all = append(all, v.Path+": "+v.Message)
	}
	return strings.Join(all, "; ")
}

func TestValidate(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{`{"properties":{"a":{"items":{"type":"string"}}}}`, `{"a":["x",null]}`, "a[1]: got null, want string"},
		{`{"required":["a"],"additionalProperties":false}`, `{"z":1,"y":2}`, ": additional properties 'y', 'z' not allowed; : missing property 'a'"},
		{`{"type":"string","format":"date-time"}`, `"2027-01-02T03:04:05Z"`, ""},
		{`{"type":"string","nullable":true}`, `null`, ""},
		{`{"properties":{"nullable":{"type":"string"}},"type":"object"}`, `null`, ": got null, want object"},
		{`{"maximum":9007199254740992}`, `9007199254740992`, ""},
		{`{"const":9007199254740992}`, `9007199254740993`, ": value must be 9007199254740992"},
		{`{"pattern":"^(?!tmp)\\p{Script=Latin}+$"}`, `"kiln"`, ""},
		{`{"pattern":"^(?P<n>a)(?!b)"}`, `"a"`, ""},
		{`{"pattern":"^(?P<n>a)$"}`, `"a"`, ""},
		{`{"properties":{"a":{"pattern":"\\p{Emoji}"}},"minProperties":0}`, `{}`, ""},
		{`{"pattern":"^a$"}`, `"a\n"`, `: 'a\n' does not match pattern '^a$'`},
		{`{"anyOf":[{"type":"null"},{"properties":{"a":{"type":"string"}}}]}`, `{"a":1}`, "a: got number, want string"},
		{`{"oneOf":[{"type":"number"},{"type":"integer"}]}`, `1`, ": matches more than one branch of oneOf"},
		{`{"prefixItems":[{"type":"string"}],"items":false}`, `["a"]`, ""},
		{`{` + draft07 + `"items":[{"type":"string"}]}`, `[1]`, "[0]: got number, want string"},
		{`{` + draft07 + `"$ref":"#/definitions/a","type":"null","definitions":{"a":{}}}`, `1`, ""},
		{`{"$schema":"https://example.invalid/own","type":"null"}`, `1`, ": got number, want null"},
		{`{"$ref":"#"}`, `1`, ": meets a $ref that leads back to itself"},
	} {
		found, err := mustParse(t, c.schema).Validate(jsonv.Of([]byte(c.value)))
		if got := lines(found); err != nil || got != c.want {
			t.Errorf("%s on %s = %q, %v; want %q", c.schema, c.value, got, err, c.want)
		}
	}
}

func TestValidateAtOddKeys(t *testing.T) {
	d := mustParse(t, `{"properties":{"a b/%~#":{"type":"string"}}}`)
	found, err := d.ValidateAt(d.Root.Get("properties").Members()[0].Value, jsonv.NewNull())
	if got := lines(found); err != nil || got != ": got null, want string" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestValidateAtNeedsOnlyWhatItUses(t *testing.T) {
	d := mustParse(t, `{"$schema":"http://json-schema.org/draft-04/schema#","not":{"$ref":"#/nowhere"},"items":{"minimum":1,"exclusiveMinimum":true}}`)
	found, err := d.ValidateAt(d.Root.Get("items"), jsonv.NewNumber("0"))
	if got := lines(found); err != nil || got != ": exclusiveMinimum: got 0, want 1" {
		t.Errorf("got %q, %v", got, err)
	}
}

// bomb returns a schema with 2^depth ways through its references.
func bomb(depth int) string {
	var defs strings.Builder
	for i := range depth {
		fmt.Fprintf(&defs, `"d%d":{"allOf":[{"$ref":"#/$defs/d%[2]d"},{"$ref":"#/$defs/d%[2]d"}]},`, i, i+1)
	}
	return fmt.Sprintf(`{"$ref":"#/$defs/d0","$defs":{%s"d%d":{}}}`, &defs, depth)
}

func TestValidateGivesNoVerdictPastLimits(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{bomb(60), `1`, "limit of validation steps"},
		{strings.Repeat(`{"not":`, 200) + `{"allOf":[` + strings.Repeat(`{},`, 1000) + `{}]}` + strings.Repeat(`}`, 200), `1`, "past the limit of 200000"},
		{bomb(200), `1`, "chain of 402 subschemas, past the limit of 256"},
		{`{"allOf":[` + strings.Repeat(`{},`, maxSubschemas) + `{}]}`, `1`, "20002 subschemas, past the limit of 20000"},
		{`{"pattern":"^(a+)+$"}`, `"` + strings.Repeat("a", 60) + `!"`, "ran past the limit of 1s"},
		{`{"pattern":"\\p{Emoji}"}`, `"a"`, "cannot run it"},
		{`{"maximum":1e999999}`, `1`, "limit of 1000 digits"},
		{`{"maximum":1}`, `1e999999999999`, "limit of 1000 digits"},
		{`{"$ref":"#/nowhere"}`, `1`, "does not compile"},
	} {
		if _, err := mustParse(t, c.schema).Validate(jsonv.Of([]byte(c.value))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s: got %v, want %q", c.schema, err, c.want)
		}
	}
	if found, err := mustParse(t, bomb(8)).Validate(jsonv.NewNull()); found != nil || err != nil {
		t.Errorf("a small fan of references: %v, %v", found, err)
	}
}

func TestPatternsShareOneLimit(t *testing.T) {
	spent := &validator{matchTime: -1}
	pattern, err := spent.patternEngine("a")
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if r, _ := recover().(abandoned); r.err == nil || !strings.Contains(r.err.Error(), "all strings together") {
			t.Errorf("got %v", r.err)
		}
	}()
	pattern.MatchString("a")
}

func TestNothingIsLoaded(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a schema was fetched") }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "any.json")
	if err := os.WriteFile(file, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, address := range []string{server.URL, "file:///" + strings.TrimPrefix(filepath.ToSlash(file), "/")} {
		d := mustParse(t, fmt.Sprintf(`{"$schema":%q,"$ref":%[1]q}`, address))
		d.Problems()
		if _, err := d.Validate(jsonv.NewNull()); err == nil {
			t.Errorf("%s was loaded", address)
		}
	}
}

func TestProblems(t *testing.T) {
	for _, c := range []struct {
		schema string
		want   []string
	}{
		{`{"type":"object","properties":{"type":{"type":"string","pattern":"^(?!a)"}}}`, nil},
		{`{"properties":{"a":{"type":"text"}}}`, []string{"properties.a.type"}},
		{`{"required":null,"properties":null}`, []string{"properties", "required"}},
		{`{"pattern":"^\\p{Extended_Pictographic}(?<$a>b)$"}`, nil},
		{`{"items":[{}]}`, []string{"items"}},
		{`{` + draft07 + `"items":[{}]}`, nil},
		{`{"exclusiveMinimum":true,"minimum":1}`, []string{"exclusiveMinimum"}},
		{`{"$schema":"http://json-schema.org/draft-04/schema#","exclusiveMinimum":true,"minimum":1}`, nil},
		{`{"pattern":"(","patternProperties":{"[":{}}}`, []string{"pattern", "patternProperties"}},
		{`{` + draft07 + `"pattern":"(","$id":"a"}`, []string{"pattern"}},
		{`{"$ref":"#"}`, []string{"$ref"}},
		{`{"properties":{"next":{"$ref":"#"}}}`, nil},
		{`{"maximum":1e999999}`, []string{""}},
		{bomb(60), nil},
	} {
		var got []string
		for _, p := range mustParse(t, c.schema).Problems() {
			got = append(got, p.Path)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%.80s:\n%s", c.schema, diff)
		}
	}
}
