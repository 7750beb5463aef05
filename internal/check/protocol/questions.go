package protocol

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

var serverStops = &rule{
	Rule: contract.Rule{
		ID: "server-stops", Check: checkName, Severity: contract.Error,
		Reason: "A message that clients are free to send makes the server exit or hang, and the client loses it.",
		Fix:    "Answer a request that cannot be served with a JSON-RPC error, and carry on. New clients send server/discover before initialize: -32601 is the answer of an older server.",
	},
	exchange: func(p *pass, e *exchange) {
		if !e.Fatal {
			return
		}
		f := p.report(at(e.Method), e.fault(), "the server stops serving after %s", e.describe())
		if e.answer == nil || e.Purpose != transcript.Handshake {
			f.Detail = e.Failure
		}
	},
}

// fault tells apart the questions that may share a method.
func (e *exchange) fault() string {
	switch e.Purpose {
	case transcript.StringID:
		return "string-id"
	case transcript.ZeroID:
		return "zero-id"
	case transcript.Overlap:
		return "overlap"
	case transcript.NoArguments:
		return "no-arguments"
	case transcript.NoParams:
		return "no-params"
	}
	return "request"
}

var requestUnanswered = &rule{
	Rule: contract.Rule{
		ID: "request-unanswered", Check: checkName, Severity: contract.Error,
		Reason: "The server leaves a request without its answer, so the client waits until its timeout. The TypeScript clients start their ids at 0, and send requests side by side.",
		Fix:    `Answer every message that has an "id", be it 0 or a string, with that same id. For an unknown method, the answer is error -32601.`,
	},
	exchange: func(p *pass, e *exchange) {
		place := at(e.Method)
		if e.aboutID() { // Each era is asked with another method, and one piece of code reads the id.
			place = at("id")
		}
		switch {
		case !e.aboutID():
		case e.Garbled:
			p.report(place, e.fault(), "%s gets no answer with that id", e.describe()).Detail = e.Failure
		case e.code() == codeBadRequest || e.code() == codeParse || e.answer == nil && !e.passing():
			p.report(place, e.fault(), "%s gets %s", e.describe(), e.outcome())
		}
		if !e.Ignored || e.Fatal || e.leavesOut() {
			return
		}
		switch i := slices.IndexFunc(p.unasked, func(m message) bool { return m.replaces(e) }); {
		case i >= 0 && e.Purpose != transcript.Handshake:
			p.report(place, e.fault(), "the answer to %s lacks the request's id", e.describe()).Detail = "It is " + p.unasked[i].Brief()
		case i >= 0 && slices.ContainsFunc(p.exchanges, func(q *exchange) bool { return q.Ignored && q.Purpose == transcript.UnknownMethod }):
			// The same fault is reported for that question.
		case e.aboutID() || e.Purpose == transcript.Overlap || e.Purpose == transcript.Ping || e.Purpose == transcript.Declared:
			p.report(place, e.fault(), "the server does not answer %s", e.describe())
		default: // Clients ask for what a server does not know only to find that out.
			p.warn(at(""), "unknown", "the server does not answer %s", e.describe())
		}
	},
}

func (e *exchange) aboutID() bool {
	return e.Purpose == transcript.StringID || e.Purpose == transcript.ZeroID
}

// leavesOut reports whether the request lacks an optional member, on purpose.
func (e *exchange) leavesOut() bool {
	return e.Purpose == transcript.NoArguments || e.Purpose == transcript.NoParams
}

var pingRefused = &rule{
	Rule: contract.Rule{
		ID: "ping-refused", Check: checkName, Severity: contract.Error,
		Reason: "Before protocol 2026-07-28, every server answers ping. Clients that keep a connection alive with it drop a server that refuses.",
		Fix:    `Answer ping with "result": {}.`,
	},
	exchange: func(p *pass, e *exchange) {
		if e.Purpose == transcript.Ping && (e.refusal != nil || e.answer == nil && !e.Ignored && !e.Fatal && !e.passing()) {
			p.report(at(e.Method), "", "ping gets %s", e.outcome())
		}
	},
}

var unknownAccepted = &rule{
	Rule: contract.Rule{
		ID: "unknown-name", Check: checkName, Severity: contract.Warning,
		Reason: "A request for what does not exist gets an answer that says something else. A model takes a success at its word, and -32601 tells a client that the whole method is missing.",
		Fix:    "Refuse an unknown tool, prompt or resource with error -32602, and an unknown method with -32601.",
	},
	exchange: func(p *pass, e *exchange) {
		named := e.Purpose == transcript.UnknownTool || e.Purpose == transcript.UnknownPrompt || e.Purpose == transcript.UnknownResource
		switch {
		case named && e.code() == codeNoMethod:
			p.report(at(e.Method), "code", "%s gets %s", e.Purpose, e.outcome())
		case (named || e.Purpose == transcript.UnknownMethod) && e.succeeded():
			p.report(at(e.Method), "success", "%s gets %s", e.Purpose, e.outcome())
		}
	},
}

func (e *exchange) succeeded() bool {
	result := e.result()
	return result != nil && !result.Get("isError").IsTrue()
}

