package grade_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
)

// server reads a snapshot from the members of a JSON object. A "tool" is the
// members of one tool, and a "call" those of one sample call to it.
func server(t testing.TB, members string) *contract.Snapshot {
	v := parse(t, "{"+members+"}")
	raws := func(key string) (list []json.RawMessage) {
		for _, item := range v.Get(key).Items() {
			list = append(list, item.Raw())
		}
		return list
	}
	s := listing(v.Get("tools").Items()...)
	if tool := v.Get("tool"); tool != nil {
		s = listing(tool.With("name", jsonv.NewString("t")))
	}
	s.Origin, s.Name, s.Instructions, s.Capabilities = contract.Captured, v.Get("name").Text(), v.Get("instructions").Text(), v.Get("capabilities").Raw()
	s.Prompts, s.Resources, s.Templates = raws("prompts"), raws("resources"), raws("templates")
	if c := v.Get("call"); c != nil {
		s.Calls = []contract.Call{{
			Method: contract.CallTool, Name: "t", Arguments: c.Get("arguments").Raw(),
			Answer: contract.Answer{Result: c.Get("result").Raw(), Error: c.Get("error").Raw(), Failure: c.Get("failure").Text()},
		}}
	}
	return s
}

var serverEdits = []struct{ name, before, after, want string }{
	{"tool renamed", `"tools":[{"name":"find_notes","description":"Finds notes."}]`, `"tools":[{"name":"search","description":"Finds notes."},{"name":"add"}]`,
		`tool-removed: tool removed; renamed to "search"? | tool-added: tool added | tool-added: tool added`},
	{"tool respelt", `"tools":[{"name":"find_notes"}]`, `"tools":[{"name":"findNotes"}]`,
		`tool-removed: tool removed; renamed to "findNotes"? | tool-added: tool added`},
	{"tool replaced", `"tools":[{"name":"find_notes","description":"Finds notes."}]`, `"tools":[{"name":"send_mail","description":"Sends mail."}]`,
		`tool-removed: tool removed | tool-added: tool added`},
	{"tools reordered", `"tools":[{"name":"a"},{"name":"b"},{"name":"b","title":"B"}]`, `"tools":[{"name":"b","title":"B"},{"name":"b"},{"name":"a"}]`, ``},
	{"junk dropped", `"tools":[null,{"name":"a"},{"name":"a"}]`, `"tools":[{"name":"a"}]`,
		`metadata-changed: nameless or duplicate tool entry removed | metadata-changed: nameless or duplicate tool entry removed`},
	{"argument renamed", `"tool":{"inputSchema":{"type":"object","properties":{"user_id":{}}}}`, `"tool":{"inputSchema":{"type":"object","properties":{"userId":{}}}}`,
		`argument-removed: input user_id was removed; renamed to "userId"? | argument-added: input userId was added`},
	{"input schema dropped", `"tool":{"inputSchema":{"type":"object"}}`, `"tool":{}`, `schema-broken: input schema no longer has a root of type "object"`},
	{"input schema mended", `"tool":{"inputSchema":{}}`, `"tool":{"inputSchema":{"type":"object","required":["a"],"properties":{"a":{}}}}`,
		`argument-required: input a was added, and is required | schema-mended: input schema is no longer broken`},
	{"old fault, new break", `"tool":{"inputSchema":{"type":"object","properties":{"a":{"$ref":"#/gone"},"b":{"enum":[1,2]}}}}`,
		`"tool":{"inputSchema":{"type":"object","properties":{"a":{"$ref":"#/gone"},"b":{"enum":[1]}}}}`, `input-value-removed: input b no longer allows 2`},
	{"output schema added", `"tool":{"outputSchema":null}`, `"tool":{"outputSchema":{"type":"object"}}`, `output-schema-added: output schema added`},
	{"output schema removed", `"tool":{"outputSchema":{"type":"object"}}`, `"tool":{}`, `output-schema-removed: output schema removed`},
	{"output root retyped", `"tool":{"outputSchema":{"type":"object"}}`, `"tool":{"outputSchema":{"type":"array"}}`, `output-type-changed: output changed type from object to array`},

	{"annotations dropped", `"tool":{"annotations":{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true}}`, `"tool":{}`,
		`hint-riskier: readOnlyHint changed from true to false (the default), and the tool is destructive`},
	{"made read-only", `"tool":{}`, `"tool":{"annotations":{"readOnlyHint":true,"destructiveHint":false}}`, `hint-safer: readOnlyHint changed from false (the default) to true`},
	{"made destructive", `"tool":{"annotations":{"destructiveHint":false}}`, `"tool":{"annotations":{"destructiveHint":true}}`, `hint-riskier: destructiveHint changed from false to true`},
	{"no longer idempotent", `"tool":{"annotations":{"idempotentHint":true}}`, `"tool":{}`, `hint-riskier: idempotentHint changed from true to false (the default)`},
	{"world opened", `"tool":{"annotations":{"readOnlyHint":true,"openWorldHint":false}}`, `"tool":{"annotations":{"readOnlyHint":true}}`, `hint-riskier: openWorldHint changed from false to true (the default)`},
	{"hints without meaning", `"tool":{"annotations":{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true}}`, `"tool":{"annotations":{"readOnlyHint":true}}`, ``},
	{"defaults spelt out", `"tool":{}`, `"tool":{"description":"","_meta":{},"execution":{"taskSupport":"forbidden"},"annotations":{"destructiveHint":true}}`, ``},
	{"title moved", `"tool":{"annotations":{"title":"T"}}`, `"tool":{"title":"T"}`, ``},
	{"both titles changed", `"tool":{"title":"A","annotations":{"title":"A"}}`, `"tool":{"title":"B","annotations":{"title":"B"}}`, `title-changed: title changed (A → B)`},
	{"older title changed", `"tool":{"title":"A","annotations":{"title":"A"}}`, `"tool":{"title":"A","annotations":{"title":"B"}}`, `title-changed: title changed (A → B)`},
	{"description changed", `"tool":{"description":"A"}`, `"tool":{"description":"B"}`, `description-changed: description changed (A → B)`},
	{"unknown fields", `"tool":{"_meta":{"ui":{"v":1}}}`, `"tool":{"_meta":{"ui":{"v":2}},"annotations":{"cost":3}}`,
		`metadata-changed: _meta.ui.v changed from 1 to 2 | metadata-changed: annotation cost added: 3`},

	{"instructions changed", `"instructions":"A"`, `"instructions":"B"`, `instructions-changed: instructions changed (A → B)`},
	{"server renamed", `"name":"a"`, `"name":"b"`, `metadata-changed: server name changed from "a" to "b"`},
	{"capabilities swapped", `"capabilities":{"logging":{},"resources":{"subscribe":true}}`, `"capabilities":{"prompts":{},"resources":{"subscribe":false}}`,
		`capability-removed: capability logging removed | capability-removed: capability resources.subscribe removed | capability-added: capability prompts added`},
	{"lists no longer announced", `"capabilities":{"tools":{"listChanged":true}}`, `"capabilities":{"tools":{}}`, `metadata-changed: capability tools.listChanged removed`},
	{"capability spelt as false", `"capabilities":{"tools":{}}`, `"capabilities":{"tools":{"listChanged":false}}`, ``},
	{"empty group of capabilities", `"capabilities":{"experimental":{}}`, `"capabilities":{}`, ``},
	{"experiment dropped", `"capabilities":{"experimental":{"x":{}}}`, `"capabilities":{}`, `capability-removed: capability experimental.x removed`},
	{"resource touched", `"resources":[{"uri":"a","annotations":{"lastModified":"1"}}]`, `"resources":[{"uri":"a","annotations":{"lastModified":"2"}}]`, ``},
	{"prompt renamed", `"prompts":[{"name":"sum_up"}]`, `"prompts":[{"name":"sum-up"}]`,
		`prompt-removed: prompt "sum_up" removed; renamed to "sum-up"? | prompt-added: prompt "sum-up" added`},
	{"prompt arguments", `"prompts":[{"name":"p","arguments":[{"name":"a"},{"name":"b"},{"name":"c","required":true},{"name":"d","required":false}]}]`,
		`"prompts":[{"name":"p","arguments":[{"name":"d"},{"name":"b","required":true},{"name":"c"},{"name":"e","required":true},{"name":"f"}]}]`,
		`argument-removed: prompt "p" argument "a" removed | argument-required: prompt "p" argument "b" is now required | ` +
			`argument-required: prompt "p" argument "e" added, and required | argument-optional: prompt "p" argument "c" is no longer required | ` +
			`argument-added: prompt "p" argument "f" added`},
	{"resource moved", `"resources":[{"uri":"x:/v1/readme","name":"Readme"}]`, `"resources":[{"uri":"x:/v2/readme","name":"Readme"}]`,
		`resource-removed: resource "x:/v1/readme" removed; renamed to "x:/v2/readme"? | resource-added: resource "x:/v2/readme" added`},
	{"resource edited", `"resources":[{"uri":"x:/a","mimeType":"a/b"}]`, `"resources":[{"uri":"x:/a","mimeType":"a/c","description":"D"}]`,
		`description-changed: resource "x:/a" description added ( → D) | metadata-changed: resource "x:/a" mimeType changed from "a/b" to "a/c"`},
	{"template replaced", `"templates":[{"uriTemplate":"x:/{a}"}]`, `"templates":[{"uriTemplate":"note://{id}"}]`,
		`template-removed: template "x:/{a}" removed | template-added: template "note://{id}" added`},

	{"call gives isError", `"call":{"result":{}}`, `"call":{"result":{"isError":true,"content":[{"text":"no"}]}}`, `call-fails: sample call now fails: "no"`},
	{"call refused", `"call":{"result":{}}`, `"call":{"error":{"message":"no"}}`, `call-fails: sample call now fails: "no"`},
	{"call panics", `"call":{"result":{}}`, `"call":{"failure":"panic\nstack"}`, `call-fails: sample call now fails: "panic"`},
	{"call mended", `"call":{"error":{}}`, `"call":{"result":{}}`, `result-changed: sample call no longer fails`},
	{"call with other arguments", `"call":{"arguments":{"a":1},"result":{}}`, `"call":{"arguments":{"a":2},"error":{}}`, `result-changed: sample call has other arguments, and another answer`},
	{"result data changed", `"call":{"result":{"content":[1],"structuredContent":{"n":[1]}}}`, `"call":{"arguments":{},"result":{"content":[2],"structuredContent":{"n":[2]}}}`,
		`result-changed: sample result structuredContent.n[0] changed from 1 to 2`},
	{"result text changed", `"call":{"result":{"content":[{"text":"A"}]}}`, `"call":{"result":{"content":[{"text":"B"}]}}`, `result-changed: sample result content[0].text changed (A → B)`},
	{"result respelt", `"call":{"result":{"a":1,"b":2}}`, `"call":{"result":{"b":2.0,"a":1}}`, ``},
	{"call dropped", `"call":{"result":{}}`, ``, ``},
	{"call to a removed tool", `"tool":{},"call":{"result":{}}`, `"call":{"error":{}}`, `tool-removed: tool removed`},
}

