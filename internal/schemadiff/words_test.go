package schemadiff_test

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/schemadiff"
)

func TestWords(t *testing.T) {
	const (
		ab      = `"type":"object","properties":{"a":{},"b":{}}`
		kindA   = `"type":"object","required":["k"],"properties":{"k":{"const":"a"},`
		kindB   = `"type":"object","required":["k"],"properties":{"k":{"const":"b"},`
		bounded = `"n":{"type":"integer"«|,"maximum":5»}}`
	)
	long := strings.Repeat("a", 70)
	for _, c := range []struct{ schema, want string }{
		{`«{"enum":["pd","X"]}|{"anyOf":[{"enum":["pd"]},{"type":"string","pattern":"^p\\d$"}]}»`,
			`no longer allows "X", and now allows a value that is a string and has pattern "^p\\d$"`},
		{`«{"enum":["pd"]}|{"type":"string"}»`, `is no longer limited to "pd"`},
		{`{"type":["string","null"]«|,"enum":["a",null]»}`, `is now limited to "a", or null`},
		{`{"anyOf":[{"type":"string"«|,"enum":["a"]»},{"type":"array"}]}`, `is now limited to "a" (where it is a string)`},
		{`{"type":["string","null"]«|,"maxLength":3»}`, `now has maxLength 3`},
		{`«{"type":"string"}|false»`, `no longer allows any value`},

		{`{"anyOf":[{"type":"integer","maximum":«5|4»},{"type":"integer","minimum":100}]}`,
			`changed from maximum 5 to maximum 4 (in the variant integer with maximum 5)`},
		{`{"oneOf":[{` + kindA + bounded + `},{` + kindB + `"n":{}}}]}`, `n now has maximum 5 (in the variant {k: "a"})`},
		{`{"oneOf":[{` + kindA + bounded + `},{` + kindB + bounded + `}]}`, `n now has maximum 5`},
		{`{` + ab + `«|,"oneOf":[{"required":["a"],"not":{"required":["b"]}},{"required":["b"],"not":{"required":["a"]}}]»}`,
			`now needs one of {a}, {b} | now refuses a value that has b (in the variant {a})`},
		{`{"type":"object","properties":{"a":{},"b":{}«,"c":{}}|},"anyOf":[{"required":["a"]},{"required":["b"]}]»}`,
			`now needs one of {a}, {b} | c was removed`},

		{`{` + ab + `«|,"dependentRequired":{"a":["b"]}»}`, `now requires that it has b, if it has a`},
		{`{` + ab + `«|,"if":{"required":["a"],"properties":{"a":{"const":1}}},"else":{"properties":{"b":{"maxLength":2}}}»}`,
			`now requires that it has b (which has maxLength 2, or is left out), unless it has a (which is 1)`},
		{`{"type":"string"«,"not":{"enum":["root","admin"]}|»}`, `no longer refuses a value that is one of "root", "admin"`},
		{`{"type":"array"«|,"contains":{"type":"integer","minimum":3}»}`, `now needs an item that is an integer and has minimum 3`},
		{`{"type":"object","additionalProperties":true«|,"propertyNames":{"pattern":"^a"}»}`, `now requires that each property's name has pattern "^a"`},
		{`{"type":"string","pattern":"^` + long + `«b|c»"}`, `changed a pattern of 72 characters`},
		{`{"default":"` + long + `«b|c»"}`, `changed its default`},

		{`{"type":"object","properties":{"a":{"default":"css"}}«|,"required":["a"]»}`, `a is now required, although it has default "css"`},
		{`{"type":"object","properties":{"z":{}«}|,"a":{"default":false}},"required":["a"]»}`, `a was added, and is required, although it has default false`},
	} {
		before, after := edit(c.schema)
		var got []string
		for _, d := range schemadiff.Diff(before, after, schemadiff.Sent) {
			got = append(got, strings.TrimSpace(d.Path+" "+d.Text))
		}
		if got := strings.Join(got, " | "); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.schema, got, c.want)
		}
	}
}
