package ecma

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// The contents of classes in Go's syntax. JavaScript's \s is wider than Go's.
const (
	anyChar   = `\x00-\x{10FFFF}`
	lineBreak = `\n\r\x{2028}\x{2029}`
	space     = `\t-\r \xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}`
	notSpace  = `\x00-\x08\x0E-\x1F!-\x9F\xA1-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}` +
		`\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{FEFE}\x{FF00}-\x{10FFFF}`
)

// Compile returns a Go expression that matches the strings that the pattern
// matches in JavaScript. It captures no groups.
func Compile(pattern string) (*regexp.Regexp, error) {
	translated, err := ToGo(pattern)
	if err != nil {
		return nil, err
	}
	return regexp.Compile(translated)
}

// ToGo writes a pattern in Go's syntax. It fails if JavaScript would refuse the
// pattern, and on what Go's engine lacks: lookaround, backreferences, and most
// Unicode properties other than categories and scripts.
func ToGo(pattern string) (string, error) {
	if features, err := Check(pattern); err != nil {
		return "", fmt.Errorf("JavaScript refuses it: %w", err)
	} else if features.Lookaround {
		return "", errors.New("the Go engine has no lookahead or lookbehind")
	}
	var out strings.Builder
	s := scanner{rest: pattern, names: map[string]bool{}}
	for s.rest != "" && s.err == nil {
		out.WriteString(s.goTerm())
	}
	return out.String(), s.err
}

// goTerm reads a term, or a mark between terms, of a valid pattern.
func (s *scanner) goTerm() string {
	switch r := s.next(); {
	case r == '.':
		return "[^" + lineBreak + "]"
	case r == '[':
		return s.goClass()
	case r == '(':
		s.groupStart()
		return "(?:"
	case r == '{':
		return s.goCounts()
	case r != '\\':
		return string(r)
	case s.rest[0] == 'b' || s.rest[0] == 'B':
		return `\` + string(s.next())
	case s.rest[0] == 'k' || s.atDigit() && s.rest[0] != '0':
		s.fail("the Go engine has no backreferences")
		return ""
	}
	from := s.rest
	return "[" + s.goClassItem(s.escape(), from) + "]"
}

// goCounts reads the rest of {n}, {n,} or {n,m}. Go takes a count with a leading zero for text.
func (s *scanner) goCounts() string {
	least, _ := s.number()
	counts := fmt.Sprint("{", least)
	if s.skip(",") {
		counts += ","
	}
	if most, bounded := s.number(); bounded {
		counts += fmt.Sprint(most)
	}
	return counts
}

// goClass reads the rest of a character class. Go has no empty class.
func (s *scanner) goClass() string {
	switch {
	case s.skip("]"):
		return "[^" + anyChar + "]"
	case s.skip("^]"):
		return "[" + anyChar + "]"
	}
	var class strings.Builder
	class.WriteString("[")
	if s.skip("^") {
		class.WriteString("^")
	}
	for !s.skip("]") {
		from := s.rest[1:]
		class.WriteString(s.goClassItem(s.classAtom(), from))
		if !strings.HasPrefix(s.rest, "-]") && s.skip("-") {
			class.WriteString("-" + s.goClassItem(s.classAtom(), ""))
		}
	}
	return class.String() + "]"
}

// goClassItem writes a character or, for anySet, the set that escape starts with.
func (s *scanner) goClassItem(r rune, escape string) string {
	if r != anySet {
		return fmt.Sprintf(`\x{%X}`, r)
	}
	switch escape[0] {
	case 's':
		return space
	case 'S':
		return notSpace
	case 'p', 'P':
		body := (&scanner{rest: escape[1:]}).property()
		name := tableName(body)
		if name == "" && body != "Any" && body != "ASCII" && body != "Assigned" {
			s.fail("the Go engine lacks the Unicode property %s", body)
		}
		return fmt.Sprintf(`\%c{%s}`, escape[0], cmp.Or(name, body))
	}
	return `\` + escape[:1] // \d and \w are ASCII in both
}
