package capture

import (
	stdjson "encoding/json"
	"errors"

	"github.com/segmentio/encoding/json"
)

var errSyntax = errors.New("invalid JSON")

// A scanner checks JSON in one pass and hands out slices of it. Its methods
// start on the first token of a value and stop on the last.
type scanner struct {
	data       []byte
	start, end int  // of the current token
	first      byte // of the current token, or 0 after a fault
	depth      int
	values     int  // inside arrays and objects, so far
	inStrings  bool // count the values of JSON that strings hold, too
	err        error
}

// scan reads a whole document with read, which must consume one value.
func scan(data []byte, read func(*scanner)) error {
	s := &scanner{data: data}
	s.next()
	read(s)
	if s.err == nil && skipSpace(data, s.end) < len(data) {
		return errSyntax
	}
	return s.err
}

func (s *scanner) next() {
	if s.err != nil {
		return
	}
	s.start = skipSpace(s.data, s.end)
	if s.end = s.start + tokenLength(s.data[s.start:]); s.end == s.start {
		s.fail(errSyntax)
		return
	}
	s.first = s.data[s.start]
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.first, s.err = 0, err
	}
}

// since returns the bytes from an offset to the end of the current token.
func (s *scanner) since(start int) []byte {
	if s.err != nil {
		return nil
	}
	return s.data[start:s.end:s.end]
}

// value returns any value, whole.
func (s *scanner) value() []byte {
	start := s.start
	s.skip()
	return s.since(start)
}

func (s *scanner) skip() {
	switch s.first {
	case '{':
		s.object(func([]byte) { s.skip() })
	case '[':
		s.array(s.skip)
	case '"':
		if s.inStrings {
			s.countHeld()
		}
	case '}', ']', ',', ':':
		s.fail(errSyntax)
	}
}

// countHeld counts the values of the JSON that the current string holds, if any.
func (s *scanner) countHeld() {
	held := &scanner{data: []byte(text(s.since(s.start))), depth: s.depth, values: s.values, inStrings: true}
	held.next()
	if held.skip(); held.err == nil {
		s.values = held.values
	} else if errors.Is(held.err, errValues) {
		s.fail(errValues)
	}
}

// checkHeldValues holds a result to the limit on values with the JSON in its
// strings counted in, since goldens and masks read that as JSON.
func checkHeldValues(result []byte) error {
	if len(result) <= MaxValues {
		return nil
	}
	return scan(result, func(s *scanner) {
		s.inStrings = true
		s.skip()
	})
}

// object calls visit at the value of each member, with the key as written.
// Any other kind of value is skipped.
func (s *scanner) object(visit func(key []byte)) {
	if s.first != '{' {
		s.skip()
		return
	}
	s.children('}', func() {
		key := s.since(s.start)
		s.pass('"')
		s.pass(':')
		if s.err == nil {
			visit(key)
		}
	})
}

// array calls visit at each item. Any other kind of value is skipped.
func (s *scanner) array(visit func()) {
	if s.first != '[' {
		s.skip()
		return
	}
	s.children(']', visit)
}

func (s *scanner) children(closer byte, visit func()) {
	if s.depth++; s.depth > maxDepth {
		s.fail(errDepth)
	}
	s.next()
	for n := 0; s.err == nil && s.first != closer; n++ {
		if n > 0 {
			s.pass(',')
		}
		if s.values++; s.values > MaxValues {
			s.fail(errValues)
		}
		visit()
		s.next()
	}
	s.depth--
}

// pass steps over a token that must start with the given byte.
func (s *scanner) pass(first byte) {
	if s.first != first {
		s.fail(errSyntax)
	}
	s.next()
}

// member returns the value of a key in an object, or nil. As in JavaScript,
// case matters, and the last of two equal keys counts.
func member(object []byte, name string) (value stdjson.RawMessage) {
	eachMember(object, func(key string, v []byte) {
		if key == name {
			value = v
		}
	})
	return value
}

// eachMember visits the members of JSON that has been checked before.
func eachMember(object []byte, visit func(key string, value []byte)) {
	_ = scan(object, func(s *scanner) {
		s.object(func(key []byte) { visit(text(key), s.value()) })
	})
}

// text returns the content of a JSON string, and "" for any other value.
func text(value []byte) (s string) {
	if len(value) > 0 && value[0] == '"' {
		_ = json.Unmarshal(value, &s) // A checked string always decodes.
	}
	return s
}

// quote returns s as a JSON string.
func quote(s string) []byte { return json.AppendEscape(nil, s, 0) }

// present reports whether a value is neither absent nor null.
func present(value []byte) bool { return len(value) > 0 && string(value) != "null" }