var argumentsRequired = &rule{
	Rule: contract.Rule{
		ID: "arguments-required", Check: checkName, Severity: contract.Error,
		Reason: `"arguments" is optional in a call, and so is "params" in a listing. The Python and TypeScript clients leave them out when they are empty, and the request then fails.`,
		Fix:    "Take missing arguments or params as {}.",
		BySDK:  contract.SDKFixes{TypeScript1: "Version 1.32 of the SDK does so."},
	},
	exchange: func(p *pass, e *exchange) {
		worksWith := func(next *exchange) bool {
			return next.Purpose == transcript.Fence && next.Method == e.Method && next.Sent > e.Sent && next.succeeded()
		}
		if !e.leavesOut() || e.succeeded() || e.Fatal || !e.Ignored && e.HTTP != nil && e.passing() || !slices.ContainsFunc(p.exchanges, worksWith) {
			return
		}
		if e.Purpose == transcript.NoParams {
			p.report(at(e.Method), e.fault(), `%s works with "params": {}, and fails without`, e.Method).Detail = "It gets " + e.outcome()
			return
		}
		f := p.report(contract.Place{Tool: e.Name, In: contract.InArguments}, "", `the call works with "arguments": {}, and fails without`)
		f.Detail = "It gets " + e.outcome()
		if e.result() != nil {
			f.Detail = "It gets " + quoted(e.result().Get("content").Child("0").Get("text").Text())
		}
	},
}

var stdinIgnored = &rule{
	Rule: contract.Rule{
		ID: "stdin-ignored", Check: checkName, Severity: contract.Warning,
		Reason: "Closing stdin is how a client ends a server. One that stays makes each client wait and kill it, and is left running by a client that dies.",
		Fix:    "Exit when stdin ends.",
		BySDK:  contract.SDKFixes{TypeScript: `A timer or an open socket keeps Node running: close them in process.stdin.on("end", …).`},
	},
	server: func(p *pass) {
		busy := func(e *exchange) bool {
			return e.Fatal || e.Failure != "" && (e.Name != "" || e.Method == "completion/complete" || e.Method == "resources/subscribe")
		}
		if p.Transcript.Lingered && !slices.ContainsFunc(p.exchanges, busy) {
			p.report(at(""), "", "the server is still running 2 seconds after its stdin was closed")
		}
	},
}

var versionRefused = &rule{
	Rule: contract.Rule{
		ID: "version-negotiation", Check: checkName, Severity: contract.Error,
		Reason: "The server does not settle on a protocol version as the spec says. The TypeScript, Python and Go clients take an error for the end, and cannot connect.",
		Fix:    "Answer initialize with the version asked for, or else with the newest that you speak. From 2026-07-28, list only versions that you serve, and refuse others with error -32022 and that list in data.supported.",
	},
	exchange: checkVersion,
}

func checkVersion(p *pass, e *exchange) {
	switch {
	case e.Purpose == transcript.UnknownVersion && e.modern() && e.answer != nil:
		if e.code() != codeUnsupported || len(e.refusal.Get("data").Get("supported").Items()) == 0 {
			p.warn(at(e.Method), "unknown", "%s gets %s, and not error -32022 with the versions served", e.Purpose, e.outcome())
		}
	case e.Method == "initialize" && e.Purpose == transcript.Handshake && e.answer != nil:
		asked := e.params().Get("protocolVersion")
		if e.refusal != nil && asked.Text() > p.Protocol {
			p.report(at(e.Method), "refused", "initialize for %s gets %s, though the server speaks %s", asked.Text(), e.outcome(), p.Protocol)
		}
		offered := slices.ContainsFunc(p.exchanges, func(d *exchange) bool {
			return d.Method == methodDiscover && d.Purpose == transcript.Handshake &&
				slices.ContainsFunc(d.result().Get("supportedVersions").Items(), func(v *jsonv.Value) bool { return jsonv.Equal(v, asked) })
		})
		if offered && e.refusal != nil && !slices.Contains(p.Protocols, asked.Text()) {
			p.report(at(methodDiscover), "unserved", "%s lists %s, but initialize for it gets %s", methodDiscover, asked.Text(), e.outcome())
		}
	}
}

var capabilityUndeclared = &rule{
	Rule: contract.Rule{
		ID: "capability-undeclared", Check: checkName, Severity: contract.Error,
		Reason: "The server has something that its capabilities do not declare. Clients go by those, and never ask for it.",
		Fix:    "Declare the capability in the answer to initialize or server/discover.",
	},
	exchange: func(p *pass, e *exchange) {
		if e.Purpose != transcript.Undeclared {
			return
		}
		kind, _, _ := strings.Cut(e.Method, "/")
		result := e.result()
		if n := len(result.Get(kind).Items()); n > 0 {
			p.report(contract.Place{In: contract.InCapabilities, Path: kind}, "", "capabilities lack %s, but %s gives %d", kind, e.Method, n)
		}
		// The capability came with 2025-03-26.
		if len(result.Get(kind).Get("values").Items()) > 0 && e.Protocol >= "2025-03-26" {
			p.warn(contract.Place{In: contract.InCapabilities, Path: "completions"}, "", "capabilities lack completions, but %s gives values", e.Method)
		}
	},
}

var capabilityUnserved = &rule{
	Rule: contract.Rule{
		ID: "capability-unserved", Check: checkName, Severity: contract.Warning,
		Reason: "The server refuses a method that its capabilities offer. Clients send it, and show an error.",
		Fix:    "Serve the method, or drop the capability. With resources and no templates, list none.",
	},
	exchange: func(p *pass, e *exchange) {
		unknown := e.Purpose == transcript.Declared && e.code() == codeNoMethod
		if unknown || e.Purpose == transcript.Listing && e.refusal != nil && e.params().Get("cursor").String() != `""` {
			p.report(contract.Place{In: contract.InCapabilities, Path: e.Method}, "", "capabilities offer %s, but it gets %s", e.Method, e.outcome())
		}
	},
}
