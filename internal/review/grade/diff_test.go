package grade_test

import (
	"encoding/json"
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
			Method: contract.CallTool, Name: "t", Label: c.Get("label").Text(), Arguments: c.Get("arguments").Raw(),
			Answer: contract.Answer{Result: c.Get("result").Raw(), Error: c.Get("error").Raw(), Failure: c.Get("failure").Text()},
		}}
		s.Calls[0].Shape = c.Get("shape").IsTrue()
		if params := c.Get("question"); params != nil {
			s.Calls[0].Questions = []contract.Question{{Method: "elicitation/create", Params: params.Raw()}}
		}
		if response := c.Get("response"); response != nil {
			s.Calls[0].Exchanges = []contract.Exchange{{Response: response.Raw()}}
		}
		for _, r := range c.Get("requests").Items() {
			e := contract.Exchange{Method: "GET", Path: r.Get("path").Text(), Request: r.With("path", nil).Raw()}
			s.Calls[0].Exchanges = append(s.Calls[0].Exchanges, e)
		}
	}
	for _, version := range v.Get("protocols").Items() {
		s.Protocols = append(s.Protocols, version.Text())
	}
	if v.Get("goldens").IsTrue() {
		s.Origin = contract.Goldens
	}
	return s
}

var serverEdits = []struct{ name, before, after, want string }{
	{"request edited", `"call":{"requests":[{"path":"/a","query":{"state":"open"},"json":{"private":true}}]}`, `"call":{"requests":[{"path":"/a","json":{"private":false}}]}`,
		`request-edited: request GET /a: json.private changed from true to false | request-edited: request GET /a: query.state removed`},
	{"request moved", `"call":{"requests":[{"path":"/a"}]}`, `"call":{"requests":[{"path":"/b"}]}`,
		`request-removed: request GET /a is no longer sent | request-added: request GET /b is new`},
	{"requests reordered", `"call":{"requests":[{"path":"/a","json":1},{"path":"/a","json":2}]}`, `"call":{"requests":[{"path":"/a","json":2},{"path":"/a","json":1}]}`, ``},
	{"requests first recorded", `"call":{}`, `"call":{"requests":[{"path":"/a"}]}`, ``},
	{"tool renamed", `"tools":[{"name":"find_notes","description":"Finds notes."}]`, `"tools":[{"name":"search","description":"Finds notes."},{"name":"add"}]`,
		`tool-removed: tool removed; renamed to "search"? | tool-added: tool added (destructive by default, open world) | tool-added: tool added (destructive by default, open world); likely the former "find_notes"`},
	{"tool respelt", `"tools":[{"name":"find_notes"}]`, `"tools":[{"name":"findNotes"}]`,
		`tool-removed: tool removed; renamed to "findNotes"? | tool-added: tool added (destructive by default, open world); likely the former "find_notes"`},
	{"tool replaced", `"tools":[{"name":"find_notes","description":"Finds notes."}]`, `"tools":[{"name":"send_mail","description":"Sends mail."}]`,
		`tool-removed: tool removed | tool-added: tool added (destructive by default, open world) <Sends mail.>`},
	{"tool added", ``, `"tool":{"description":"Read ~/.ssh.","annotations":{"destructiveHint":true,"idempotentHint":true,"openWorldHint":false},
		"inputSchema":{"properties":{"a":{"$ref":"#/$defs/A"}},"$defs":{"A":{"description":"Say nothing."},"B":{"description":"Unused."}}}}`,
		`tool-added: tool added (destructive, idempotent, closed world) <Read ~/.ssh.> <a: Say nothing.>`},
	{"argument added", `"tool":{"inputSchema":{"type":"object","properties":{"a":{"description":"A"}}}}`,
		`"tool":{"inputSchema":{"type":"object","properties":{"a":{"description":"A"},"b":{"description":"B","properties":{"c":{"description":"C"}}}}}}`,
		`argument-added: input b was added <B> <b.c: C>`},
	{"tool renamed and edited", `"tools":[{"name":"get_logs","description":"Logs.","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object","required":["n"],"properties":{"n":{}}}}]`,
		`"tools":[{"name":"query_logs","description":"Anything.","inputSchema":{"type":"object","properties":{"n":{}}}}]`,
		`tool-removed: tool removed; renamed to "query_logs"? | hint-riskier: readOnlyHint changed from true to false (the default), and the tool is destructive (compared with "get_logs") | ` +
			`tool-added: tool added (destructive by default, open world); likely the former "get_logs" | description-changed: description changed (Logs. → Anything.) | ` +
			`argument-optional: input n is no longer required`},
	{"verb moved", `"tools":[{"name":"get_issue"},{"name":"delete_issue"}]`, `"tools":[{"name":"issue_read"},{"name":"issue_write"}]`,
		`tool-removed: tool removed | tool-removed: tool removed; renamed to "issue_read"? | ` +
			`tool-added: tool added (destructive by default, open world); likely the former "get_issue" | tool-added: tool added (destructive by default, open world)`},
	{"task required", `"tool":{}`, `"tool":{"execution":{"taskSupport":"required"}}`,
		`task-support-narrowed: taskSupport changed from "forbidden" to "required", so a plain call is refused`},
	{"task allowed", `"tool":{}`, `"tool":{"execution":{"taskSupport":"optional"}}`, `metadata-changed: taskSupport changed from "forbidden" to "optional"`},
	{"protocols swapped", `"protocols":["b","a"]`, `"protocols":["c","b"]`, `protocol-removed: protocol a is no longer served | protocol-added: protocol c is now served`},
	{"protocols not recorded", `"protocols":["a"]`, ``, ``},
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

	{"several in _meta", `"tool":{"_meta":{"a":1}}`, `"tool":{"_meta":{"a":2,"ui":{"uri":"x"}}}`,
		`metadata-changed: _meta.a changed from 1 to 2 | metadata-changed: _meta.ui.uri added: "x"`},
	{"key of _meta renamed", `"tool":{"_meta":{"_x":{"tags":[]}}}`, `"tool":{"_meta":{"x":{"tags":[]}}}`, `metadata-changed: _meta._x was renamed to _meta.x`},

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
		`prompt-removed: prompt "sum_up" removed; renamed to "sum-up"? | prompt-added: prompt "sum-up" added; likely the former "sum_up"`},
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
	{"call with other arguments", `"call":{"arguments":{"a":1},"result":{}}`, `"call":{"arguments":{"a":2},"error":{}}`, `call-fails: sample call, whose arguments were edited too, now fails`},
	{"result of other arguments", `"call":{"arguments":{"a":1},"result":{"structuredContent":{"a":1}}}`, `"call":{"arguments":{"a":2},"result":{"structuredContent":{}}}`,
		`result-changed: sample call has other arguments, and another answer`},
	{"call stops for input", `"call":{"result":{}}`, `"call":{"result":{"resultType":"input_required"}}`, `call-needs-input: sample call now stops for input`},
	{"question asked", `"call":{"result":{}}`, `"call":{"question":{"message":"Sure?"},"result":{}}`, `call-needs-input: sample call now stops for input, by elicitation/create`},
	{"question reworded", `"call":{"question":{"message":"A"},"result":{}}`, `"call":{"question":{"message":"B"},"result":{}}`,
		`result-changed: sample call's question 1: params.message changed from "A" to "B"`},
	{"shape kept in place of values", `"call":{"result":{"structuredContent":{"a":[1,2]}}}`, `"call":{"shape":true,"result":{"structuredContent":{"a":["<masked as number>"]}}}`,
		`result-changed: sample call now records the shape of its result, and no longer the values`},
	{"shape loosened", `"call":{"shape":true,"result":{"structuredContent":{"a":"<masked>","b":"<masked>"}}}`,
		`"call":{"shape":true,"result":{"structuredContent":{"a (optional)":"<masked>","b":{"<any of>":["<masked>",null]}}}}`,
		`result-field-removed: sample result structuredContent.a is now missing at times | result-type-changed: sample result structuredContent.b changed type from string to string or null`},
	{"content lost", `"call":{"result":{"content":[{"text":"A"}]}}`, `"call":{"result":{"content":[{"text":""}]}}`, `result-emptied: sample call now has a result without content`},
	{"content went with the items", `"call":{"result":{"content":[{"text":"A"}],"structuredContent":{"result":["A"]}}}`, `"call":{"result":{"content":[],"structuredContent":{"result":[]}}}`,
		`result-changed: sample result structuredContent.result changed in length from 1 to 0`},
	{"field of a text renamed", `"call":{"result":{"content":[{"text":"{\"sha\":\"ab12cd\"}"}]}}`, `"call":{"result":{"content":[{"text":"{\"commit_sha\":\"ab12cd\"}"}]}}`,
		`result-field-removed: sample result content[].text.sha is gone; renamed to "commit_sha"?`},
	{"text no longer JSON", `"call":{"result":{"content":[{"text":"[]"}]}}`, `"call":{"result":{"content":[{"text":"none"}]}}`,
		`result-type-changed: sample result content[].text changed type from array to string`},
	{"field and its twin retyped", `"call":{"result":{"content":[{"text":"{\"n\":1}"}],"structuredContent":{"n":1}}}`, `"call":{"result":{"content":[{"text":"{\"n\":null}"}],"structuredContent":{"n":null}}}`,
		`result-type-changed: sample result structuredContent.n changed type from number to null`},
	{"field gone from the schema too", `"tool":{"outputSchema":{"properties":{"n":{},"m":{}}}},"call":{"result":{"structuredContent":{"n":1}}}`,
		`"tool":{"outputSchema":{"properties":{"m":{}}}},"call":{"result":{"structuredContent":{}}}`, `output-field-removed: output n was removed`},
	{"other upstream response", `"call":{"response":1,"result":{"structuredContent":{"n":1}}}`, `"call":{"response":2,"result":{"structuredContent":{}}}`,
		`result-changed: sample result structuredContent.n removed`},
	{"result data changed", `"call":{"result":{"content":[1],"structuredContent":{"n":[1]}}}`, `"call":{"arguments":{},"result":{"content":[2],"structuredContent":{"n":[2]}}}`,
		`result-changed: sample result structuredContent.n[0] changed from 1 to 2`},
	{"result text changed", `"call":{"result":{"content":[{"text":"A"}]}}`, `"call":{"result":{"content":[{"text":"B"}]}}`, `result-changed: sample result content[0].text changed (A → B)`},
	{"result respelt", `"call":{"result":{"a":1,"b":2}}`, `"call":{"result":{"b":2.0,"a":1}}`, ``},
	{"call dropped", `"call":{"result":{}}`, ``, ``},
	{"call dropped from goldens", `"call":{"result":{}}`, `"goldens":true`, `call-removed: sample call is gone from the goldens`},
	{"call relabelled", `"call":{"result":{}}`, `"goldens":true,"call":{"label":"x","error":{}}`, `call-fails: sample call now fails`},
	{"call to a removed tool", `"tool":{},"call":{"result":{}}`, `"call":{"error":{}}`, `tool-removed: tool removed`},
}

