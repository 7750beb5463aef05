package grade

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

var (
	requestEdited  = Rule{"request-edited", Review, "A request to an upstream API has another query, header or body."}
	requestAdded   = Rule{"request-added", Review, "A sample call, or the start, sends a new request to an upstream API."}
	requestRemoved = Rule{"request-removed", Review, "A sample call, or the start, no longer sends a request to an upstream API."}
)

// requestChanges compares what the start and the sample calls send to upstream
// APIs. Where one side has no recordings at all, it says nothing of what was sent.
func requestChanges(before, after *contract.Snapshot) []Change {
	if !hasExchanges(before) || !hasExchanges(after) {
		return nil
	}
	changes := exchangeChanges(contract.Call{}, "start-up request ", before.Startup, after.Startup)
	pairs, _ := pairCalls(before, after)
	for _, pair := range pairs {
		changes = append(changes, exchangeChanges(pair[1], "request ", pair[0].Exchanges, pair[1].Exchanges)...)
	}
	return changes
}

func hasExchanges(s *contract.Snapshot) bool {
	for _, c := range s.Calls {
		if len(c.Exchanges) > 0 {
			return true
		}
	}
	return len(s.Startup) > 0
}

// A request is that of an exchange, with its place in the file.
type request struct {
	contract.Exchange
	index int
	rest  *jsonv.Value
}

func requestsOf(exchanges []contract.Exchange) []request {
	requests := make([]request, len(exchanges))
	for i, e := range exchanges {
		requests[i] = request{e, i, jsonv.Of(e.Request)}
	}
	return requests
}

func exchangeChanges(call contract.Call, subject string, before, after []contract.Exchange) (changes []Change) {
	endpoint := func(r request) string { return r.Upstream + " " + r.Endpoint() }
	anyTwo := func(_, _ request) bool { return true }
	_, removed, added := match(requestsOf(before), requestsOf(after), func(r request) string { return endpoint(r) + r.rest.Key() }, anyTwo)
	pairs, removed, added := match(removed, added, endpoint, func(a, b request) bool { return jsonv.Equal(jsonv.Of(a.Response), jsonv.Of(b.Response)) })
	for _, pair := range pairs {
		was, now := pair[0], pair[1]
		for _, d := range requestDifferences("", was.rest, now.rest) {
			changes = append(changes, requestEdited.at(check.ExchangePlace(call, now.Exchange, now.index), subject+now.Endpoint()+": "+d))
		}
	}
	for _, r := range removed {
		changes = append(changes, requestRemoved.at(check.ExchangePlace(call, r.Exchange, -1), subject+r.Endpoint()+" is no longer sent"))
	}
	for _, r := range added {
		changes = append(changes, requestAdded.at(check.ExchangePlace(call, r.Exchange, r.index), subject+r.Endpoint()+" is new"))
	}
	return changes
}

// requestDifferences words each value in which two requests differ. Of a list, it
// words only the first, since one new item moves all that follow.
func requestDifferences(path string, a, b *jsonv.Value) (found []string) {
	isObject := func(v *jsonv.Value) bool { return v == nil || v.Kind() == jsonv.Object }
	if jsonv.Equal(a, b) {
		return nil
	}
	if !isObject(a) || !isObject(b) || keysOf(a, b) == nil {
		return []string{valueChange(path, a, b)}
	}
	for _, key := range keysOf(a, b) {
		found = append(found, requestDifferences(jsonv.FieldPath(path, key), a.Get(key), b.Get(key))...)
	}
	return found
}
