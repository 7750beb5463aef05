package upstream

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A comparison pairs the requests of a step that matched nothing with the recorded
// exchanges that no request matched. Each pair is one changed request. What is left
// on either side is a new request, or one that is no longer sent.
type comparison struct {
	*step
	out   *Outcome
	index map[*exchange]int // in the file
	// successors has the request that takes each paired exchange's place in the file.
	successors map[*exchange]contract.Exchange
	added      []contract.Exchange
}

// compare gives an outcome the step's changes, and the exchanges for its file.
func (st *step) compare(o *Outcome) {
	c := comparison{step: st, out: o, index: make(map[*exchange]int, len(st.exchanges)), successors: map[*exchange]contract.Exchange{}}
	for i, e := range st.exchanges {
		c.index[e] = i
	}
	for _, req := range c.pairAnswered() {
		c.pairUnrecorded(req)
	}
	for i, e := range st.exchanges {
		if successor, replaced := c.successors[e]; replaced {
			o.Exchanges = append(o.Exchanges, successor)
		} else if e.matched {
			o.Exchanges = append(o.Exchanges, e.written)
		} else {
			o.Unsent = append(o.Unsent, Change{Was: &e.written, Index: i})
		}
	}
	o.Exchanges = append(o.Exchanges, c.added...)
}

// pairAnswered pairs each request with the exchange whose response it got, and
// returns the others, without their retries.
func (c *comparison) pairAnswered() (unrecorded []*sent) {
	requests := slices.Clone(c.unmatched)
	slices.SortStableFunc(requests, func(a, b unmatchedRequest) int { return strings.Compare(a.key, b.key) })
	for _, req := range requests {
		was := req.answer
		if req.again {
			c.added = append(c.added, was.written)
			if n := len(c.out.Changed); n == 0 || c.out.Changed[n-1].Was != &was.written {
				c.out.Changed = append(c.out.Changed, Change{was.written, &was.written, c.index[was]})
			}
			continue
		}
		if was != nil && !c.isFree(was) {
			// It got the response of a request that then came after all.
			was = c.nearest(req.sent, c.byEndpoint[req.endpoint()], func(e *exchange) bool {
				return c.isFree(e) && !e.reused && jsonv.Equal(e.response, req.answer.response)
			})
		}
		switch {
		case was != nil:
			change := c.change(req.sent, was.response, was)
			c.out.Changed, c.successors[was] = append(c.out.Changed, change), change.Now
		case len(unrecorded) == 0 || unrecorded[len(unrecorded)-1].key != req.key:
			unrecorded = append(unrecorded, req.sent)
		}
	}
	return unrecorded
}

// pairUnrecorded pairs a request that got no response with the nearest free exchange
// of its method or path. If there is none, it is new, and is shown beside the nearest
// at its endpoint.
func (c *comparison) pairUnrecorded(req *sent) {
	was := c.nearest(req, c.exchanges, func(e *exchange) bool { return c.isFree(e) && (e.method == req.method || e.path == req.path) })
	if was != nil {
		c.successors[was] = req.exchange(nil)
	} else {
		c.added = append(c.added, req.exchange(nil))
		was = c.nearest(req, c.byEndpoint[req.endpoint()], func(*exchange) bool { return true })
	}
	c.out.Unrecorded = append(c.out.Unrecorded, c.change(req, nil, was))
}

func (c *comparison) isFree(e *exchange) bool {
	_, paired := c.successors[e]
	return !e.matched && !paired
}

func (c *comparison) change(req *sent, response *jsonv.Value, was *exchange) Change {
	if was == nil {
		return Change{Now: req.exchange(response), Index: -1}
	}
	return Change{req.exchange(response), &was.written, c.index[was]}
}
