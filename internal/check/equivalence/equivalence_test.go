package equivalence_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check/equivalence"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

const object = `{"type":"object"}`

// snapshot lists one tool named t for each list of members.
func snapshot(tools ...string) *contract.Snapshot {
	s := &contract.Snapshot{Protocol: "2026-07-28"}
	for _, members := range tools {
		raw := json.RawMessage(`{"name":"t",` + members + `}`)
		s.Tools = append(s.Tools, contract.Tool{Name: jsonv.Of(raw).Get("name").Text(), Raw: raw})
	}
	return s
}

func expect(t *testing.T, s *contract.Snapshot, opts equivalence.Options, want string) {
	t.Helper()
	var got []string
	for _, f := range equivalence.New(opts).On(s) {
		got = append(got, f.Rule.ID+": "+f.Message)
	}
	if got := strings.Join(got, " | "); got != want {
		t.Errorf("%s\n got %s\nwant %s", s.Tools[0].Raw, got, want)
	}
}

func TestValidity(t *testing.T) {
	const draft07 = `"$schema":"http://json-schema.org/draft-07/schema#",`
	for members, want := range map[string]string{
		`"inputSchema":` + object + `,"outputSchema":{"type":"array"}`: ``,
		`"title":"T"`:                       `input-root: input schema is missing`,
		`"inputSchema":"object"`:            `input-root: input schema is "object", not an object`,
		`"inputSchema":{}`:                  `input-root: input schema has no "type": "object" at its root`,
		`"inputSchema":{"type":["object"]}`: `input-root: input schema has the root type ["object"], not "object"`,

		`"inputSchema":{"type":"object","required":true}`:                   `schema-invalid: input schema is not valid 2020-12: required: got boolean, want array`,
		`"inputSchema":` + object + `,"outputSchema":{"items":[{}]}`:        `schema-invalid: output schema is not valid 2020-12: items: got array, want boolean or object`,
		`"inputSchema":{` + draft07 + `"type":"object","items":[{}]}`:       ``,
		`"inputSchema":{"$schema":"https://example.com/s","type":"object"}`: `dialect-unknown: input schema declares the unknown dialect "https://example.com/s"`,
	} {
		expect(t, snapshot(members), equivalence.Options{}, want)
	}
}

func TestProtocolDrift(t *testing.T) {
	const (
		plain  = `"inputSchema":` + object
		listed = plain + `,"outputSchema":{"type":"array"}`
	)
	property := func(a string) string { return `"inputSchema":{"type":"object","properties":{"a":` + a + `}}` }
	for _, c := range []struct{ now, version, then, want string }{
		{property(`{"type":["string","null"]}`), "2025-11-25", property(`{"anyOf":[{"type":"null"},{"type":"string"}],"description":"A"}`), ``},
		{property(`{"type":"number"}`), "2025-11-25", property(`{"type":"integer"}`), `protocol-drift: input a changed type from integer to number, compared with the schema on protocol 2025-11-25`},
		{property(`{}`), "2025-11-25", plain, `protocol-drift: input a was added, compared with the schema on protocol 2025-11-25`},
		{plain, "2025-11-25", plain + `,"name":"u"`, `protocol-drift: this tool is not listed on protocol 2025-11-25 | protocol-drift: this tool is listed only on protocol 2025-11-25`},
		{plain + `,"outputSchema":` + object, "2025-06-18", plain, `protocol-drift: output schema is missing on protocol 2025-06-18`},
		{plain + `,"title":"T","outputSchema":` + object, "2025-03-26", plain, ``},
		{plain, "2025-11-25", listed, `protocol-drift: output schema is given only on protocol 2025-11-25`},
		{listed, "2025-11-25", plain, ``},
		{listed, "2025-11-25", plain + `,"outputSchema":{"type":"object","properties":{"result":{"type":"array"}}}`, ``},
		{listed, "2025-11-25", plain + `,"outputSchema":{"type":"string"}`, `protocol-drift: output changed type from string to array, compared with the schema on protocol 2025-11-25`},
	} {
		s := snapshot(c.now)
		s.Previous = snapshot(c.then)
		s.Previous.Protocol = c.version
		expect(t, s, equivalence.Options{}, c.want)
	}
}

type query struct {
	Text  string         `json:"text"`
	Limit int32          `json:"limit,omitempty"`
	Due   *string        `json:"due,omitempty"`
	Extra any            `json:"extra,omitempty"`
	Meta  map[string]any `json:"meta,omitempty"`
	Rows  []struct {
		ID int `json:"id"`
	} `json:"rows,omitempty"`
}

