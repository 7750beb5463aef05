package upstream

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// Traffic is what came of a session.
type Traffic struct {
	Steps []Outcome
	// Distrusted says that a client of the proxy broke off its TLS handshake.
	Distrusted bool
}

// An Outcome is what came of one step.
type Outcome struct {
	Step
	// Exchanges are what the step's file is to hold from now on: today's requests,
	// with the responses that they got.
	Exchanges []contract.Exchange

	// Changed are the requests that got the response of a recorded one, or came more
	// often than that. Unrecorded are those that got an error, and Unsent the
	// recorded ones that are left over.
	Changed, Unrecorded, Unsent []Change

	Refusals    []Refusal
	Misdirected []Misdirection
}

// A Change is a request that was sent, and the nearest recorded one. One may be missing.
type Change struct {
	Now contract.Exchange
	Was *contract.Exchange
	// Index is that of Was in its file, or -1.
	Index int
}

// A Refusal is a request that could be neither recorded nor replayed.
type Refusal struct {
	Cause Cause
	// What is the origin of an unnamed host, and else a sentence about the request.
	What string
}

// A Cause is that of a [Refusal].
type Cause int

// The causes.
const (
	Unnamed     Cause = iota + 1 // the host is not among the upstreams
	Unsupported                  // the traffic is past a limit
	Unreachable                  // the real upstream gave no response
)

// A Misdirection is a credential on its way to an upstream that it was not recorded for.
type Misdirection struct {
	Request contract.Exchange
	// Credential is its stand-in, and Owners the upstreams that it was recorded for.
	Credential string
	Owners     []string
}

// End ends the session, and returns its traffic.
func (s *Session) End() Traffic {
	s.session.CompareAndSwap(s, nil)
	s.cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	traffic := Traffic{Distrusted: s.distrusted}
	var requests []byte
	for _, st := range s.steps {
		for _, e := range st.exchanges {
			requests = append(append(append(requests, e.path...), e.written.Request...), '\n')
		}
	}
	for _, st := range s.steps {
		o := Outcome{Step: st.Step, Refusals: st.refusals, Misdirected: st.misdirected}
		if st.Record {
			o.Exchanges = s.recorded(st, func(value string) bool { return holds(requests, value) })
		} else {
			st.compare(&o)
		}
		traffic.Steps = append(traffic.Steps, o)
	}
	return traffic
}

// recorded returns the new exchanges of a step. They are sorted, since requests that
// are sent side by side arrive in any order; equal ones keep theirs.
func (s *Session) recorded(st *step, sentBack func(string) bool) (exchanges []contract.Exchange) {
	// A value may have shown itself to be a credential only after it was first seen.
	hide := s.credentials.known.Known
	sorted := make([]exchange, len(st.exchanges))
	for i, e := range st.exchanges {
		sorted[i].sent = newSent(request{e.upstream, e.method, hide(e.path), mapTexts(e.rest, hide)})
		sorted[i].response = s.maskResponse(mapTexts(e.response, hide), st.Masks, sentBack)
	}
	slices.SortStableFunc(sorted, func(a, b exchange) int {
		// A first page has fewer values than those that follow.
		return cmp.Or(strings.Compare(a.endpoint(), b.endpoint()), len(a.values)-len(b.values), strings.Compare(a.key, b.key))
	})
	if st == s.steps[0] { // which may have happened twice
		sorted = slices.CompactFunc(sorted, func(a, b exchange) bool { return a.key == b.key && jsonv.Equal(a.response, b.response) })
	}
	for _, e := range sorted {
		exchanges = append(exchanges, e.exchange(e.response))
	}
	return exchanges
}
