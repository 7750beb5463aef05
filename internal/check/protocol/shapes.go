package protocol

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/messages"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// hold reports each way in which v, a part of a message with the given method,
// departs from a shape.
func (p *pass) hold(method string, v *jsonv.Value, s messages.Shape) {
	violations, err := s().Validate(v)
	if err != nil {
		p.report(at(method), "unchecked", "%s: %v", method, err)
	}
	for _, violation := range violations {
		path := strings.TrimSuffix(method+"."+violation.Path, ".")
		p.report(at(path), violation.Fault, "%s: %s", path, violation.Message)
	}
}

const shapeFix = "Send the type that the spec gives. Leave an optional member out, never null."

var nullFixes = contract.SDKFixes{Go: "A nil pointer, slice or map marshals as null unless it is tagged omitempty."}

var handshakeShape = &rule{
	Rule: contract.Rule{
		ID: "handshake-shape", Check: checkName, Severity: contract.Error,
		Reason: "A member of the answer to initialize or server/discover is missing, null or of the wrong type. The TypeScript clients then cannot connect.",
		Fix:    shapeFix + " serverInfo needs a name and a version, and each capability is an object.",
		BySDK:  contract.SDKFixes{Go: nullFixes.Go, TypeScript: "process.env.npm_package_version is undefined unless npm started the server."},
	},
	exchange: func(p *pass, e *exchange) {
		if e.Purpose != transcript.Handshake || e.Result == nil || e.refusal != nil {
			return
		}
		switch result := e.result(); {
		case e.Method == "initialize":
			p.hold(e.Method, result, messages.Initialize)
		case result.Get("supportedVersions") != nil || result.Get("capabilities") != nil: // or it is an old server's answer to anything
			p.hold(e.Method, result, messages.Discover)
			grave := len(p.findings)
			p.hold(e.Method, result, messages.DiscoverExtras)
			for i := grave; i < len(p.findings); i++ {
				p.findings[i].Severity, p.findings[i].Reason = contract.Warning, "The answer to server/discover lacks a member that the spec requires, or has one of the wrong type."
			}
		}
	},
}

var pageShape = &rule{
	Rule: contract.Rule{
		ID: "page-shape", Check: checkName, Severity: contract.Error,
		Reason: "A page of a list lacks a member that its protocol version requires, or has one of the wrong type. The TypeScript clients refuse the whole list.",
		Fix:    `Send [] for an empty list, and leave nextCursor out of the last page. From 2026-07-28, send "resultType", "ttlMs" and "cacheScope".`,
		BySDK:  nullFixes,
	},
	server: func(p *pass) {
		if slices.Contains(p.Transcript.Slips, transcript.EmptyCursor) {
			f := p.warn(at("nextCursor"), "empty", `a list ends with the nextCursor ""`)
			f.Reason = "To the spec, that is a cursor like any other, so a client that follows it gets the list again, or an error."
		}
	},
	exchange: func(p *pass, e *exchange) {
		if !e.isPage() {
			return
		}
		expected := messages.Page
		if e.modern() {
			expected = messages.ModernPage
		}
		p.hold(e.Method, e.result(), expected)
	},
}

// isPage reports whether the exchange brought a page of a declared list.
func (e *exchange) isPage() bool {
	asked := e.Purpose == transcript.Listing || e.Purpose == transcript.Retry || e.Purpose == transcript.Declared
	return asked && strings.HasSuffix(e.Method, "/list") && e.Result != nil && e.refusal == nil
}

var answerShape = &rule{
	Rule: contract.Rule{
		ID: "answer-shape", Check: checkName, Severity: contract.Error,
		Reason: "An answer is not the JSON-RPC response that the spec describes. The TypeScript, Python or Go client drops it, and waits until its timeout.",
		Fix:    `Send one object in UTF-8 with "jsonrpc", the request's own "id", and either "result" or "error". An error has an integer "code" and a "message".`,
		BySDK:  nullFixes,
	},
	server: func(p *pass) {
		for _, slip := range p.Transcript.Slips {
			switch slip {
			case transcript.Batch:
				p.report(at(""), "batch", "the server sends an array of messages, though it was sent none")
			case transcript.NotUTF8:
				p.report(at(""), "encoding", "the server sends bytes that are not UTF-8")
			}
		}
	},
	exchange: checkAnswer,
}

func checkAnswer(p *pass, e *exchange) {
	if e.Garbled && !e.aboutID() && !e.leavesOut() && e.Purpose != transcript.Handshake && e.Purpose != transcript.Sample && e.Purpose != transcript.Ping && e.Purpose != transcript.Retry {
		p.report(at("response"), "none", "%s gets no JSON-RPC answer", e.describe()).Detail = e.Failure
	}
	if e.answer == nil {
		return
	}
	// One piece of code writes every envelope, so its faults belong to no method.
	if e.refusal != nil {
		p.hold("response", e.answer, messages.Refusal)
	} else {
		p.hold("response", e.answer, messages.Success)
	}
	if sent, got := jsonv.Of(e.Request).Get("id"), e.answer.Get("id"); !jsonv.Equal(sent, got) {
		p.report(at("response.id"), "changed", "the request with the id %s is answered with the id %s", sent, got.Brief())
	}
	switch {
	case e.refusal != nil, e.isPage():
	case e.Purpose == transcript.Declared && e.Method == "completion/complete":
		p.hold(e.Method, e.result(), messages.Completion)
		if e.modern() {
			p.hold(e.Method, e.result(), messages.Complete)
		}
	case e.Purpose == transcript.Ping, e.Purpose == transcript.Declared && !e.modern():
		p.hold(e.Method, e.result(), messages.Empty)
	}
}

var notificationShape = &rule{
	Rule: contract.Rule{
		ID: "notification-shape", Check: checkName, Severity: contract.Warning,
		Reason: "A member of a notification, or of a request from the server, is missing, null or of the wrong type. The TypeScript clients drop the message.",
		Fix:    shapeFix + ` A notification has no "id".`,
		BySDK:  nullFixes,
	},
	server: func(p *pass) {
		params := map[string]messages.Shape{
			methodProgress: messages.Progress, methodLog: messages.Log, "notifications/resources/updated": messages.Update,
		}
		for _, m := range p.unasked {
			if m.method == "" {
				continue
			}
			p.hold(m.method, m.Value, messages.Notification)
			if expected := params[m.method]; expected != nil && m.Get("params") == nil {
				p.report(at(m.method), "required:params", "%s: missing property 'params'", m.method)
			} else if expected != nil && m.Get("params").Kind() == jsonv.Object {
				p.hold(m.method+".params", m.Get("params"), expected)
			}
		}
	},
}
