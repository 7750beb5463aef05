package upstream

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

// A Fault is a way in which an upstream can fail. It completes "the upstream ...".
type Fault string

// The faults.
const (
	NoFault      Fault = ""
	Unauthorized Fault = "answers 401"
	RateLimited  Fault = "answers 429"
	ServerError  Fault = "answers 500"
	Dropped      Fault = "drops the connection"
	NotJSON      Fault = "sends a body that is not JSON"
)

// Faults returns them all. Those come last that a client may remember, and send
// no more requests after.
func Faults() []Fault { return []Fault{NotJSON, Dropped, ServerError, Unauthorized, RateLimited} }

// A Trial is the traffic of a call that is no sample call, such as a repeat or a
// probe. It is answered from the recordings, and is recorded nowhere.
type Trial struct {
	// Requests have no responses. Key is the same for trials with the same requests.
	Requests []contract.Exchange
	Key      string
	// Incomplete says that some request had no recording, and so got an error.
	Incomplete bool
	// Faulted says that some request was answered with the fault.
	Faulted bool
	// Credentials are the values of those that the server has.
	Credentials []string
}

type trial struct {
	Trial
	step      *step
	arguments json.RawMessage
	fault     Fault
	keys      []string
	// next is, for each key, how many of its exchanges have been used.
	next map[string]int
}

// Try runs call, which is like that of the given step but has the given arguments.
// With a fault, that is the answer to its requests. No step may be under way.
func (s *Session) Try(step int, arguments json.RawMessage, fault Fault, call func()) Trial {
	t := &trial{step: s.steps[step], arguments: arguments, fault: fault}
	s.mu.Lock()
	s.trial = t
	s.mu.Unlock()
	call()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trial = &trial{step: s.steps[0]}
	for _, name := range slices.Sorted(maps.Keys(s.credentials.variables)) {
		if secret.MeansCredential(name) { // it may be in a path, where no name shows it
			t.Credentials = append(t.Credentials, s.credentials.variables[name])
		}
	}
	slices.Sort(t.keys)
	t.Key = strings.Join(t.keys, "\n")
	return t.Trial
}

func (t *trial) answer(s *Session, req *sent, carried []string, local bool) reply {
	if len(t.keys) < MaxExchanges {
		t.Requests, t.keys = append(t.Requests, req.exchange(nil)), append(t.keys, req.key)
		t.Credentials = append(t.Credentials, carried...)
	}
	var found *exchange
	if key, same := s.candidates(t.step, req); same != nil {
		if t.next == nil {
			t.next = map[string]int{}
		}
		found = same[min(t.next[key], len(same)-1)]
		t.next[key]++
	} else if i := slices.IndexFunc(t.step.unmatched, func(o unmatchedRequest) bool { return o.key == req.key }); i >= 0 {
		found = t.step.unmatched[i].answer // as the sample call was answered
	} else {
		found = s.anywhere(req)
	}
	// A token is left to be had, so that the fault reaches the tool's own request.
	if t.fault != NoFault && !req.isTokenRequest() && (t.fault != NotJSON || found != nil && bodyOf(found.response).Key == jsonBody) {
		t.Faulted = true
		return t.fault.reply()
	}
	if found == nil || found.response == nil {
		t.Incomplete = true
		return refusal(req.method + " " + req.path + " has no recording")
	}
	return s.replyWith(found, local)
}

func (f Fault) reply() reply {
	r := reply{header: http.Header{"Content-Type": {impliedType(jsonBody)}}}
	switch f {
	case Dropped:
		return reply{}
	case NotJSON:
		return reply{http.StatusOK, http.Header{"Content-Type": {"text/html"}}, []byte("<html><body>Down for maintenance</body></html>\n")}
	case Unauthorized:
		r.status = http.StatusUnauthorized
	case RateLimited:
		r.status = http.StatusTooManyRequests
		r.header.Set("Retry-After", "0")
	default:
		r.status = http.StatusInternalServerError
	}
	r.body = []byte(`{"message":"` + http.StatusText(r.status) + `"}`)
	return r
}
