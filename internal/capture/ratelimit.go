package capture

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// rateLimited reports whether a server refused a request for coming too soon.
// JSON-RPC has no code for that, so the words count.
func rateLimited(err error) bool {
	if refusal, ok := as[*httpError](err); ok && refusal.status == http.StatusTooManyRequests {
		return true
	}
	refusal, ok := as[*rpcError](err)
	return ok && speaksOfRate(refusal.value.Get("message").Text())
}

func speaksOfRate(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"rate limit", "rate-limit", "too many requests"}, func(words string) bool { return strings.Contains(text, words) })
}

// heedLimit asks no more of a server whose rate limit has refused m, and marks
// that refusal as saying nothing of the server.
func (a *asker) heedLimit(m *outgoing) {
	if !happened(m.done) {
		return
	}
	failed := bytes.Equal(m.result.get("isError").raw, []byte("true"))
	if rateLimited(m.err) || failed && speaksOfRate(string(m.result.raw)) {
		a.spent = true
		a.record.amend(m, func(e *transcript.Exchange) { e.Limited = true })
	}
}
