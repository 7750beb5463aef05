package upstream

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

// answer returns the reply to a request for a site. Local says that the request
// came to the site's loopback address.
func (s *Session) answer(r *http.Request, to *site, local bool) reply {
	body, err := readBody(r.Body, r.Header.Get("Content-Encoding"))
	plain := writeRequest(r, body, to)
	plain.rest = mapTexts(plain.rest, s.withNames)

	s.mu.Lock()
	defer s.mu.Unlock()
	st := s.current
	req, hider := s.prepare(plain, r)
	endpoint := req.method + " " + req.path
	switch {
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		return s.refuseLocked(Refusal{Unsupported, endpoint + " opens a WebSocket, which cannot be recorded"})
	case err != nil:
		return s.refuseLocked(Refusal{Unsupported, fmt.Sprintf("the body of %s %v", endpoint, err)})
	case st == nil:
		return s.trial.answer(s, req, hider.found, local)
	case st.requests >= MaxExchanges:
		return s.refuseLocked(Refusal{Unsupported, fmt.Sprintf("there are more requests than the limit of %d", MaxExchanges)})
	}
	st.requests++
	if st.Record {
		return s.record(st, req, hider, outgoing{r, body, to, local})
	}
	st.noteMisdirected(req, &s.credentials)
	found := s.replay(st, req)
	// When one call is recorded alone, it needs the real token that an earlier step asks for.
	if s.recording && found != nil && (req.isTokenRequest() || st == s.steps[0] && issuesCredential(found.response)) {
		hider.real = true
		answer, _ := s.forward(st, req, hider, outgoing{r, body, to, local})
		return answer
	}
	if found == nil {
		return refusal(endpoint + " has no recording")
	}
	answer := s.replyWith(found, local)
	s.served = append(s.served, answer.body)
	return answer
}

// prepare takes the credentials out of a request, and applies the masks.
func (s *Session) prepare(plain request, r *http.Request) (*sent, *hider) {
	st, arguments := s.current, json.RawMessage(nil)
	if st == nil {
		st, arguments = s.trial.step, s.trial.arguments
	}
	inArguments := func(value string) bool { return holds(st.Arguments, value) || holds(arguments, value) }
	p := &hider{credentials: &s.credentials, upstream: plain.upstream, real: st == s.current && st.Record, inArguments: inArguments, inResponses: s.inResponses}
	if p.real {
		p.cookies(r.Cookies())
	}
	hidden := p.request(plain)
	if len(st.Masks) == 0 {
		return newSent(hidden), p
	}
	req := newSent(s.maskRequest(hidden, st.Masks, func(value string) bool { return inArguments(value) || s.inResponses(value) }))
	if req.key != newSent(hidden).key {
		req.looseKey = s.looseKey(hidden, st.Masks)
	}
	return req, p
}

// holds reports whether some text or JSON has a value, other than inside a word or number.
func holds(data []byte, value string) bool {
	spelt := jsonv.AppendString(nil, value)
	for _, wanted := range [][]byte{[]byte(value), spelt[1 : len(spelt)-1]} {
		for from := 0; len(wanted) > 0; {
			i := bytes.Index(data[from:], wanted)
			if i < 0 {
				break
			}
			start, end := from+i, from+i+len(wanted)
			if (start == 0 || !isNameByte(data[start-1])) && (end == len(data) || !isNameByte(data[end])) {
				return true
			}
			from = start + 1
		}
	}
	return false
}

func (s *Session) inResponses(value string) bool {
	for _, body := range slices.Backward(s.served) {
		if holds(body, value) {
			return true
		}
	}
	return false
}

// replyWith returns a recorded response as the server is to get it.
func (s *Session) replyWith(e *exchange, local bool) reply {
	response := e.response
	if raw := e.written.Response; bytes.Contains(raw, []byte("${")) || local && bytes.Contains(raw, []byte("://")) {
		response = mapTexts(s.credentials.withSettings(response), func(text string) string { return s.withAddresses(text, local) })
	}
	return readResponse(response)
}

// issuesCredential reports whether a recorded response hands out a credential.
func issuesCredential(response *jsonv.Value) (found bool) {
	mapScalars(response, "", func(key string, v *jsonv.Value) *jsonv.Value {
		found = found || strings.HasPrefix(v.Text(), "<") && isStandIn(v.Text()) && secret.NamedBy(key)
		return v
	})
	return found
}

func (s *Session) refuse(r Refusal) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refuseLocked(r)
}

func (s *Session) refuseLocked(r Refusal) reply {
	if s.current == nil {
		s.trial.Incomplete = true
	} else {
		s.current.noteRefusal(r)
	}
	if r.Cause == Unnamed {
		return refusal(r.What + " is not among the upstreams")
	}
	return refusal(r.What)
}

func (s *Session) noteDistrust() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.distrusted = true
}
