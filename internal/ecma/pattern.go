// Package ecma reads a regular expression as JavaScript does under the u flag, which
// is how Ajv compiles the patterns of a JSON Schema. [Check] judges its syntax;
// [Compile] and [Respell] carry its meaning over to engines that Go can run.
//
// The grammar is that of ECMAScript 2024, as in Node 20 and 22. Inline flags and
// repeated group names, which came later, are refused.
package ecma

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Features are the constructs of a pattern that other engines lack.
type Features struct {
	// Lookaround is (?=, (?!, (?<= or (?<!.
	Lookaround bool
	// Property is \p{…} or \P{…}.
	Property bool
	// Backreference is \1 or \k<name>, and WordBoundary is \b or \B.
	Backreference, WordBoundary bool
}

// Check returns the features of a pattern, and the first reason for which
// JavaScript would refuse it. Features past that reason are not seen.
func Check(pattern string) (Features, error) {
	s := scanner{rest: pattern, names: map[string]bool{}}
	for s.rest != "" && s.err == nil {
		s.term()
	}
	s.finish()
	return s.Features, s.err
}

type scanner struct {
	Features
	rest       string
	err        error
	repeatable bool   // a quantifier may come next
	open       []bool // for each open group, whether it may be repeated
	groups     int
	names      map[string]bool
	// References may come before their groups, so they are judged last.
	highestRef int
	namedRefs  []string
}

const eof = -1

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

func (s *scanner) next() rune {
	if s.rest == "" {
		return eof
	}
	r, size := utf8.DecodeRuneInString(s.rest)
	s.rest = s.rest[size:]
	return r
}

func (s *scanner) skip(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) atDigit() bool { return s.rest != "" && '0' <= s.rest[0] && s.rest[0] <= '9' }

// number reads decimal digits, and saturates as JavaScript engines do.
func (s *scanner) number() (n int, found bool) {
	for ; s.atDigit(); found = true {
		n = int(min(int64(n)*10+int64(s.next()-'0'), math.MaxInt32))
	}
	return n, found
}

func (s *scanner) term() {
	repeatable := s.repeatable
	s.repeatable = false
	switch r := s.next(); r {
	case '|', '^', '$':
	case '(':
		s.open = append(s.open, s.groupStart())
	case ')':
		if len(s.open) == 0 {
			s.fail(") closes no group")
			return
		}
		s.repeatable, s.open = s.open[len(s.open)-1], s.open[:len(s.open)-1]
	case '*', '+', '?', '{':
		if r == '{' {
			s.counts()
		}
		if !repeatable {
			s.fail("%c has nothing to repeat", r)
		}
		s.skip("?")
	case '}', ']':
		s.fail(`a lone %c must be written \%[1]c`, r)
	case '[':
		s.class()
		s.repeatable = true
	case '\\':
		s.repeatable = s.atomEscape()
	default:
		s.repeatable = true
	}
}

// counts reads the rest of {n}, {n,} or {n,m}.
func (s *scanner) counts() {
	least, found := s.number()
	if s.skip(",") {
		if most, bounded := s.number(); bounded && most < least {
			s.fail("{%d,%d} is out of order", least, most)
		}
	}
	if !found || !s.skip("}") {
		s.fail(`a { that starts no count must be written \{`)
	}
}

// groupStart reads what follows "(", and reports whether the group may be repeated.
func (s *scanner) groupStart() (repeatable bool) {
	switch {
	case s.skip("?:"):
	case s.skip("?="), s.skip("?!"), s.skip("?<="), s.skip("?<!"):
		s.Lookaround = true
		return false
	case s.skip("?<"):
		name := s.groupName()
		if s.names[name] {
			s.fail("two groups are named %q", name)
		}
		s.names[name] = true
		s.groups++
	case s.skip("?P<"):
		s.fail("(?P<name> must be written (?<name>")
	case s.skip("?"):
		s.fail("(? starts an inline flag or a kind of group that it lacks")
	default:
		s.groups++
	}
	return true
}

// groupName reads an identifier and the ">" after it.
func (s *scanner) groupName() string {
	var name []rune
	for len(name) == 0 || !s.skip(">") {
		r := s.next()
		if r == '\\' && s.skip("u") {
			r = s.unicodeEscape()
		}
		starts := r == '$' || r == '_' || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start)
		continues := unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc, unicode.Other_ID_Continue, unicode.Join_Control)
		if !starts && (!continues || len(name) == 0) {
			s.fail("the name of a group is not an identifier")
			break
		}
		name = append(name, r)
	}
	return string(name)
}

// class reads the rest of a character class.
func (s *scanner) class() {
	s.skip("^")
	for s.err == nil && !s.skip("]") {
		low := s.classAtom()
		if strings.HasPrefix(s.rest, "-]") || !s.skip("-") {
			continue
		}
		switch high := s.classAtom(); {
		case low == anySet || high == anySet:
			s.fail(`a range cannot start or end at a class such as \w; write the hyphen last`)
		case low > high:
			s.fail("the range %q-%q is out of order", low, high)
		}
	}
}

func (s *scanner) classAtom() rune {
	switch r := s.next(); {
	case r == eof:
		s.fail("[ is never closed")
		return r
	case r != '\\':
		return r
	case s.skip("b"):
		return '\b'
	case s.skip("-"):
		return '-'
	}
	return s.escape()
}

func (s *scanner) finish() {
	if s.err == nil && len(s.open) > 0 {
		s.err = errors.New("( is never closed")
	}
	if s.highestRef > s.groups {
		s.fail(`\%d refers to no group`, s.highestRef)
	}
	for _, name := range s.namedRefs {
		if !s.names[name] {
			s.fail(`\k<%s> refers to no group`, name)
		}
	}
}
