package capture

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/text"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// An httpError says that an HTTP exchange brought no answer to a request.
type httpError struct {
	status int // 0 if there was no response
	text   string
	cause  error // the JSON-RPC error in the body, if any

	challenge  string        // the WWW-Authenticate header
	retryAfter time.Duration // 0 unless the header gives seconds
	body       []byte
}

func (e *httpError) Error() string { return e.text }
func (e *httpError) Unwrap() error { return e.cause }

// transient reports whether a status tells of the moment, not of the request.
func transient(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusTooManyRequests,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// broken explains a failure to send a request or to read a response.
func (l *httpLink) broken(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return stopped(ctx)
	}
	if crash, ok := as[crashError](err); ok {
		return crash
	}
	if limit, ok := as[limitError](err); ok {
		return limit
	}
	if quoting, ok := as[*url.Error](err); ok {
		err = quoting.Err
	}
	return &httpError{text: fmt.Sprintf("the connection to %s failed: %s", l.where(), l.conn.redact.line(err.Error()))}
}

func (l *httpLink) where() string { return l.conn.redact.line(bare(l.url)) }

// refusal explains a response with a status that is no success. Modern servers
// send some ordinary JSON-RPC errors so, which count as the answer to the request.
func (l *httpLink) refusal(resp *http.Response, request *outgoing) error {
	body := request.noteWithBody(resp)
	gate := resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden || transient(resp.StatusCode)
	if m, ok := errorIn(body); ok && !gate && request.id != 0 && l.conn.answeredBy(m) == request.id {
		return cmp.Or(l.conn.receive(body), errClosed)
	}
	return l.describe(resp, body)
}

// noteWithBody keeps a response for the transcript, and returns its body.
func (m *outgoing) noteWithBody(resp *http.Response) []byte {
	// The status is the news, so a body that never ends is not waited for.
	timer := time.AfterFunc(5*grace, func() { closeBody(resp) })
	defer timer.Stop()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxBytes))
	m.http.Store(&transcript.Response{Status: resp.StatusCode, Header: resp.Header, Body: text.ClipBytes(string(body), redactWindow)})
	return body
}

// errorIn returns the JSON-RPC error response that body is, if it is one.
func errorIn(body []byte) (message, bool) {
	batch, _ := parseMessages(body)
	if len(batch) != 1 {
		return message{}, false
	}
	return batch[0], present(batch[0].err)
}

// describe says what came in place of an answer.
func (l *httpLink) describe(resp *http.Response, body []byte) *httpError {
	redact := l.conn.redact
	e := &httpError{status: resp.StatusCode, challenge: strings.Join(resp.Header.Values("WWW-Authenticate"), ", "), body: body}
	e.retryAfter, _ = time.ParseDuration(resp.Header.Get("Retry-After") + "s")
	e.text = strings.TrimSpace(fmt.Sprintf("%s answered HTTP %d %s", l.where(), resp.StatusCode, http.StatusText(resp.StatusCode)))
	if m, ok := errorIn(body); ok {
		e.cause = redact.rpcError(m.err)
	}
	switch {
	case mediaType(resp) == "text/html":
		e.text += " with an HTML page, not MCP: " + redact.excerpt(body)
	case len(bytes.TrimSpace(body)) == 0:
		e.text += " with no body"
	case resp.StatusCode/100 == 2:
		e.text += " with a body that is no JSON-RPC answer to the request: " + redact.excerpt(body)
	default:
		e.text += ": " + redact.excerpt(body)
	}
	for _, challenge := range resp.Header.Values("WWW-Authenticate") {
		e.text += "\nWWW-Authenticate: " + redact.line(challenge)
	}
	if advice := l.advice(resp, e.cause != nil); advice != "" {
		e.text += "\n" + advice
	}
	return e
}

// advice says what to do about a response, whose body may be a JSON-RPC error.
func (l *httpLink) advice(resp *http.Response, isRPC bool) string {
	if to, err := resp.Location(); err == nil && resp.StatusCode/100 == 3 {
		why := "the redirect would turn the POST into a GET, or never end"
		if !sameOrigin(to, l.url) {
			why = "headers are never sent to another origin"
		}
		return fmt.Sprintf("It redirects to %s, but %s. If that is the server, use its URL.", l.conn.redact.line(bare(to)), why)
	}
	inSession := l.sessionHeader().Get(sessionHeader) != ""
	switch {
	case resp.StatusCode == http.StatusUnauthorized:
		return "Give it credentials that it accepts, in a header such as Authorization."
	case resp.StatusCode == http.StatusNotFound && inSession:
		return "The server has ended the session."
	case !isRPC && (resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusMethodNotAllowed):
		return "Check the path: it must be a streamable HTTP endpoint, often /mcp, and not the older /sse."
	}
	return ""
}
