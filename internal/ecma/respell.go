package ecma

import (
	"cmp"
	"fmt"
	"strings"
)

// What ECMAScript means by . and by \b and \B, which know only ASCII words.
const (
	dot         = `[^\n\r\u2028\u2029]`
	boundary    = `(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))`
	notBoundary = `(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))`
)

// Respell returns a valid pattern with the same meaning, written without the
// constructs that the engine regexp2 reads otherwise than JavaScript does. A
// pattern that JavaScript would refuse comes back as it is.
func Respell(pattern string) string {
	if _, err := Check(pattern); err != nil {
		return pattern
	}
	var out strings.Builder
	inClass := false
	for s := (scanner{rest: pattern}); s.rest != ""; {
		from, plain := s.rest, ""
		switch r := s.next(); {
		case r == '\\':
			plain = s.respellEscape(inClass)
		case r == '.' && !inClass:
			plain = dot
		case r == '[' && inClass:
			plain = `\[`
		case r == '[' || r == ']':
			inClass = r == '['
		}
		out.WriteString(cmp.Or(plain, from[:len(from)-len(s.rest)]))
	}
	return out.String()
}

// respellEscape reads what follows a backslash. It returns "" if that can stay.
func (s *scanner) respellEscape(inClass bool) string {
	switch r := s.next(); {
	case r == 'b' && !inClass:
		return boundary
	case r == 'B':
		return notBoundary
	case r == 'u':
		return fmt.Sprintf(`\u{%X}`, s.unicodeEscape()) // one code for a surrogate pair
	case r == 'p' || r == 'P':
		body := s.property()
		return fmt.Sprintf(`\%c{%s}`, r, cmp.Or(tableName(body), body))
	}
	return ""
}
