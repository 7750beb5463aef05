package protocol

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

const (
	methodDiscover = "server/discover"
	methodProgress = "notifications/progress"
	methodLog      = "notifications/message"
)

var strayAnswer = &rule{
	Rule: contract.Rule{
		ID: "answer-stray", Check: checkName, Severity: contract.Error,
		Reason: "The server sends an answer that no request is waiting for. Without an id, that ends the Go client's connection, and the TypeScript clients report a broken message.",
		Fix:    `Answer each request once. Never answer a message that has no "id", even if its method is unknown: it is a notification.`,
	},
	server: func(p *pass) {
		for _, m := range p.unasked {
			switch {
			case m.method != "", slices.ContainsFunc(p.exchanges, func(e *exchange) bool { return m.replaces(e) && (e.Ignored || e.Garbled) }):
			case m.Repeated:
				p.warn(at(""), "repeated", "the server answers a request twice")
			case m.Get("id").Kind() > jsonv.Null:
				f := p.report(at(""), "unknown-id", "the server answers with the id %s, which no request had", m.Get("id").Brief())
				if !slices.ContainsFunc(p.exchanges, m.replaces) {
					f.Severity = contract.Warning
				}
			case m.Get("error").Kind() > jsonv.Null:
				p.report(at(""), "notification", "the server answers a notification, with %s", describeError(m.Get("error")))
			default:
				p.report(at(""), "notification", "the server answers a notification, with a result")
			}
		}
	},
}

// replaces reports whether m is what came in place of the answer that e lacks.
func (m message) replaces(e *exchange) bool {
	return e.Failure != "" && m.method == "" && e.Sent < m.At && m.At < e.Ended
}

var requestUnasked = &rule{
	Rule: contract.Rule{
		ID: "message-unasked", Check: checkName, Severity: contract.Error,
		Reason: "From protocol 2026-07-28, a server sends no requests, and logs only for a request that asks. The TypeScript client drops a request, so the server waits for ever.",
		Fix:    `Ask with an "input_required" result. Log only if the request's _meta has a logLevel.`,
	},
	server: func(p *pass) {
		for _, m := range p.unasked {
			switch {
			case m.method == "" || !transcript.Modern(m.Protocol):
			case m.Get("id").Kind() > jsonv.Null:
				p.report(at(m.method), "request", "the server sends the request %s on protocol %s", quoted(m.method), m.Protocol)
			case m.method == methodLog:
				p.warn(at(m.method), "log", "the server sends a log message that no request asked for")
			}
		}
	},
}

var progressInvalid = &rule{
	Rule: contract.Rule{
		ID: "progress-invalid", Check: checkName, Severity: contract.Warning,
		Reason: "Clients drop progress that belongs to no open request, and a bar that goes back misleads.",
		Fix:    "Send progress only with the progressToken of the request, unchanged, with a value that rises, and before the answer.",
	},
	server: checkProgress,
}

func checkProgress(p *pass) {
	if !slices.ContainsFunc(p.unasked, func(m message) bool { return m.method == methodProgress }) {
		return
	}
	byToken := map[string]*exchange{}
	for _, e := range p.exchanges {
		if bytes.Contains(e.Request, []byte(`"progressToken"`)) {
			byToken[e.params().Get("_meta").Get("progressToken").String()] = e
		}
	}
	last := map[*exchange]*jsonv.Value{}
	for _, m := range p.unasked {
		token, progress := m.Get("params").Get("progressToken"), m.Get("params").Get("progress")
		if m.method != methodProgress || token.Kind() <= jsonv.Null || progress.Kind() != jsonv.Number {
			continue // notification-shape reports it
		}
		e := byToken[token.String()]
		if e == nil {
			p.report(at(m.method), "token", "progress comes with the token %s, which no request had", token.Brief())
			continue
		}
		place := contract.Place{Tool: e.Name}
		if before := last[e]; before != nil && asFloat(progress) <= asFloat(before) {
			p.report(place, "order", "progress goes from %s to %s", before.Brief(), progress.Brief())
		}
		// A task keeps its token after the answer that creates it. And mcp-go sends
		// notifications from a queue, which a handler cannot wait for.
		late := m.At > e.Ended && !m.Aside && e.answer != nil && !bytes.Contains(e.Result, []byte(`"taskId"`))
		last[e] = progress
		if late && p.SDK() != contract.MCPGo {
			p.report(place, "late", "progress comes after the answer")
		}
	}
}

func asFloat(number *jsonv.Value) float64 {
	f, _ := strconv.ParseFloat(number.String(), 64) // too large a number is infinite
	return f
}
