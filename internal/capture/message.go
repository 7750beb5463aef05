package capture

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
)

var errNotMessage = errors.New("not a JSON-RPC message")

// A message is one JSON-RPC message from a server. Its raw parts are slices of
// the bytes that it was parsed from.
type message struct {
	id     json.RawMessage
	method string
	result result
	err    json.RawMessage
}

// A result is the result of a request, split as far as a listing needs.
type result struct {
	raw    json.RawMessage
	fields []field
	values int // how many JSON values it holds
}

// A field is one member of a result.
type field struct {
	key   string
	value json.RawMessage
	// entries are the items of a list of tools, prompts, resources or templates.
	entries []entry
}

// An entry is one item of any list. Tools need no conversion.
type entry = contract.Tool

// get returns the last field with the given key.
func (r result) get(key string) field {
	for _, f := range slices.Backward(r.fields) {
		if f.key == key {
			return f
		}
	}
	return field{}
}

// without returns the result less one of its members.
func (r result) without(key string) json.RawMessage {
	object := []byte{'{'}
	for _, f := range r.fields {
		if f.key == key {
			continue
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = append(append(append(object, quote(f.key)...), ':'), f.value...)
	}
	return append(object, '}')
}

// parseMessages reads one message, or a batch as protocol 2025-03-26 allows.
// The error is a limitError or errNotMessage.
func parseMessages(data []byte) ([]message, error) {
	if len(data) > maxBytes {
		return nil, errMessageSize
	}
	var batch []message
	err := scan(data, func(s *scanner) {
		read := func() { batch = appendEntry(s, batch, s.message()) }
		if s.first == '[' {
			s.array(read)
		} else {
			read()
		}
	})
	if _, ok := as[limitError](err); ok {
		return nil, err
	}
	if err != nil || len(batch) == 0 {
		return nil, errNotMessage
	}
	return batch, nil
}

func (s *scanner) message() (m message) {
	version := ""
	s.object(func(key []byte) {
		switch text(key) {
		case "jsonrpc":
			version = text(s.value())
		case "id":
			m.id = s.value()
		case "method":
			m.method = text(s.value())
		case "result":
			m.result = s.result()
		case "error":
			m.err = s.value()
		default:
			s.skip()
		}
	})
	if version != "2.0" || m.method == "" && m.result.raw == nil && !present(m.err) {
		s.fail(errNotMessage)
	}
	return m
}

func (s *scanner) result() (r result) {
	start, before := s.start, s.values
	s.object(func(key []byte) {
		f, start := field{key: text(key)}, s.start
		switch f.key {
		case toolList.key, promptList.key, resourceList.key, templateList.key:
			s.array(func() { f.entries = appendEntry(s, f.entries, s.entry()) })
		default:
			s.skip()
		}
		f.value = s.since(start)
		r.fields = appendEntry(s, r.fields, f)
	})
	r.raw, r.values = s.since(start), s.values-before
	return r
}

func (s *scanner) entry() (e entry) {
	start := s.start
	s.object(func(key []byte) {
		if value := s.value(); text(key) == "name" {
			e.Name = text(value)
		}
	})
	e.Raw = s.since(start)
	return e
}

// appendEntry is append, up to the limit on entries.
func appendEntry[T any](s *scanner, list []T, item T) []T {
	if len(list) == MaxEntries {
		s.fail(errEntries)
	}
	return append(list, item)
}
