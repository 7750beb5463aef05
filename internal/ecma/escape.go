package ecma

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// anySet stands for an escape that matches a set of characters, such as \d.
const anySet = -2

// atomEscape reads what follows a backslash outside a class, and reports
// whether it may be repeated.
func (s *scanner) atomEscape() (repeatable bool) {
	switch {
	case s.skip("b"), s.skip("B"):
		s.WordBoundary = true
		return false
	case s.skip("k<"):
		s.Backreference = true
		s.namedRefs = append(s.namedRefs, s.groupName())
	case s.atDigit() && s.rest[0] != '0':
		s.Backreference = true
		n, _ := s.number()
		s.highestRef = max(s.highestRef, n)
	default:
		s.escape()
	}
	return true
}

// escape reads what follows a backslash, and returns the character it stands for.
func (s *scanner) escape() rune {
	r := s.next()
	switch r {
	case eof:
		s.fail(`the pattern ends in \`)
		return r
	case '^', '$', '\\', '.', '*', '+', '?', '(', ')', '[', ']', '{', '}', '|', '/':
		return r
	case 'd', 'D', 's', 'S', 'w', 'W':
		return anySet
	case 'p', 'P':
		s.property()
		return anySet
	case 't', 'n', 'v', 'f', 'r':
		return '\t' + rune(strings.IndexRune("tnvfr", r))
	case 'u':
		return s.unicodeEscape()
	case 'x':
		return s.hex(2)
	case 'c':
		if letter := s.next(); letter <= unicode.MaxASCII && unicode.IsLetter(letter) {
			return letter % 32
		}
	case '0':
		if !s.atDigit() {
			return 0
		}
	}
	if unicode.IsGraphic(r) {
		s.fail(`\%c is not an escape`, r)
	} else {
		s.fail(`\ before %U is not an escape`, r)
	}
	return r
}

func (s *scanner) hex(digits int) rune {
	if 0 <= digits && digits <= len(s.rest) {
		if n, err := strconv.ParseUint(s.rest[:digits], 16, 31); err == nil && n <= unicode.MaxRune {
			s.rest = s.rest[digits:]
			return rune(n)
		}
	}
	s.fail(`a character code must be written \xHH, \uHHHH or \u{H…}`)
	return unicode.ReplacementChar
}

// unicodeEscape reads what follows \u. Two escapes that form a surrogate pair
// are one character.
func (s *scanner) unicodeEscape() rune {
	if s.skip("{") {
		r := s.hex(strings.IndexByte(s.rest, '}'))
		s.skip("}")
		return r
	}
	r := s.hex(4)
	if ahead := (scanner{rest: s.rest}); ahead.skip(`\u`) {
		if pair := utf16.DecodeRune(r, ahead.hex(4)); pair != unicode.ReplacementChar {
			s.rest = ahead.rest
			return pair
		}
	}
	return r
}
