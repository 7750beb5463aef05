package rule

import (
	"regexp"
	"strings"
)

// pattern compiles a regular expression that both Go and clients can run.
func (c *compiler) pattern(source, at string) *regexp.Regexp {
	pattern, err := regexp.Compile(source)
	if err != nil {
		c.fail(at, "%v", err)
	} else if syntax := goOnlySyntax(source); syntax != "" {
		c.fail(at, "%#q is Go syntax that clients, which use ECMAScript, refuse or misread", syntax)
	}
	return pattern
}

// goOnlySyntax returns the first part of a valid Go pattern that ECMAScript's
// Unicode mode lacks or reads otherwise, or "" if there is none.
func goOnlySyntax(pattern string) string {
	inClass := false
	for rest := pattern; rest != ""; {
		n, ok := 1, true
		switch c := rest[0]; {
		case c == '\\':
			n, ok = escape(rest, inClass)
			if inClass && startsRange(rest[n:]) && strings.Contains("dDsSwWpP", rest[1:2]) {
				n, ok = n+1, false // as in [\w-.]
			}
		case inClass && strings.HasPrefix(rest, "[:"):
			n, ok = 2, !strings.Contains(rest, ":]")
		case inClass:
			inClass = c != ']'
		case c == '[':
			inClass = true
		case strings.HasPrefix(rest, "(?"):
			n, ok = 3, rest[2] == ':' || rest[2] == '<'
		case c == '{':
			n = max(1, strings.IndexByte(rest, '}')+1)
			ok = n > 2 && rest[1] != ',' && strings.Trim(rest[1:n-1], "0123456789,") == ""
		case c == '}' || c == ']':
			ok = false
		}
		if !ok {
			return rest[:n]
		}
		rest = rest[n:]
	}
	return ""
}

func startsRange(s string) bool { return strings.HasPrefix(s, "-") && !strings.HasPrefix(s, "-]") }

// escape returns the length of the escape that s starts with, and whether
// ECMAScript reads it as Go does.
func escape(s string, inClass bool) (int, bool) {
	switch s[1] {
	case 'p', 'P':
		if s[2] != '{' {
			return 2, false
		}
		// A general category has the same name in both; a script does not.
		n := strings.IndexByte(s, '}') + 1
		return n, n <= len(`\p{Lu}`) && s[3] != '^' && s[3:n] != "Yi}"
	case 'x':
		return 3, s[2] != '{'
	case '-':
		return 2, inClass
	default:
		return 2, strings.IndexByte(`^$\.*+?()[]{}|/dDsSwWbBfnrtv`, s[1]) >= 0
	}
}
