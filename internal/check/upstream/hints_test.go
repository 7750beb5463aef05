package upstream

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
)

func TestHints(t *testing.T) {
	const readOnly, harmless = `{"readOnlyHint":true}`, `{"destructiveHint":false}`
	for _, c := range []struct{ hints, method, request, want string }{
		{readOnly, "GET", `{}`, ""},
		{readOnly, "PUT", `{}`, "hint-false"},
		{readOnly, "PATCH", `{}`, "hint-false"},
		{readOnly, "DELETE", `{}`, "hint-false"},
		{readOnly, "POST", `{"json":{"query":"mutation testing"}}`, "hint-doubtful"},
		{readOnly, "POST", `{"headers":{"x-http-method-override":"delete"}}`, "hint-false"},
		{readOnly, "POST", `{"headers":{"x-http-method-override":"GET"}}`, ""},
		{readOnly, "POST", `{"form":{"grant_type":"client_credentials"}}`, ""},
		{readOnly, "POST", `{"json":{"query":"{ mutation { id } }"}}`, ""},
		{readOnly, "POST", `{"json":{"query":"# mutation {\nquery Q($a: I = {b: \"} mutation {\"}) { c }"}}`, ""},
		{readOnly, "POST", `{"json":{"query":"fragment F on T { a } mutation($i: I!) { add(i: $i) { ...F } }"}}`, "hint-false"},
		{readOnly, "POST", `{"json":{"query":"query A { a } mutation B { b }","operationName":"A"}}`, ""},
		{readOnly, "POST", `{"json":{"query":"query A { a } mutation B { b }","operationName":"B"}}`, "hint-false"},
		{readOnly, "POST", `{"json":[{"query":"{a}"},{"query":"mutation{b}"}]}`, "hint-false"},
		{readOnly, "POST", `{"headers":{"content-type":"application/graphql"},"text":"mutation { b }"}`, "hint-false"},
		{harmless, "DELETE", `{}`, "hint-false"},
		{harmless, "PUT", `{}`, ""},
		{`{}`, "DELETE", `{}`, ""},
	} {
		var got []string
		for _, f := range New(Options{}).On(&contract.Snapshot{
			Tools: []contract.Tool{{Name: "t", Raw: []byte(`{"name":"t","annotations":` + c.hints + `}`)}},
			Calls: []contract.Call{{Method: contract.CallTool, Name: "t", Exchanges: []contract.Exchange{{Method: c.method, Path: "/x", Request: []byte(c.request)}}}},
		}) {
			if got = append(got, f.Rule.ID); !strings.Contains(f.Message, c.method+" /x") {
				t.Errorf("%q does not quote the request", f.Message)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s, %s %s: got %q, want %q", c.hints, c.method, c.request, got, c.want)
		}
	}
}
