package upstream

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

var (
	hintFalse = &contract.Rule{
		ID: "hint-false", Check: contract.CheckUpstream, Severity: contract.Error,
		Reason: "Clients skip the user's approval on these hints, so a model can change or delete data unasked.",
		Fix:    "Correct the tool's annotations, or move the request to a tool that says what it does.",
	}
	hintDoubtful = &contract.Rule{
		ID: "hint-doubtful", Check: contract.CheckUpstream, Severity: contract.Warning,
		Reason: "A POST often writes, though searches use it too. Clients skip the user's approval for a read-only tool.",
		Fix:    "If the request changes anything, take readOnlyHint off the tool. If it only reads, accept this finding.",
	}
)

// checkHints holds each tool's hints to the requests of its sample calls.
func checkHints(p *check.Pass) (findings []contract.Finding) {
	for _, call := range p.Calls {
		if call.Tool == nil {
			continue
		}
		hints := call.Tool.Get("annotations")
		readOnly, harmless := hints.Get(contract.ReadOnlyHint.Key).IsTrue(), hints.Get(contract.DestructiveHint.Key).IsFalse()
		var found []contract.Finding
		for i, e := range call.Call.Exchanges {
			request := jsonv.Of(e.Request)
			method, sends := methodOf(e, request), "sends "+e.Endpoint()
			if method != e.Method {
				sends += " as a " + method
			}
			var rule *contract.Rule
			claim := "readOnlyHint is true"
			switch operation := graphQLOperation(request); {
			case !readOnly && harmless && method == http.MethodDelete:
				rule, claim = hintFalse, "destructiveHint is false"
			case !readOnly:
			case slices.Contains([]string{http.MethodPut, http.MethodPatch, http.MethodDelete}, method):
				rule = hintFalse
			case operation == mutation:
				rule, sends = hintFalse, "sends a GraphQL mutation in "+e.Endpoint()
			case method == http.MethodPost && operation == "" && !upstream.IsTokenRequest(e):
				rule = hintDoubtful
			}
			if rule != nil {
				f := rule.At(check.ExchangePlace(call.Call, e, i), claim+", but the tool "+sends)
				f.Detail, f.Fault = requestText(e), method
				found = append(found, f)
			}
		}
		findings = append(findings, check.Fold(found)...)
	}
	return findings
}

// methodOf returns the method that the API acts on, which a POST may name in a header.
func methodOf(e contract.Exchange, request *jsonv.Value) string {
	if override := request.Get("headers").Get("x-http-method-override").Text(); e.Method == http.MethodPost {
		return strings.ToUpper(cmp.Or(override, e.Method))
	}
	return strings.ToUpper(e.Method)
}
