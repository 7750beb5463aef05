// Package regular searches for a string that some patterns match and others do
// not. That gives examples of a pattern, and shows when one includes another.
package regular

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
)

// workLimit is the most instructions that one search may visit.
const workLimit = 500_000

// A Query describes strings. Its patterns match anywhere unless anchored.
type Query struct {
	// Match lists patterns that must all match, and Avoid those that must not.
	Match, Avoid []string
	// Min and Max bound the length, in characters.
	Min, Max int
}

// An Outcome is how a search ended.
type Outcome int

// None is a proof that no string fits. Unknown means that the search gave up.
const (
	Found Outcome = iota
	None
	Unknown
)

// Find returns a shortest string that fits q. Patterns that are not regular,
// such as those with lookahead, are left out of the search: None still holds,
// but the caller has to check a string that was found.
func Find(q Query) (string, Outcome) {
	s := search{machines: append(compile(q.Match, true), compile(q.Avoid, false)...)}
	letters := alphabet(s.machines)
	queue := []*state{{last: -1, threads: make([][]uint32, len(s.machines))}}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.length >= q.Min && at.length <= q.Max && s.accepts(at) {
			return at.text(), Found
		}
		if s.work > workLimit {
			return "", Unknown
		}
		if at.length >= q.Max {
			continue
		}
		for _, letter := range letters {
			if next := s.advance(at, letter); next != nil {
				if key := next.key(q.Min); !seen[key] {
					seen[key] = true
					queue = append(queue, next)
				}
			}
		}
	}
	return "", None
}

// A search runs all the machines side by side, breadth first.
type search struct {
	machines []*machine
	work     int
}

// A state is where each machine stands after some text.
type state struct {
	before  *state
	last    rune // -1 at the start
	length  int
	threads [][]uint32
}

// advance returns the state after one more letter, or nil if a pattern to
// avoid has matched.
func (s *search) advance(at *state, letter rune) *state {
	next := &state{at, letter, at.length + 1, make([][]uint32, len(s.machines))}
	s.work += 8
	for i, m := range s.machines {
		threads, matched := m.step(at.threads[i], at.last, letter, &s.work)
		if matched && !m.wanted {
			return nil
		}
		next.threads[i] = threads
	}
	return next
}

func (s *search) accepts(at *state) bool {
	for i, m := range s.machines {
		if _, matched := m.step(at.threads[i], at.last, -1, &s.work); matched != m.wanted {
			return false
		}
	}
	return true
}

// key is the same for two states that have the same future.
func (at *state) key(minLength int) string {
	key := binary.AppendUvarint([]byte{byte(syntax.EmptyOpContext(at.last, -1))}, uint64(min(at.length, minLength)))
	for _, threads := range at.threads {
		key = binary.AppendUvarint(key, uint64(len(threads)))
		for _, pc := range threads {
			key = binary.AppendUvarint(key, uint64(pc))
		}
	}
	return string(key)
}

func (at *state) text() string {
	var text []rune
	for ; at.before != nil; at = at.before {
		text = append(text, at.last)
	}
	slices.Reverse(text)
	return string(text)
}
