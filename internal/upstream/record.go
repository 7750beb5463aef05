package upstream

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// An outgoing is a request on its way to a real upstream.
type outgoing struct {
	*http.Request
	body  []byte // decoded
	to    *site
	local bool
}

// record sends a request to its upstream, and adds the exchange to a step.
func (s *Session) record(st *step, req *sent, p *hider, out outgoing) reply {
	e := &exchange{sent: req, matched: true}
	st.add(e) // now, so that equal requests keep their order
	var answer reply
	answer, e.response = s.forward(st, req, p, out)
	e.written = req.exchange(e.response)
	return answer
}

// forward sends a request to its upstream, without the session's lock. It returns
// the reply, and the response as it is recorded or nil.
//
// The reply is made from the recorded form too, but for its credentials. So the
// server sees today what it will see in every replay, and gives the same result.
func (s *Session) forward(st *step, req *sent, p *hider, out outgoing) (reply, *jsonv.Value) {
	s.underWay++
	s.mu.Unlock()
	got, failure := s.fetch(out, req.method+" "+req.path)
	s.mu.Lock()
	s.underWay, s.lastHeard = s.underWay-1, time.Now()
	if failure.What != "" {
		failure.What = s.credentials.known.Text(failure.What)
		st.noteRefusal(failure)
		return refusal(failure.What), nil
	}
	response := mapTexts(writeResponse(req.method, got), s.withNames)
	answer := readResponse(mapTexts(response, func(text string) string { return s.withAddresses(text, out.local) }))
	if cookies := got.header["Set-Cookie"]; cookies != nil {
		answer.header["Set-Cookie"] = cookies
		p.cookies((&http.Response{Header: got.header}).Cookies())
	}
	s.served = append(s.served, answer.body)
	return answer, p.response(req.request, response)
}

// fetch makes the one real request. It follows no redirect: that is the server's to do.
func (s *Session) fetch(out outgoing, endpoint string) (reply, Refusal) {
	limit := s.timeout / 2
	ctx, cancel := context.WithTimeout(s.alive, limit)
	defer cancel()
	address := *out.URL
	address.Scheme, address.Host, _ = strings.Cut(out.to.origin, "://")
	// A link that the server got from us may be going back to the API.
	for _, site := range s.sites {
		address.RawQuery = replaceURL(address.RawQuery, url.QueryEscape(site.local), url.QueryEscape(site.origin))
	}
	address.RawQuery = s.withRealAddresses(address.RawQuery)
	request, err := http.NewRequestWithContext(ctx, out.Method, address.String(), strings.NewReader(s.withRealAddresses(string(out.body))))
	if err != nil {
		return reply{}, Refusal{Unreachable, endpoint + " is not a valid request"}
	}
	for name, values := range out.Header {
		// Left to itself, the transport asks only for an encoding that we can decode.
		lower := strings.ToLower(name)
		if !listed(connectionHeaders+" content-length content-encoding", lower) && (lower != "accept-encoding" || out.Header.Get(name) == "identity") {
			request.Header[name] = values
		}
	}
	response, err := s.real.RoundTrip(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return reply{}, Refusal{Unreachable, fmt.Sprintf("%s got no response from %s within %s, which is half the timeout", endpoint, out.to.origin, limit)}
	} else if err != nil {
		return reply{}, Refusal{Unreachable, fmt.Sprintf("%s did not reach %s: %v", endpoint, out.to.origin, err)}
	}
	defer response.Body.Close() //nolint:errcheck // only read from
	body, err := readBody(response.Body, response.Header.Get("Content-Encoding"))
	switch isStream := strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream"); {
	case err == nil:
		return reply{response.StatusCode, response.Header, body}, Refusal{}
	case ctx.Err() != nil:
		return reply{}, Refusal{Unsupported, fmt.Sprintf("the response to %s is an endless stream, or one that takes more than %s, which is half the timeout", endpoint, limit)}
	case isStream && errors.Is(err, errTooLarge):
		return reply{}, Refusal{Unsupported, fmt.Sprintf("the response to %s is an endless stream, or one that %v", endpoint, err)}
	}
	return reply{}, Refusal{Unsupported, fmt.Sprintf("the response to %s %v", endpoint, err)}
}
