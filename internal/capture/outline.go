package capture

import (
	"bytes"
	"errors"
	"slices"

	"github.com/segmentio/encoding/json"
)

var errSyntax = errors.New("invalid JSON")

// A part is a JSON value as it was received, split only as far as the members of
// a list's entries. The checks parse the rest, so a whole tree would be built twice.
type part struct {
	key   string          // if it is a member of an object
	raw   json.RawMessage // a slice of what was split, or nil for an absent value
	parts []part
}

// outline splits a JSON document, and counts the values inside it.
func outline(data []byte) (root part, values int, err error) {
	s := splitter{data: data, tokens: json.NewTokenizer(data)}
	s.next()
	root.raw, root.parts = s.value(true)
	s.expect(!s.tokens.Next() && s.tokens.Err == nil)
	return root, s.values, s.err
}

// A splitter checks the grammar, of which the tokenizer knows nothing.
type splitter struct {
	data          []byte
	tokens        *json.Tokenizer
	depth, values int
	err           error
}

func (s *splitter) next() { s.expect(s.tokens.Next()) }

func (s *splitter) expect(ok bool) {
	if !ok && s.err == nil {
		s.err = errSyntax
	}
}

// value reads the value that starts at the current token, and stops on its last.
func (s *splitter) value(split bool) (raw []byte, parts []part) {
	start := len(s.data) - s.tokens.Remaining() - len(s.tokens.Value)
	switch s.tokens.Delim {
	case '{':
		parts = s.children('}', split)
	case '[':
		parts = s.children(']', split)
	default:
		s.expect(s.tokens.Delim == 0)
	}
	if s.err != nil {
		return nil, nil
	}
	return slices.Clip(s.data[start : len(s.data)-s.tokens.Remaining()]), parts
}

func (s *splitter) children(closer json.Delim, split bool) (parts []part) {
	if s.depth++; s.depth > maxDepth {
		s.err = errDepth
	}
	s.next()
	for first := true; s.err == nil && s.tokens.Delim != closer; first = false {
		if !first {
			s.expect(s.tokens.Delim == ',')
			s.next()
		}
		var child part
		if closer == '}' {
			s.expect(s.tokens.Kind().Class() == json.String)
			if split && s.err == nil {
				child.key = string(s.tokens.String())
			}
			s.expect(s.tokens.Next() && s.tokens.Delim == ':')
			s.next()
		}
		if child.raw, child.parts = s.value(split && leadsToEntries(child.key)); split {
			parts = append(parts, child)
		}
		if s.values++; s.values > MaxValues {
			s.err = errValues
		} else if len(parts) > MaxEntries {
			s.err = errEntries
		}
		s.next()
	}
	s.depth--
	return parts
}

// leadsToEntries reports whether a key is on the way from a message to the
// entries of a list. The items of an array have the empty key.
func leadsToEntries(key string) bool { return key == "" || key == "result" || isList(key) }

// get returns a member of an object. As in JavaScript, case matters, and the last
// of two equal keys counts.
func (p part) get(key string) part {
	for _, member := range slices.Backward(p.parts) {
		if member.key == key {
			return member
		}
	}
	return part{}
}

// text returns the content of a string, and "" for any other value.
func (p part) text() string { return unquote(p.raw) }

func (p part) startsWith(c byte) bool { return len(p.raw) > 0 && p.raw[0] == c }

// emptied returns an object as JSON, with nothing inside the arrays and objects
// that are its members under the chosen keys.
func (p part) emptied(chosen func(key string) bool) json.RawMessage {
	if !p.startsWith('{') || !slices.ContainsFunc(p.parts, func(member part) bool { return chosen(member.key) }) {
		return p.raw
	}
	var members [][]byte
	for _, member := range p.parts {
		value := member.raw
		if chosen(member.key) && (member.startsWith('{') || member.startsWith('[')) {
			value = []byte{value[0], value[len(value)-1]}
		}
		members = append(members, slices.Concat(quote(member.key), []byte(":"), value))
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}

// tooManyValues reports whether JSON is past the limit on values, without the
// memory that its tree would take. With held, the JSON that its strings hold
// counts too, since goldens and masks read that as JSON.
func tooManyValues(data []byte, held bool) bool {
	return len(data) > MaxValues && countValues(data, held) > MaxValues
}

func countValues(data []byte, held bool) (values int) {
	for tokens := json.NewTokenizer(data); values <= MaxValues && tokens.Next(); {
		switch tokens.Delim {
		case ':':
			values-- // for the key
		case '{', '[', 0:
			values++
		}
		if held && tokens.Kind().Class() == json.String {
			inner := tokens.String()
			if _, _, err := outline(inner); err == nil || errors.Is(err, errValues) || errors.Is(err, errEntries) {
				values += countValues(inner, held) - 1
			}
		}
	}
	return values
}

// unquote returns the content of a JSON string, and "" for any other value.
func unquote(value []byte) (s string) {
	if len(value) > 0 && value[0] == '"' {
		_ = json.Unmarshal(value, &s) // A checked string always decodes.
	}
	return s
}

// quote returns s as a JSON string.
func quote(s string) []byte { return json.AppendEscape(nil, s, 0) }

// present reports whether a value is neither absent nor null.
func present(value []byte) bool { return len(value) > 0 && string(value) != "null" }
