package text

import (
	"strings"
	"unicode"
)

// Words returns the words of a name in snake, kebab or camel case, in lower
// case. Whatever is not a letter parts them.
func Words(name string) []string {
	return strings.FieldsFunc(SpaceCamelCase(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

// SpaceCamelCase returns a text in lower case, with a space before each word
// that only a capital marked: "getHTTPStatus" gives "get http status".
func SpaceCamelCase(s string) string {
	var spaced strings.Builder
	runes := []rune(s)
	for i, r := range runes {
		afterLower, beforeLower := i > 0 && unicode.IsLower(runes[i-1]), i+1 < len(runes) && unicode.IsLower(runes[i+1])
		if i > 0 && unicode.IsUpper(r) && (afterLower || beforeLower) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return spaced.String()
}

// IsAlnum reports whether c is a letter or digit of ASCII.
func IsAlnum[C byte | rune](c C) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// NotAlnumOr returns a test for what is neither in extra, nor a letter or digit of ASCII.
func NotAlnumOr(extra string) func(rune) bool {
	return func(r rune) bool { return !IsAlnum(r) && !strings.ContainsRune(extra, r) }
}