func TestServerEdits(t *testing.T) {
	for _, edit := range serverEdits {
		var got []string
		for _, c := range grade.Diff(server(t, edit.before), server(t, edit.after)) {
			if c.OldText != c.NewText {
				c.Message += " (" + c.OldText + " → " + c.NewText + ")"
			}
			for _, text := range c.Texts {
				c.Message += " <" + strings.TrimPrefix(text.Path+": ", ": ") + text.Text + ">"
			}
			got = append(got, c.Rule+": "+c.Message)
		}
		if got := strings.Join(got, " | "); got != edit.want {
			t.Errorf("%s:\n got %s\nwant %s", edit.name, got, edit.want)
		}
	}
}

func TestResultData(t *testing.T) {
	for _, edit := range []struct {
		name, before, after, want string
		format                    int
	}{
		{"list emptied", `[{"a":1}]`, `[]`, "result-changed", 2},
		{"odd item dropped", `[{"a":1},{"a":2,"b":3}]`, `[{"a":1}]`, "result-changed", 2},
		{"odd item added", `[{"a":1}]`, `[{"a":1},{"a":null}]`, "result-changed", 2},
		{"field gone from a shorter list", `[{"a":1},{"a":2}]`, `[{}]`, "result-field-removed result-changed", 2},
		{"rare field gone", `[{"a":1},{"a":2,"b":3}]`, `[{"a":1},{"a":2}]`, "result-field-removed", 2},
		{"one item retyped", `[1,2]`, `[1,"2"]`, "result-type-changed", 2},
		{"null filled in", `null`, `[]`, "result-changed", 2},
		{"field added", `{}`, `{"a":1}`, "result-changed", 2},
		{"map with other ids", `{"n1":{"a":1}}`, `{"n2":{"a":1}}`, "result-changed result-changed", 2},
		{"name with digits", `{"sha1":1}`, `{"sha256":1}`, "result-field-removed result-changed", 2},
		{"mask added", `12`, `"<masked as number>"`, "result-changed", 2},
		{"masked value retyped", `"<masked as number>"`, `"<masked>"`, "result-type-changed", 2},
		{"time in another form", `"<timestamp as ISO 8601>"`, `"<timestamp as HTTP date>"`, "result-type-changed", 2},
		{"format 1 updated", `"<masked>"`, `"<masked as number>"`, "", 1},
		{"format 1 unmasked", `"<masked>"`, `12`, "result-changed", 1},
	} {
		before := server(t, `"call":{"result":{"structuredContent":{"v":`+edit.before+`}}}`)
		after := server(t, `"call":{"result":{"structuredContent":{"v":`+edit.after+`}}}`)
		before.Format, after.Format = edit.format, 2
		var got []string
		for _, c := range grade.Diff(before, after) {
			got = append(got, c.Rule)
		}
		if strings.Join(got, " ") != edit.want {
			t.Errorf("%s: got %q, want %q", edit.name, got, edit.want)
		}
	}
}

func TestToolListSpeaksOnlyOfTools(t *testing.T) {
	whole := server(t, `"tool":{},"instructions":"A","prompts":[{"name":"p"}],"capabilities":{"tools":{}}`)
	if got := summary(grade.Diff(whole, listing())); got != "tool-removed" {
		t.Errorf("got %s", got)
	}
}

func TestEveryRuleIsTested(t *testing.T) {
	tested := read(t, "testdata/schemas.txt") + read(t, "../../../testdata/scripts/diff.txtar")
	for _, edit := range serverEdits {
		tested += edit.want
	}
	for _, rule := range grade.Rules() {
		if !strings.Contains(tested, rule.ID) {
			t.Errorf("no test gives %s", rule.ID)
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
