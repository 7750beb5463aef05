package protocol

import (
	"bytes"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/messages"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

var resultType = &rule{
	Rule: contract.Rule{
		ID: "result-type", Check: checkName, Severity: contract.Error,
		Reason: "The result is of no kind that protocol 2026-07-28 knows. The TypeScript client fails the call.",
		Fix:    `Send "resultType": "complete", or "input_required" with inputRequests or a requestState.`,
	},
	server: func(p *pass) {
		if !transcript.Modern(p.Protocol) || p.Origin == contract.Goldens {
			return
		}
		for _, call := range slices.Concat(p.Calls, p.Fetched) {
			kind, place := call.Result.Get("resultType").Text(), call.Place(contract.InResult, "resultType")
			switch {
			case call.Complete() && kind != "" && kind != "complete":
				p.report(place, "unknown", "result resultType is %s", quoted(kind))
			case kind == "input_required" && len(call.Result.Get("inputRequests").Members()) == 0 && call.Result.Get("requestState").Kind() != jsonv.String:
				p.report(place, "empty", "the result requires input, and has neither inputRequests nor a requestState")
			}
		}
	},
}

var cacheHints = &rule{
	Rule: contract.Rule{
		ID: "cache-hints", Check: checkName, Severity: contract.Error,
		Reason: "From protocol 2026-07-28, what a client may cache says for how long and for whom. The TypeScript client fails a read that does not.",
		Fix:    `Send "ttlMs" and "cacheScope", with one scope on all pages of a list. 0 and "private" forbid caching.`,
	},
	server: func(p *pass) {
		if !transcript.Modern(p.Protocol) || p.Origin == contract.Goldens {
			return
		}
		for _, call := range slices.Concat(p.Calls, p.Fetched) {
			if call.Call.Method == contract.ReadResource && call.Complete() {
				p.hold(string(contract.ReadResource), call.Result, messages.Cached)
			}
		}
		scopes := map[string]string{}
		for _, e := range p.exchanges {
			if !e.isPage() || !e.modern() {
				continue
			}
			scope := e.result().Get("cacheScope").Text()
			if before := scopes[e.Method]; e.params().Get("cursor") != nil && before != "" && scope != "" && scope != before {
				p.warn(at(e.Method+".cacheScope"), "varies", "the pages of %s differ in cacheScope", e.Method)
			}
			scopes[e.Method] = scope
		}
	},
}

var questionUndeclared = &rule{
	Rule: contract.Rule{
		ID: "question-undeclared", Check: checkName, Severity: contract.Error,
		Reason: "The server asks a client for what that client did not declare it can give. The TypeScript client fails the call, or refuses the request.",
		Fix:    "Look at the client's capabilities first, and do without or refuse. To test the question itself, give the sample call its answers.",
	},
	exchange: func(p *pass, e *exchange) {
		if !e.modern() || e.Name == "" || !bytes.Contains(e.Result, []byte(`"input_required"`)) {
			return
		}
		declared := e.params().Get("_meta").Get("io.modelcontextprotocol/clientCapabilities")
		for _, request := range e.result().Get("inputRequests").Members() {
			place, method := contract.Place{Tool: e.Name, In: contract.InResult, Path: "inputRequests"}, request.Value.Get("method").Text()
			if capability := capabilityFor(method); capability == "" {
				p.report(place, "method", "the result asks for %s, which no client can give", request.Value.Get("method").Brief())
			} else if declared.Get(capability) == nil {
				p.report(place, capability, "the result asks for %s, but the client did not declare %s", method, capability)
			}
		}
	},
	server: func(p *pass) {
		var declared *jsonv.Value
		if i := slices.IndexFunc(p.exchanges, func(e *exchange) bool { return e.Method == "initialize" }); i >= 0 {
			declared = p.exchanges[i].params().Get("capabilities")
		}
		for _, m := range p.unasked {
			if m.method == "roots/list" && p.SDK() == contract.FastMCP {
				continue // Its proxy offers roots to a backend, whatever its own client has.
			}
			// A legacy server gets the refusal, and may do without.
			if capability := capabilityFor(m.method); capability != "" && !transcript.Modern(m.Protocol) && declared.Get(capability) == nil {
				p.warn(at(m.method), capability, "the server sends %s, but the client did not declare %s", m.method, capability)
			}
		}
	},
}

// capabilityFor returns the capability of a client that a request needs, or "".
func capabilityFor(method string) string {
	return map[string]string{"elicitation/create": "elicitation", "sampling/createMessage": "sampling", "roots/list": "roots"}[method]
}
