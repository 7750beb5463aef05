// Package protocol checks what a server does, where the other checks judge what
// it says. It reads the transcript of a capture: every message is held to the
// spec of its version, and so is the outcome of each question that capture asked.
//
// A rule is an error where a real client fails. Where the official SDKs all
// depart from the spec, as in the code for an unknown method, there is no rule,
// since an author could do nothing about it.
package protocol

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// A rule is a contract.Rule with its logic, which looks at the server as a whole
// or at each exchange.
type rule struct {
	contract.Rule
	server   func(*pass)
	exchange func(*pass, *exchange)
}

const checkName = contract.CheckProtocol

func rules() []*rule {
	return []*rule{
		handshakeShape, pageShape, answerShape, notificationShape, resultType, cacheHints,
		strayAnswer, requestUnasked, questionUndeclared, progressInvalid,
		serverStops, requestUnanswered, pingRefused, unknownAccepted, argumentsRequired, stdinIgnored,
		versionRefused, capabilityUndeclared, capabilityUnserved,
		resourceUnreadable, promptUnavailable, linkBroken, uriInvalid, iconInvalid, metaKeyInvalid, entryDuplicate,
		appResource, appSettings,
		httpFraming, httpStatus, originUnchecked, authUndiscoverable,
	}
}

// Options adjust the check.
type Options struct {
	// Partial says that some questions were not asked, as the sample calls were left out.
	Partial bool
}

// New returns the check.
func New(opts Options) check.Check {
	c := check.Check{Name: checkName, Run: run, Covers: map[*contract.Rule][]string{&uriInvalid.Rule: {resourceUnreadable.ID}}}
	for _, r := range rules() {
		c.Rules = append(c.Rules, &r.Rule)
	}
	if opts.Partial {
		c.Skipped = c.Rules
	}
	return c
}

// FetchRules returns the rules for whose sake resources are read and prompts got.
func FetchRules() []*contract.Rule {
	return []*contract.Rule{&resourceUnreadable.Rule, &promptUnavailable.Rule, &linkBroken.Rule, &appResource.Rule}
}

// A pass is one run of the check.
type pass struct {
	*check.Pass
	exchanges []*exchange
	unasked   []message
	entries   []entry

	rule     *rule // that is running
	findings []contract.Finding
	reported map[cause]bool
}

// A cause is reported once, though pages, questions and sessions repeat it.
type cause struct {
	rule  *rule
	place contract.Place
	fault string
}

// An exchange is that of the transcript, with its answer parsed.
type exchange struct {
	transcript.Exchange
	answer, refusal *jsonv.Value
}

// A message is one that answered nothing, parsed.
type message struct {
	transcript.Message
	*jsonv.Value
	method string
}

func run(parsed *check.Pass) []contract.Finding {
	p := &pass{Pass: parsed, entries: listEntries(parsed), reported: map[cause]bool{}}
	for _, e := range p.Transcript.Exchanges {
		if e.Limited {
			continue
		}
		answer := jsonv.Of(e.Answer)
		refusal := answer.Get("error")
		if refusal.Kind() == jsonv.Null {
			refusal = nil
		}
		p.exchanges = append(p.exchanges, &exchange{e, answer, refusal})
	}
	for _, m := range p.Transcript.Unasked {
		v := jsonv.Of(m.Raw)
		p.unasked = append(p.unasked, message{m, v, v.Get("method").Text()})
	}
	for _, p.rule = range rules() {
		if p.rule.server != nil {
			p.rule.server(p)
		}
		for _, e := range p.exchanges {
			if p.rule.exchange != nil {
				p.rule.exchange(p, e)
			}
		}
	}
	return p.findings
}

// report records a finding of the running rule. The fault is a permanent word
// for its kind. The caller may edit the finding that is returned.
func (p *pass) report(place contract.Place, fault, format string, args ...any) *contract.Finding {
	c := cause{p.rule, place, fault}
	if p.reported[c] {
		return new(contract.Finding)
	}
	p.reported[c] = true
	f := p.rule.At(place, fmt.Sprintf(format, args...))
	f.Fault = fault
	p.findings = append(p.findings, f)
	return &p.findings[len(p.findings)-1]
}

// warn is report for a lesser case of a rule that is an error.
func (p *pass) warn(place contract.Place, fault, format string, args ...any) *contract.Finding {
	f := p.report(place, fault, format, args...)
	f.Severity = contract.Warning
	return f
}

// at is the place of what belongs to a method, or to the server as a whole.
func at(path string) contract.Place { return contract.Place{In: contract.InServer, Path: path} }

func (e *exchange) modern() bool { return transcript.Modern(e.Protocol) }

func (e *exchange) params() *jsonv.Value { return jsonv.Of(e.Request).Get("params") }

// result parses the result. It is nil unless the request succeeded.
func (e *exchange) result() *jsonv.Value {
	if e == nil || e.refusal != nil {
		return nil
	}
	return jsonv.Of(e.Result)
}

// The codes of JSON-RPC and MCP that rules tell apart.
const (
	codeParse       = "-32700"
	codeBadRequest  = "-32600"
	codeNoMethod    = "-32601"
	codeBadParams   = "-32602"
	codeNoResource  = "-32002"
	codeUnsupported = "-32022"
)

func (e *exchange) code() string { return e.refusal.Get("code").String() }

// status returns that of HTTP, or 0.
func (e *exchange) status() int {
	if e == nil || e.HTTP == nil {
		return 0
	}
	return e.HTTP.Status
}

// outcome says in a few words what came back.
func (e *exchange) outcome() string {
	switch {
	case e.refusal != nil:
		return describeError(e.refusal)
	case e.answer == nil && e.HTTP != nil:
		return fmt.Sprintf("HTTP %d", e.HTTP.Status)
	case e.answer == nil:
		return "no answer"
	}
	return "the result " + e.result().Brief()
}

// describe names what was sent: "an unknown notification (notifications/x)".
func (e *exchange) describe() string {
	if e.Purpose == transcript.Handshake || e.Purpose == transcript.Fetch {
		return strings.TrimSpace(e.Method + " " + quoted(e.Name))
	}
	return fmt.Sprintf("%s (%s)", e.Purpose, strings.TrimSpace(e.Method+" "+quoted(e.Name)))
}

func describeError(refusal *jsonv.Value) string {
	return fmt.Sprintf("error %s %s", refusal.Get("code").Brief(), cmp.Or(quoted(refusal.Get("message").Text()), `""`))
}

// quoted makes a server's text fit for a message.
func quoted(s string) string {
	if s == "" {
		return ""
	}
	return jsonv.NewString(text.Clip(s, 200)).String()
}
