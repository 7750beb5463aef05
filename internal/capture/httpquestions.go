package capture

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

const wellKnown = "/.well-known/oauth-protected-resource"

func (s *Session) overHTTP() bool {
	_, ok := s.conn.link.(*httpLink)
	return ok
}

// askHTTP asks what only HTTP has. It ends a legacy session, so it comes last.
func (a *asker) askHTTP() {
	l, ok := a.conn.link.(*httpLink)
	if !ok {
		return
	}
	with := func(purpose transcript.Purpose, header string, values ...string) *outgoing {
		m := &outgoing{method: a.cheap, purpose: purpose, header: http.Header{header: values}}
		a.ask(m)
		return m
	}
	with(transcript.ForeignOrigin, "Origin", "https://mcpsnap.invalid")
	if modern(a.protocol) {
		// On other transports, SDKs look only at the version of the first request.
		if m := (&outgoing{method: methodDiscover, protocol: unknownVersion, purpose: transcript.UnknownVersion}); a.ready() {
			a.await(a.conn.start(a.ctx, m, a.meta(m)...))
		}
		with(transcript.WrongHeader, "Mcp-Method", toolList.method)
	} else if a.protocol >= firstVersionHeader {
		with(transcript.UnknownVersion, protocolHeader, "1999-01-01")
	}
	if strings.HasPrefix(strings.ToLower(l.header.Get("Authorization")), "bearer ") && l.url.User == nil {
		if refusal := with(transcript.NoToken, "Authorization").http.Load(); refusal != nil && refusal.Status == http.StatusUnauthorized {
			a.findMetadata(l, refusal)
		}
	}
	if modern(a.protocol) || !a.ready() {
		return
	}
	ctx, cancel := context.WithTimeout(a.ctx, a.patience())
	defer cancel()
	session := l.sessionHeader().Get(sessionHeader)
	if session == "" { // With one, the stream was opened after the handshake.
		ctx, cancel := context.WithTimeout(ctx, grace)
		defer cancel()
		if resp, err := l.openAside(ctx); err == nil {
			closeBody(resp)
		}
		return
	}
	end := &outgoing{method: http.MethodDelete, purpose: transcript.Ending, sent: a.record.clock.Add(1)}
	ended := l.endSession(ctx, end)
	a.record.exchange(end, message{}, nil)
	after := &outgoing{method: a.cheap, purpose: transcript.EndedSession, header: http.Header{sessionHeader: {session}}}
	if ended {
		_, _ = a.request(ctx, after) // The transcript has the status.
	}
	if end.http.Load() == nil || after.dropped() {
		a.survives(end)
	}
	a.spent = true
}

// findMetadata looks for the metadata of a protected server where clients do,
// but only at the server's own origin, and with none of the user's headers.
func (a *asker) findMetadata(l *httpLink, refusal *transcript.Response) {
	if _, mounted := l.client.Transport.(handlerTransport); mounted {
		return // Another handler may serve it.
	}
	places := []string{wellKnown + strings.TrimSuffix(l.url.EscapedPath(), "/"), wellKnown}
	if named := refusal.MetadataURL(); named != "" {
		places = []string{named}
	}
	ctx, cancel := context.WithTimeout(a.ctx, a.patience())
	defer cancel()
	for _, place := range places {
		u, err := (&url.URL{Scheme: l.url.Scheme, Host: l.url.Host}).Parse(place)
		if err != nil || !sameOrigin(u, l.url) {
			return
		}
		m := &outgoing{method: http.MethodGet, purpose: transcript.Metadata, call: &call{name: u.Path}, sent: a.record.clock.Add(1)}
		resp, err := l.client.Do((&http.Request{Method: m.method, URL: u, Header: http.Header{"Accept": {"application/json"}}}).WithContext(ctx))
		if err == nil {
			m.noteWithBody(resp)
			closeBody(resp)
		}
		a.record.exchange(m, message{}, nil)
		if err != nil || resp.StatusCode == http.StatusOK {
			return
		}
	}
}
