package secret

import (
	"slices"
	"strings"
	"unicode"
)

// value reads the value that starts at i, under a name of the given meaning.
// Sure says that it is a value, and no word of a sentence or of a program.
func (d detector) value(i int, name string, m meaning, sure bool) Match {
	if m == harmless || m <= perhaps && !d.setting {
		return Match{}
	}
	open := d.skip(i, func(c byte) bool { return c == '\\' })
	end := d.until(i, " \t\r\n;&,\"'`\\<>)]}")
	switch {
	case open == len(d.text):
		return Match{}
	case d.text[open] == '"' || d.text[open] == '\'':
		i, end, sure = open+1, d.closing(open+1, d.text[i:open+1]), true
	case d.setting && d.text[i] == '{' && !strings.HasPrefix(d.text[i:], `{"`):
		i, end = i+1, d.until(i, "}")
	case strings.ContainsRune("{[", rune(d.text[i])) || strings.HasPrefix(d.text[i:], "${"):
		return Match{}
	case d.setting && hasSemicolonPairs(d.text):
		end = d.beforeNextPair(i, d.until(i, ";\r\n")) // in a connection string, a password may have spaces
	case d.setting:
		end = d.beforeNextPair(i, d.until(i, " \t\r\n\"'"))
	}
	// In "Authorization: Bearer abc" the credential is the last word.
	if scheme, _, ok := strings.Cut(d.text[i:min(len(d.text), i+len("bearer "))], " "); ok && has(" bearer basic token bot apikey ", strings.ToLower(scheme)) {
		return d.value(i+len(scheme)+1, name, max(m, token), sure)
	}
	return d.accept(Match{i, end, name}, m, sure)
}

// beforeNextPair ends the value text[i:end] at a comma or an & that another
// name=value follows, and at any & in a query or for a shell. Others are a password's own.
func (d detector) beforeNextPair(i, end int) int {
	inQuery := strings.Contains(d.text[max(0, i-furthest):i], "?")
	for ; i < end; i++ {
		if c := d.text[i]; c == ',' || c == '&' {
			sign := d.skip(i+1, func(c byte) bool { return isWordByte(c) || c == '.' })
			if sign > i+len(",ab") && sign+1 < end && d.text[sign] == '=' || c == '&' && (inQuery || i+1 == end || d.text[i+1] == '&') {
				return i
			}
		}
	}
	return end
}

// closing returns where the quoted text that starts at i ends, given its quote.
func (d detector) closing(i int, quote string) int {
	for end := i; ; end++ {
		if end = d.until(end, quote[len(quote)-1:]+"\n"); end == len(d.text) || d.text[end] != quote[len(quote)-1] {
			return end
		}
		if escapes := end - i - len(strings.TrimRight(d.text[i:end], `\`)); escapes%(2*len(quote)) == len(quote)-1 {
			return end - (len(quote) - 1)
		}
	}
}

// accept returns the match if its value could be what its name says.
func (d detector) accept(match Match, m meaning, sure bool) Match {
	if !fits(d.text[match.Start:match.End], m, d.setting, sure) {
		return Match{}
	}
	return match
}

// fits reports whether a value could be a credential of the given meaning.
func fits(value string, m meaning, setting, sure bool) bool {
	const shortestKey = 12
	switch {
	case m == harmless || !CouldBe(value) || isStandIn(value) || IsPath(value) || isKeyFile(value):
		return false
	case setting && m <= perhaps:
		return len(value) >= distinctive && !isPlain(value) && !strings.Contains(value, "://") && (m == perhaps || !isLabel(value) || NamedBy(value) || strings.HasPrefix(value, "sk"))
	case setting:
		return sure || !isPlain(value)
	case m <= perhaps || strings.ContainsAny(value, " \n") || strings.Contains(value, "://") || !sure && strings.ContainsAny(value, `([\`):
		return false
	case isLabel(value) && (m == abbreviated || m == token && !sure):
		return false
	case m >= abbreviated:
		return sure || !isPlain(value) && strings.ContainsFunc(value, notInName)
	}
	// The address of a token on a blockchain is public.
	isAddress := strings.HasPrefix(value, "0x") && len(value) == 42
	return len(value) >= shortestKey && !isPlain(value) && (hasDigit(value) || LooksGenerated(value)) && !isAddress
}

// notInName tells a password from the name of a variable in source code.
func notInName(r rune) bool { return !unicode.IsLetter(r) && r != '_' && r != '.' }

// hasSemicolonPairs reports whether semicolons part the pairs of a setting, and
// are not just characters of a password.
func hasSemicolonPairs(setting string) bool {
	pairs := strings.Split(setting, ";")
	return slices.ContainsFunc(pairs[1:], func(pair string) bool {
		key, _, paired := strings.Cut(pair, "=")
		return pair == "" || paired && (!strings.Contains(strings.TrimSpace(key), " ") || unicode.IsUpper(rune(strings.TrimSpace(key)[0])))
	})
}
