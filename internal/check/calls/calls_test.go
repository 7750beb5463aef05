package calls

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

const findPots = `{"name":"find_pots",
	"inputSchema":{"type":"object","properties":{
		"searchText":{"type":"string"},
		"labels":{"type":"object","additionalProperties":{"properties":{"colour":{}}}},
		"extra":{"type":"object"},
		"filters":{"items":{"anyOf":[{"$ref":"#/$defs/byShelf"},{"properties":{"kiln":{}}}]}}},
		"$defs":{"byShelf":{"properties":{"shelf":{}}}}},
	"outputSchema":{"type":"object","required":["pots"],"properties":{
		"byKiln":{"additionalProperties":{"type":"array"}},
		"pots":{"type":"array","items":{"properties":{"fired":{"format":"date-time"}}}}}}}`

func server(calls ...contract.Call) *contract.Snapshot {
	return &contract.Snapshot{Calls: calls, Tools: []contract.Tool{
		{Name: "find_pots", Raw: json.RawMessage(findPots)},
		{Name: "broken", Raw: json.RawMessage(`{"outputSchema":{"$ref":"#/nowhere"}}`)},
		{Name: "plain", Raw: json.RawMessage(`{"inputSchema":{"type":"object"}}`)},
	}}
}

func answered(tool, result string) contract.Call {
	return contract.Call{Method: contract.CallTool, Name: tool, Answer: contract.Answer{Result: json.RawMessage(result)}}
}

func found(data string) contract.Call {
	return answered("find_pots", `{"content":[],"structuredContent":`+data+`}`)
}

func passing(arguments string) contract.Call {
	call := found(`{"pots":[]}`)
	call.Arguments = json.RawMessage(arguments)
	return call
}

func refused(tool, message string) contract.Call {
	rpc := fmt.Sprintf(`{"code":-32603,"message":%q}`, message)
	return contract.Call{Method: contract.CallTool, Name: tool, Answer: contract.Answer{Error: json.RawMessage(rpc)}}
}

func expectingError(call contract.Call) contract.Call {
	call.WantError = true
	return call
}

func saying(size int) contract.Call {
	return answered("plain", `{"content":[{"type":"text","text":"`+strings.Repeat("a", size)+`"},{"type":"image","data":"`+strings.Repeat("A", 999)+`"}]}`)
}

var perByte = Options{Counter: tokens.CounterFunc(func(text string) int { return len(text) }), ResultTokens: 500}

func lines(findings []contract.Finding) (all []string) {
	for _, f := range findings {
		all = append(all, f.Rule.ID+": "+f.Message)
	}
	return all
}

func TestRules(t *testing.T) {
	const toolError = `{"isError":true,"content":[{"type":"text","text":"No kiln.\nTry later."}]}`
	const interim = `{"resultType":"input_required"}`
	hung := contract.Call{Method: contract.CallTool, Name: "plain", Answer: contract.Answer{Failure: "no answer in 5s"}}
	prompt := contract.Call{Method: contract.GetPrompt, Name: "find_pots", Arguments: []byte(`{"a":1}`), Answer: contract.Answer{Result: []byte(`{}`)}}
	untripped := slices.DeleteFunc(New(Options{}).Rules, func(r *contract.Rule) bool {
		return slices.Contains([]*contract.Rule{
			maskUnused, maskInvalid, credentialLeaked, credentialInResult, resultUnstable, resultRandom,
			ExpectFailed, questionUnanswered, answerUnused, callUnfinished, readOnlyWrites, toolNotReadOnly, toolUncalled,
		}, r) // the scripts trip these
	})
	for _, c := range []struct {
		fault, nearMiss contract.Call
		want            string
	}{
		{expectingError(hung), expectingError(refused("plain", "no")), "call-unanswered: the call got no answer: no answer in 5s"},
		{found(`{}`), found(`{"pots":[]}`), "result-invalid: result structuredContent: missing property 'pots'"},
		{refused("plain", "no"), answered("find_pots", interim), "call-failed: the call failed with JSON-RPC error -32603: no"},
		{answered("find_pots", toolError), expectingError(answered("find_pots", toolError)), "call-failed: the tool reported an error: No kiln."},
		{expectingError(answered("plain", `{}`)), expectingError(answered("plain", interim)), "call-succeeded: the call succeeded, but an error was expected"},
		{refused("find-pot", "no"), expectingError(refused("find-pot", "no")), `call-unknown-tool: the server lists no such tool; did you mean "find_pots"?`},
		{found(`{"pots":null}`), found(`{"pots":[]}`), "result-invalid: result structuredContent.pots: got null, want array"},
		{
			found(`{"pots":[],"byKiln":{"a":null,"b":null}}`), found(`{"pots":[],"byKiln":{"a":[]}}`),
			"result-invalid: result structuredContent.byKiln.a: got null, want array (and 1 more there)",
		},
		{found(`null`), answered("plain", `{"structuredContent":null}`), "result-invalid: result structuredContent: got null, want object"},
		{
			found(`{"pots":[{},{"fired":"noon"},{"fired":""}]}`), found(`{"pots":[{"fired":"2026-01-02 12:00:00Z"}]}`),
			"result-invalid: result structuredContent.pots[1].fired: 'noon' is not valid date-time: clients check formats (and 1 more there)",
		},
		{
			answered("broken", `{"structuredContent":{}}`), prompt,
			`result-invalid: result structuredContent could not be checked: the schema does not compile: json-pointer in "#/nowhere" not found`,
		},
		{
			found(strings.Repeat("[", 600) + strings.Repeat("]", 600)), found(`{"pots":[[[]]]}`),
			"result-invalid: result could not be checked: JSON is nested deeper than the limit of 512 levels",
		},
		{answered("find_pots", `{"content":[]}`), answered("plain", `{"content":[]}`), "result-unstructured: the tool has an output schema, but the result has no structuredContent"},
		{passing(`{"search_text":""}`), passing(`{"searchText":"","extra":{"any":1}}`), `argument-undeclared: argument search_text is not in the input schema; did you mean "searchText"?`},
		{passing(`{"filters":[{"room":1},{"room":2}]}`), passing(`{"filters":[{"shelf":1},{"kiln":2}]}`), "argument-undeclared: argument filters[].room is not in the input schema (and 1 more there)"},
		{passing(`{"labels":{"a":{"color":1}}}`), passing(`{"labels":{"a":{"colour":1}}}`), `argument-undeclared: argument labels.a.color is not in the input schema; did you mean "colour"?`},
		{saying(501), saying(500), "result-large: the result costs 501 tokens, over the limit of 500"},
	} {
		if diff := cmp.Diff([]string{c.want}, lines(findingsOf(server(c.fault), perByte))); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		if got := lines(findingsOf(server(c.nearMiss), perByte)); got != nil {
			t.Errorf("the near miss of %q has findings: %q", c.want, got)
		}
		untripped = slices.DeleteFunc(untripped, func(r *contract.Rule) bool { return strings.HasPrefix(c.want, r.ID+":") })
	}
	for _, r := range untripped {
		t.Errorf("%s has no case", r.ID)
	}
}

