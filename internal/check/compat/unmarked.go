package compat

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

var failureUnmarked = &rule{
	Rule: contract.Rule{
		ID: "failure-unmarked", Check: checkName, Severity: warning,
		Reason: "The result reads as a failure but lacks isError.",
		Fix:    `Set "isError": true on it, and mark the sample call as expecting an error. If the call was meant to succeed, mend what made it fail.`,
		BySDK: contract.SDKFixes{
			Go:         "Return an error from a handler given to mcp.AddTool or core.",
			MCPGo:      "Return mcp.NewToolResultError(message).",
			TypeScript: "Throw from the handler, or return {isError: true, content}.",
			Python:     "Raise ToolError(message) in place of returning it.",
		},
		Evidence: evidence{
			{Client: anyClient, Severity: warning, Effect: "shows, logs and caches it as a success", Source: "intersystems-community/iris-agentic-dev#95", Date: "2026-08-07"},
		},
	},
	call: func(p *pass, call *check.Call) {
		if call.Call.Method != contract.CallTool || !call.Complete() || call.IsError() {
			return
		}
		said := ""
		if texts := call.Texts(); reportsFailure(call.Structured()) {
			said = call.Structured().String()
		} else if len(texts) == 1 && (readsAsFailure(texts[0]) || len(texts[0]) <= longestFailure && reportsFailure(jsonv.Of([]byte(texts[0])))) {
			said = texts[0]
		}
		if said != "" {
			p.report(call.Place(contract.InResult, "isError"), "the result is not marked isError, but says: %s", text.Clip(strings.Join(strings.Fields(said), " "), 120))
		}
	},
}

// longestFailure is the size in bytes past which a text is taken for data.
const longestFailure = 8 << 10

// reportsFailure reports whether data says that the call itself failed. A record
// of something else that failed, such as a job, has other members as well.
func reportsFailure(data *jsonv.Value) bool {
	cause := data.Get("error")
	hasCause := cause.Text() != "" || len(cause.Members()) > 0 || data.Get("error_code").Text() != ""
	onlyEnvelope := !slices.ContainsFunc(data.Members(), func(m jsonv.Member) bool {
		return m.Value.Kind() != jsonv.Null && !slices.ContainsFunc(text.Words(m.Key), func(word string) bool {
			return slices.Contains([]string{"error", "message", "code", "status", "success", "ok", "detail", "details", "reason", "hint", "suggestion"}, word)
		})
	})
	switch {
	case data.Get("isError").IsTrue():
		return true
	case data.Get("success").IsFalse() || data.Get("ok").IsFalse():
		return hasCause || onlyEnvelope && data.Get("message").Text() != ""
	}
	return onlyEnvelope && (hasCause || cause.IsTrue() || strings.EqualFold(data.Get("status").Text(), "error"))
}

// readsAsFailure reports whether a text is an error message and little else.
func readsAsFailure(said string) bool {
	if len(said) > longestFailure {
		return false
	}
	said = strings.TrimLeft(said, " \n❌⚠️*")
	if strings.HasPrefix(said, "Traceback (most recent call last)") {
		return true
	}
	const mostLines = 3
	lead, _, labelled := strings.Cut(said, ":")
	words := strings.Fields(strings.ToLower(lead))
	if len(words) == 0 || strings.Count(strings.TrimSpace(said), "\n") >= mostLines {
		return false
	}
	opening := strings.Join(words[:min(len(words), 3)], " ") + " "
	switch {
	case labelled && len(words) == 1: // "Error:", "KeyError:"
		return strings.HasSuffix(words[0], "error") || strings.HasSuffix(words[0], "exception")
	case labelled && words[0] == "error": // "Error fetching the gauge:"
		return strings.HasSuffix(words[1], "ing") && words[1] != "handling" || words[1] == "while" || words[1] == "occurred"
	}
	return slices.ContainsFunc([]string{"failed to ", "unable to ", "could not ", "an error occurred "}, func(start string) bool { return strings.HasPrefix(opening, start) })
}
