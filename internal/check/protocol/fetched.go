package protocol

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// denies reports whether the server says that it has no such resource or prompt,
// which is not what it says when its backend is down. Some SDKs have one code for
// both. Then the words count, if they are those for a name that cannot exist.
func (p *pass) denies(e *exchange) bool {
	if e == nil || e.refusal == nil {
		return false
	}
	if code := e.code(); code == codeNoResource || code == codeBadParams || code == codeNoMethod {
		return true
	}
	return slices.ContainsFunc(p.exchanges, func(unknown *exchange) bool {
		if unknown.Method != e.Method || unknown.Purpose != transcript.UnknownResource && unknown.Purpose != transcript.UnknownPrompt {
			return false
		}
		words := strings.ReplaceAll(unknown.refusal.Get("message").Text(), unknown.Name, e.Name)
		return words == e.refusal.Get("message").Text() && slices.ContainsFunc([]string{"unknown", "not found", "no such"}, func(word string) bool {
			return strings.Contains(strings.ToLower(words), word)
		})
	})
}

// read returns how a resource was read, or nil if it was not.
// A sample call counts only if it succeeded: the calls check has the others.
func (p *pass) read(uri string) *exchange {
	for _, e := range p.exchanges {
		if e.Method == string(contract.ReadResource) && e.Name == uri && (e.Purpose == transcript.Fetch || e.Purpose == transcript.Sample && e.refusal == nil) {
			return e
		}
	}
	return nil
}

var resourceUnreadable = &rule{
	Rule: contract.Rule{
		ID: "resource-unreadable", Check: checkName, Severity: contract.Error,
		Reason: "The server lists a resource, and then says that it has no such resource. Every client fails to open it.",
		Fix:    "Serve the URI exactly as it is listed, or do not list it. For a backend that is down, answer with error -32603.",
	},
	exchange: func(p *pass, e *exchange) {
		if listed := p.denied(e, contract.InResources); listed != nil && !p.isApp(e.Name) {
			p.report(listed.place, "", "the listed resource %s cannot be read: %s", quoted(e.Name), e.outcome())
		}
	},
}

var promptUnavailable = &rule{
	Rule: contract.Rule{
		ID: "prompt-unavailable", Check: checkName, Severity: contract.Error,
		Reason: "The server lists a prompt that requires no arguments, and refuses a request with none. Every client fails to use it so.",
		Fix:    `Serve the prompt, or mark the arguments that it needs "required": true. For a backend that is down, answer with error -32603.`,
	},
	exchange: func(p *pass, e *exchange) {
		if listed := p.denied(e, contract.InPrompts); listed != nil {
			p.report(listed.place, "", "the listed prompt %s cannot be got: %s", quoted(e.Name), e.outcome())
		}
	},
}

// denied returns the entry of a list that the server would not give when fetched.
func (p *pass) denied(e *exchange, in contract.Part) *entry {
	if e.Purpose != transcript.Fetch || (e.Method == string(contract.GetPrompt)) != (in == contract.InPrompts) || !p.denies(e) {
		return nil
	}
	return p.listed(in, e.Name)
}

var linkBroken = &rule{
	Rule: contract.Rule{
		ID: "link-broken", Check: checkName, Severity: contract.Warning,
		Reason: "A result links to a resource that the server says it does not have, so a client that follows the link gets an error.",
		Fix:    "Serve the URI with a resource or a template, or put the content into the result.",
	},
	server: func(p *pass) {
		for _, call := range p.Calls {
			for _, uri := range transcript.Links(call.Result) {
				if read := p.read(uri); p.denies(read) && p.listed(contract.InResources, uri) == nil && scheme().MatchString(uri) { // or result-uri-invalid speaks
					p.report(call.Place(contract.InResult), "", "the result links to %s, which cannot be read: %s", quoted(uri), read.outcome())
				}
			}
		}
	},
}
