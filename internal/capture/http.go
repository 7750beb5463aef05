package capture

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

const (
	eventStream   = "text/event-stream"
	byteOrderMark = "\uFEFF"
	maxRedirects  = 10
)

// An httpLink speaks the streamable HTTP transport.
type httpLink struct {
	conn   *conn
	client *http.Client
	url    *url.URL
	header http.Header

	mu sync.Mutex
	// These belong to legacy sessions, from initialize on.
	sessionID, protocol string
}

func newHTTPLink(c *conn, transport http.RoundTripper, u *url.URL, header http.Header) *httpLink {
	l := &httpLink{conn: c, url: u, header: http.Header{"User-Agent": {"mcpsnap"}}}
	for name, values := range header {
		l.header[http.CanonicalHeaderKey(name)] = values
	}
	l.header.Del("Accept-Encoding") // The transport unpacks only what it has asked for itself.
	l.client = &http.Client{Transport: transport, CheckRedirect: checkRedirect}
	return l
}

// checkRedirect follows only a redirect that keeps the origin, and so the
// headers' audience, and the method.
func checkRedirect(req *http.Request, via []*http.Request) error {
	if !sameOrigin(req.URL, via[0].URL) || req.Method != via[0].Method || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	req.URL.User = via[0].URL.User
	return nil
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

func (l *httpLink) send(ctx context.Context, m *outgoing) error {
	if m.id == 0 {
		return l.tell(ctx, m)
	}
	ctx, cancel := context.WithCancel(l.conn.alive)
	go func() {
		defer cancel()
		l.conn.abort(m.id, l.ask(ctx, m))
	}()
	go func() {
		// A stream that is left to end by itself frees its connection for reuse.
		if <-m.done; m.err == nil {
			within(grace, ctx.Done())
		}
		cancel()
	}()
	return nil
}

// tell posts a notification or a reply.
func (l *httpLink) tell(ctx context.Context, m *outgoing) error {
	switch {
	case m.method == methodCancelled && modern(m.protocol):
		return nil // Closing the request's stream has said it.
	case m.method == methodInitialized:
		l.mu.Lock()
		l.protocol = m.protocol
		l.mu.Unlock()
	}
	resp, err := l.do(ctx, http.MethodPost, headersFor(m), m.data)
	if err != nil {
		return err
	}
	defer closeBody(resp)
	if resp.StatusCode/100 != 2 {
		return l.refusal(resp, m)
	}
	m.noteWithBody(resp)
	if m.method == methodInitialized && l.sessionHeader().Get(sessionHeader) != "" {
		opened := make(chan struct{})
		go l.listen(opened)
		within(grace, opened) // Some servers send no headers before their first event.
	}
	return nil
}

// ask posts a request and reads its response. The error that it returns, which
// is never nil, is the request's outcome if no answer was among what it read.
func (l *httpLink) ask(ctx context.Context, m *outgoing) error {
	resp, err := l.do(ctx, http.MethodPost, headersFor(m), m.data)
	if err != nil {
		return err
	}
	defer closeBody(resp)
	if resp.StatusCode/100 != 2 {
		return l.refusal(resp, m)
	}
	m.http.Store(&transcript.Response{Status: resp.StatusCode, Header: resp.Header})
	if m.method == methodInitialize {
		l.mu.Lock()
		l.sessionID = resp.Header.Get(sessionHeader)
		l.mu.Unlock()
	}
	if mediaType(resp) == eventStream {
		return l.follow(ctx, m, resp)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxBytes+1))
	if err != nil {
		return l.broken(ctx, err)
	}
	body, marked := bytes.CutPrefix(body, []byte(byteOrderMark))
	if marked {
		l.conn.record.slip(transcript.ByteOrderMark)
	}
	if err := l.conn.receive(body); err != nil && !errors.Is(err, errNotMessage) {
		return err
	}
	if happened(m.done) {
		return errClosed
	}
	return l.describe(resp, body)
}

// do makes one HTTP request, with the user's headers, the session's and its own.
func (l *httpLink) do(ctx context.Context, method string, header http.Header, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, l.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, l.broken(ctx, err)
	}
	req.Header = l.header.Clone()
	maps.Copy(req.Header, l.sessionHeader())
	maps.Copy(req.Header, header)
	maps.DeleteFunc(req.Header, func(_ string, values []string) bool { return len(values) == 0 })
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	resp, err := l.client.Do(req)
	if err != nil {
		return nil, l.broken(ctx, err)
	}
	return resp, nil
}

func (l *httpLink) sessionHeader() http.Header {
	l.mu.Lock()
	defer l.mu.Unlock()
	header := http.Header{}
	if l.sessionID != "" {
		header.Set(sessionHeader, l.sessionID)
	}
	if l.protocol != "" {
		header.Set(protocolHeader, l.protocol)
	}
	return header
}

func (l *httpLink) explain(int64) string { return "" }

func (l *httpLink) close() error {
	defer l.client.CloseIdleConnections()
	if l.sessionHeader().Get(sessionHeader) == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*grace)
	defer cancel()
	l.endSession(ctx, &outgoing{})
	return nil
}

// endSession reports whether the server has ended the session. It may refuse to,
// and then let it expire. The response is noted in m.
func (l *httpLink) endSession(ctx context.Context, m *outgoing) bool {
	resp, err := l.do(ctx, http.MethodDelete, nil, nil)
	l.mu.Lock()
	l.sessionID = ""
	l.mu.Unlock()
	if err != nil {
		return false
	}
	closeBody(resp)
	m.http.Store(&transcript.Response{Status: resp.StatusCode, Header: resp.Header})
	return resp.StatusCode/100 == 2
}

func closeBody(resp *http.Response) { _ = resp.Body.Close() }

func mediaType(resp *http.Response) string {
	name, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	return name
}