func inferred(t *testing.T) json.RawMessage {
	s, err := jsonschema.For[query](nil)
	if err != nil {
		t.Fatal(err)
	}
	raw, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func TestTypeDrift(t *testing.T) {
	const handWritten = `"inputSchema":{"type":"object","required":["text"],"properties":{
		"text":{"type":"string","minLength":1,"description":"What to find."},"limit":{"type":"integer","default":5},
		"due":{"type":"string","enum":["today"]},"extra":{"type":"object","properties":{"a":{}},"required":["a"]},
		"meta":{"type":"object","properties":{"k":{"type":"string"}}},"rows":{"type":"array","items":{"$ref":"#/$defs/Row"}}},
		"$defs":{"Row":{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]}}}`
	input := &equivalence.Type{Name: "query", Schemas: []json.RawMessage{json.RawMessage(`{"type":"object","additionalProperties":false}`), inferred(t)}}
	opts := equivalence.Options{Expected: map[string]equivalence.Expected{"t": {Input: input}}}
	for _, c := range []struct{ old, new, want string }{
		{``, ``, ``},
		{`"due":{"type":"string",`, `"due":{"type":["string","null"],`, ``},
		{`"due":{"type":"string","enum":["today"]}`, `"due":{"oneOf":[{"type":"string","format":"date"},{"const":"today"}]}`, ``},
		{`"limit":{"type":"integer"`, `"limit":{"type":"number"`, `type-drift: input limit is number in the schema, but integer in query`},
		{`"limit":{"type":"integer",`, `"limit":{`, `type-drift: input limit is any in the schema, but integer in query`},
		{`"text":{"type":"string"`, `"text":{"type":["string","null"]`, `type-drift: input text is string or null in the schema, but string in query`},
		{`"id":{"type":"integer"}`, `"id":{"type":"string"}`, `type-drift: input rows[].id is string in the schema, but integer in query`},
		{`["text"]`, `["text","due"]`, `type-drift: input due is required in the schema, but optional in query`},
		{`["id"]`, `[]`, `type-drift: input rows[].id is optional in the schema, but required in query`},
		{`"limit":`, `"max":`, `type-drift: input limit is in query, but not in the schema | type-drift: input max is in the schema, but not in query`},
		{`{"$ref":"#/$defs/Row"}`, `{"type":"object","additionalProperties":true}`, `type-drift: input rows[] is a map in the schema, but has fields in query`},
		{`["text"]`, `true`, `schema-invalid: input schema is not valid 2020-12: required: got boolean, want array`},
	} {
		expect(t, snapshot(strings.Replace(handWritten, c.old, c.new, 1)), opts, c.want)
	}
	expect(t, snapshot(`"inputSchema":`+string(inferred(t))), opts, ``)
}

func TestOutputType(t *testing.T) {
	with, without := snapshot(`"inputSchema":`+object+`,"outputSchema":`+object), snapshot(`"inputSchema":`+object)
	output := func(goType *equivalence.Type) equivalence.Options {
		return equivalence.Options{Expected: map[string]equivalence.Expected{"t": {Output: goType}}}
	}
	some := &equivalence.Type{Name: "out", Schemas: []json.RawMessage{json.RawMessage(object)}}
	expect(t, with, output(some), ``)
	expect(t, with, output(nil), ``)
	expect(t, without, output(&equivalence.Type{}), ``)
	expect(t, with, output(&equivalence.Type{}), `type-drift: output schema is advertised, though the Go code has no type for it`)
	expect(t, without, output(some), `type-drift: output schema is missing, though the Go type is out`)
}

func TestToolSet(t *testing.T) {
	s, expected := snapshot(`"inputSchema":`+object), map[string]equivalence.Expected{"u": {}}
	const missing = `tool-missing: the server does not list this tool`
	expect(t, s, equivalence.Options{Expected: expected}, missing)
	expect(t, s, equivalence.Options{Expected: expected, Exact: true}, missing+` | tool-unexpected: this tool is not among the expected ones`)
	expect(t, s, equivalence.Options{Expected: map[string]equivalence.Expected{"t": {}}, Exact: true}, ``)
}

func TestRealServers(t *testing.T) {
	for _, name := range corpus.Files(t) {
		s, err := capture.ParseSaved(corpus.Read(t, name))
		if err != nil {
			t.Fatal(err)
		}
		want := 0
		if strings.Contains(name, "+zod4") {
			want = 13
		}
		if got := equivalence.New(equivalence.Options{}).On(s); len(got) != want {
			t.Errorf("%s: %d findings, want %d", name, len(got), want)
		}
	}
}
