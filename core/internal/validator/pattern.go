package validator

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// pattern compiles a regular expression that both Go and clients can run.
func (c *compiler) pattern(source, at string) *regexp.Regexp {
	pattern, err := regexp.Compile(source)
	if err != nil {
		c.fail(at, "%v", err)
	} else if part := cmp.Or(goOnlySyntax(source), goOnlyGroupName(pattern)); part != "" {
		c.fail(at, "%#q is Go syntax that clients, which use ECMAScript, refuse or misread", part)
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
			if inClass && startsRange(rest[n:]) && strings.IndexByte("dDsSwWpP", rest[1]) >= 0 {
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
			ok = isCount(rest[:n])
		case c == '}' || c == ']':
			ok = false
		}
		if !ok {
			return rest[:n]
		}
		if !inClass && takesNoQuantifier(rest[:n]) && strings.IndexAny(rest[n:], "*+?{") == 0 {
			return rest[:n+1]
		}
		rest = rest[n:]
	}
	return ""
}

// takesNoQuantifier reports whether ECMAScript refuses a quantifier after token.
func takesNoQuantifier(token string) bool {
	return slices.Contains([]string{"^", "$", `\b`, `\B`}, token)
}

// isCount reports whether Go reads s as {n}, {n,} or {n,m}, and not as plain text.
func isCount(s string) bool {
	parsed, err := syntax.Parse("a"+s, syntax.Perl)
	return err == nil && parsed.Op == syntax.OpRepeat
}

// goOnlyGroupName returns a group name that is repeated or starts with a digit.
func goOnlyGroupName(pattern *regexp.Regexp) string {
	for i, name := range pattern.SubexpNames() {
		if name != "" && (name[0] <= '9' || pattern.SubexpIndex(name) != i) {
			return "(?<" + name + ">"
		}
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
		return n, unicode.Categories[s[3:n-1]] != nil
	case 'x':
		return 3, s[2] != '{'
	case '-':
		return 2, inClass
	default:
		return 2, strings.IndexByte(`^$\.*+?()[]{}|/dDsSwWbBfnrtv`, s[1]) >= 0
	}
}
