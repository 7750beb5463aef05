package capture

import (
	"encoding/json"
	"errors"
)

var errNotMessage = errors.New("not a JSON-RPC message")

// A message is one JSON-RPC message from a server. Its raw parts are slices of
// the bytes that it was parsed from.
type message struct {
	part
	id     json.RawMessage
	method string
	result result
	err    json.RawMessage
}

// envelope returns the message with nothing inside its result.
func (m message) envelope() json.RawMessage {
	return m.emptied(func(key string) bool { return key == "result" })
}

// A result is the result of a request.
type result struct {
	part
	values int // how many JSON values came with it
}

// parseMessages reads one message, or a batch as protocol 2025-03-26 allows.
// The error is a limitError or errNotMessage.
func parseMessages(data []byte) ([]message, error) {
	if len(data) > maxBytes {
		return nil, errMessageSize
	}
	root, values, err := outline(data)
	if _, ok := as[limitError](err); ok {
		return nil, err
	}
	parts := []part{root}
	if root.startsWith('[') {
		parts = root.parts
	}
	if err != nil || len(parts) == 0 {
		return nil, errNotMessage
	}
	batch := make([]message, len(parts))
	for i, p := range parts {
		m := message{p, p.get("id").raw, p.get("method").text(), result{p.get("result"), values}, p.get("error").raw}
		if p.get("jsonrpc").text() != "2.0" || m.method == "" && m.result.raw == nil && !present(m.err) {
			return nil, errNotMessage
		}
		batch[i] = m
	}
	return batch, nil
}
