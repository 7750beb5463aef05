package fakeserver

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/segmentio/encoding/json"
)

// A store is the state of the random mode.
type store struct {
	tools []raw // shuffled once, so that pages fit together

	mu    sync.Mutex
	items map[string]raw
}

func newStore() *store {
	s := &store{items: map[string]raw{}}
	tools := []raw{
		tool("create", "Creates an item.", "title", false),
		tool("get", "Gets an item by its ID.", "id", true),
		tool("list", "Lists all the items.", "", true),
	}
	for _, t := range shuffled(tools) {
		s.tools = append(s.tools, shuffleKeys(t))
	}
	for _, title := range []string{"alpha", "beta", "gamma"} {
		s.create(title)
	}
	return s
}

func (s *store) catalog(r *request) *catalog {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &catalog{Tools: s.tools, Results: map[string]raw{}}
	switch name := r.Params.Name; name {
	case "create":
		c.Results[name] = dataResult(s.create(r.argument("title")))
	case "get":
		c.Results[name] = raw(`{"content":[{"type":"text","text":"No such item."}],"isError":true}`)
		if item, ok := s.items[r.argument("id")]; ok {
			c.Results[name] = dataResult(item)
		}
	case "list":
		var items []raw
		for _, item := range s.items {
			items = append(items, item)
		}
		c.Results[name] = dataResult(rawf(`{"items":%s,"at":%q}`, encode(shuffled(items)), randomTime()))
	}
	return c.complete()
}

func (s *store) create(title string) raw {
	id := fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", rand.Uint32(), rand.N(1<<16), rand.N(1<<12), rand.N(1<<12), rand.Int64N(1<<48))
	s.items[id] = rawf(`{"id":%q,"title":%s,"createdAt":%q}`, id, encode(title), randomTime())
	return s.items[id]
}

func randomTime() string {
	return time.Now().Add(-rand.N(24 * time.Hour)).UTC().Format(time.RFC3339Nano)
}

// dataResult gives data both as structured content and as text.
func dataResult(data raw) raw {
	data = shuffleKeys(data)
	return rawf(`{"content":[{"type":"text","text":%s}],"structuredContent":%s}`, encode(string(data)), data)
}

func shuffled[T any](items []T) []T {
	items = slices.Clone(items)
	rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// shuffleKeys writes every object in a value in the order of a Go map.
func shuffleKeys(data raw) raw {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		panic(err)
	}
	data, err := json.Append(nil, value, 0)
	if err != nil {
		panic(err)
	}
	return data
}