func TestServerEdits(t *testing.T) {
	for _, edit := range serverEdits {
		var got []string
		for _, c := range grade.Diff(server(t, edit.before), server(t, edit.after)) {
			if c.OldText != c.NewText {
				c.Message += " (" + c.OldText + " → " + c.NewText + ")"
			}
			got = append(got, c.Rule+": "+c.Message)
		}
		if got := strings.Join(got, " | "); got != edit.want {
			t.Errorf("%s:\n got %s\nwant %s", edit.name, got, edit.want)
		}
	}
}

func TestToolListSpeaksOnlyOfTools(t *testing.T) {
	whole := server(t, `"tool":{},"instructions":"A","prompts":[{"name":"p"}],"capabilities":{"tools":{}}`)
	if got := summary(grade.Diff(whole, listing())); got != "tool-removed" {
		t.Errorf("got %s", got)
	}
}

func TestEveryRuleIsTestedAndDocumented(t *testing.T) {
	tested := read(t, "testdata/schemas.txt")
	for _, edit := range serverEdits {
		tested += edit.want
	}
	docs := read(t, "../../../docs/breaking.md")
	for _, rule := range grade.Rules() {
		if !strings.Contains(tested, rule.ID) {
			t.Errorf("no test gives %s", rule.ID)
		}
		if row := fmt.Sprintf("| `%s` | %s | %s |", rule.ID, rule.Grade, rule.Meaning); !strings.Contains(docs, row) {
			t.Errorf("docs/breaking.md lacks the row\n%s", row)
		}
	}
}

// FuzzDiff feeds any JSON to each part of a snapshot.
func FuzzDiff(f *testing.F) {
	junk := []string{`null`, `1`, `"a"`, `[]`, `[null]`, `{}`, `true`, `{"type":7,"properties":[],"required":"a"}`}
	for i, a := range junk {
		for _, b := range junk[i:] {
			f.Add(a, b)
		}
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		build := func(junk string) *contract.Snapshot {
			if v := jsonv.Of([]byte(`[[[[` + junk + `]]]]`)); v == nil || jsonv.Of([]byte(junk)) == nil {
				t.Skip()
			}
			return server(t, strings.ReplaceAll(`"tools":[?,{"name":"t","inputSchema":?,"outputSchema":?,"annotations":?,"execution":?}],
				"capabilities":?,"prompts":[?,{"name":"p","arguments":?}],"resources":[?],"call":{"result":?}`, "?", junk))
		}
		before, after := build(a), build(b)
		for _, c := range append(grade.Diff(before, after), grade.Diff(after, before)...) {
			if a == b || c.Message == "" {
				t.Errorf("got %+v", c)
			}
		}
	})
}