func TestAPanicKeepsItsStack(t *testing.T) {
	call := contract.Call{Method: contract.CallTool, Name: "plain", Label: "hot", Answer: contract.Answer{Failure: "panic: boom\nmain.go:7"}}
	f := findingsOf(server(call), Options{})[0]
	if !f.Rule.Final || f.Detail != "main.go:7" || f.Subject() != "plain.hot" || f.In != contract.InResult {
		t.Errorf("finding: %+v", f)
	}
}

func TestMaskedResultsAreNotValidated(t *testing.T) {
	s := server(found(`{"pots":[{"fired":"<time-1>"}]}`))
	s.Origin = contract.Goldens
	if got := lines(findingsOf(s, Options{})); got != nil {
		t.Errorf("findings: %q", got)
	}
}

func TestShortResultsAreNotCounted(t *testing.T) {
	counter := tokens.CounterFunc(func(text string) int {
		t.Errorf("counted %d bytes", len(text))
		return 0
	})
	findingsOf(server(saying(10), saying(10_000)), Options{Counter: counter})
}

func TestUncalled(t *testing.T) {
	s := server(answered("plain", `{}`), contract.Call{Method: contract.GetPrompt, Name: "broken"})
	if diff := cmp.Diff([]string{"broken", "find_pots"}, Uncalled(s.Tools, s.Calls)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestACutMessageHidesItsSecret(t *testing.T) {
	const key = "k3y0123456789abcdefghijklmnopqrstuvwxyzA"
	secrets := secret.New(secret.Sources{Variables: map[string]string{"KEY": key}})
	for _, before := range []int{265, 3965} {
		f := secrets.Finding(findingsOf(server(refused("plain", strings.Repeat("-", before)+key)), Options{})[0])
		if text := f.Message + f.Detail; strings.Contains(text, key[:8]) || !strings.Contains(text, "${KEY}") {
			t.Errorf("after %d characters: %s", before, strings.ReplaceAll(text, "-", ""))
		}
	}
}

func TestEachMissingPropertyHasItsOwnPath(t *testing.T) {
	s := server(answered("pair", `{"structuredContent":{"b":1}}`))
	s.Tools = []contract.Tool{{Name: "pair", Raw: []byte(`{"outputSchema":{"required":["a","b","c"]}}`)}}
	var paths []string
	for _, f := range findingsOf(s, Options{}) {
		paths = append(paths, f.Path)
	}
	if diff := cmp.Diff([]string{"structuredContent.a", "structuredContent.c"}, paths); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func findingsOf(s *contract.Snapshot, opts Options) []contract.Finding { return New(opts).On(s) }
