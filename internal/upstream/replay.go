package upstream

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A sent is a request that is ready to be matched.
type sent struct {
	request
	values []field
	key    string
	// looseKey is set if a mask has hidden something: see [Session.looseKey].
	looseKey string
}

func newSent(r request) *sent {
	values := r.fields()
	return &sent{request: r, values: values, key: keyOf(r, values)}
}

// An exchange is a request with its response, which may be nil.
type exchange struct {
	*sent
	response *jsonv.Value
	// written is the exchange as its file has it.
	written contract.Exchange
	// matched says that the recorded request has come, and reused that a changed
	// request has been given the response.
	matched, reused bool
}

// An unmatchedRequest equals no recorded one.
type unmatchedRequest struct {
	*sent
	// answer is the exchange whose response it got, or nil.
	answer *exchange
	// again says that it is that exchange's request, sent once more than is recorded.
	again bool
}

// A step is a [Step] under way.
type step struct {
	Step
	// exchanges are the recorded ones, old or new, and the maps lead to them.
	exchanges         []*exchange
	byKey, byEndpoint map[string][]*exchange
	byLooseKey        map[string][]*exchange // filled when it is first needed
	// next is, for each key, how many of its exchanges are known to be matched.
	next map[string]int

	requests, matched int
	unmatched         []unmatchedRequest
	refusals          []Refusal
	misdirected       []Misdirection
}

func (st *step) add(e *exchange) {
	if st.byKey == nil {
		st.byKey, st.byEndpoint, st.next = map[string][]*exchange{}, map[string][]*exchange{}, map[string]int{}
	}
	st.exchanges = append(st.exchanges, e)
	st.byKey[e.key] = append(st.byKey[e.key], e)
	st.byEndpoint[e.endpoint()] = append(st.byEndpoint[e.endpoint()], e)
}

// candidates returns the recorded exchanges that a request matches, in order.
func (s *Session) candidates(st *step, req *sent) (key string, found []*exchange) {
	if found = st.byKey[req.key]; found != nil || req.looseKey == "" {
		return req.key, found
	}
	// A value that the server made up may have been spared in the recording: because a
	// response had echoed it, or because the mask is newer than the recording.
	if st.byLooseKey == nil {
		st.byLooseKey = map[string][]*exchange{}
		for _, e := range st.exchanges {
			key := s.looseKey(e.request, st.Masks)
			st.byLooseKey[key] = append(st.byLooseKey[key], e)
		}
	}
	return "loose " + req.key, slices.DeleteFunc(slices.Clone(st.byLooseKey[req.looseKey]), func(e *exchange) bool { return !st.differsOnlyInMadeUp(e.sent, req) })
}

// differsOnlyInMadeUp reports whether two requests agree in the values that the server
// was given. One that it makes up today must not take the place of an argument.
func (st *step) differsOnlyInMadeUp(recorded, req *sent) bool {
	agree := true
	compare := func(was, now string) {
		agree = agree && (was == now || placeholder().MatchString(was) || placeholder().MatchString(now) && !holds(st.Arguments, was))
	}
	// The two have the same loose key, but a mask may have taken slashes with it.
	was, now := strings.Split(recorded.path, "/"), strings.Split(req.path, "/")
	for i := 0; i < len(was) && len(was) == len(now); i++ {
		compare(was[i], now[i])
	}
	eachDifference(recorded.values, req.values, func(was, now field) {
		if was.path != "" && now.path != "" {
			compare(strings.Trim(was.value, `"`), now.value)
		}
	})
	return agree
}

// replay returns the exchange whose response answers a request, or nil.
//
// Requests that differ match in any order, and equal ones in the order of the
// recording. A changed request borrows the response of the nearest one at its
// endpoint, so that the call goes on and shows all of its changes at once.
func (s *Session) replay(st *step, req *sent) *exchange {
	key, same := s.candidates(st, req)
	for ; st.next[key] < len(same); st.next[key]++ {
		if e := same[st.next[key]]; !e.matched && e.response != nil {
			e.matched = true
			st.matched++
			return e
		}
	}
	// When a token runs out is up to the clock, so it may be asked for at any time.
	if req.isTokenRequest() {
		if e := s.anywhere(req); e != nil {
			return e
		}
	}
	// A server is started twice if it does not speak the first protocol version tried.
	if st == s.steps[0] && same != nil && same[len(same)-1].response != nil {
		return same[len(same)-1]
	}
	o := unmatchedRequest{sent: req}
	o.answer = st.nearest(req, st.byEndpoint[req.endpoint()], func(e *exchange) bool { return !e.matched && !e.reused && e.response != nil })
	if o.answer != nil {
		o.answer.reused = true
	} else if same != nil && same[len(same)-1].response != nil {
		o.answer, o.again = same[len(same)-1], true
	}
	st.unmatched = append(st.unmatched, o)
	return o.answer
}

// anywhere returns an exchange of any step that a request matches, or nil.
func (s *Session) anywhere(req *sent) *exchange {
	for _, st := range s.steps {
		if _, same := s.candidates(st, req); same != nil && same[len(same)-1].response != nil {
			return same[len(same)-1]
		}
	}
	return nil
}

// nearest returns the free exchange whose request differs least from req, or nil. Of
// two that differ as much, it prefers one that differs in the call's arguments: a
// filter that is dropped is likelier than a jump to the second page.
func (st *step) nearest(req *sent, exchanges []*exchange, free func(*exchange) bool) (best *exchange) {
	const ordinary, inArgument = 100, 99 // what one difference counts
	least := 0
	for _, e := range exchanges {
		if !free(e) {
			continue
		}
		distance := 0
		for _, same := range [...]bool{e.upstream == req.upstream, e.method == req.method, e.path == req.path} {
			if !same {
				distance += ordinary
			}
		}
		eachDifference(e.values, req.values, func(was, _ field) {
			if holds(st.Arguments, strings.Trim(was.value, `"`)) {
				distance += inArgument
			} else {
				distance += ordinary
			}
		})
		if best == nil || distance < least {
			best, least = e, distance
		}
	}
	return best
}

func (st *step) noteRefusal(r Refusal) {
	const most = 100
	if len(st.refusals) < most && !slices.Contains(st.refusals, r) {
		st.refusals = append(st.refusals, r)
	}
}

func (st *step) noteMisdirected(req *sent, k *credentials) {
	for _, standIn := range k.misdirected(req.request) {
		known := func(m Misdirection) bool { return m.Credential == standIn && m.Request.Upstream == req.upstream }
		if !slices.ContainsFunc(st.misdirected, known) {
			st.misdirected = append(st.misdirected, Misdirection{req.exchange(nil), standIn, k.owners[standIn]})
		}
	}
}
