package secret

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// Sources are all that a server is handed.
type Sources struct {
	// Variables were expanded into a config, and Declared ones were called
	// secret by the user. Both are hidden whole, as are headers and a URL's query.
	Variables, Declared map[string]string
	Header              http.Header
	URL                 string
	// Of these, only the credentials are hidden. Env and Inherited hold NAME=VALUE.
	Command, Env, Inherited []string
}

// New returns the values to hide among the sources.
func New(from Sources) *Set {
	b := builder{Set: &Set{}, values: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(from.Declared)) {
		b.addWhole(label{"${", name, "}"}, name, from.Declared[name], everywhere)
	}
	for _, name := range slices.Sorted(maps.Keys(from.Variables)) {
		b.addWhole(label{"${", name, "}"}, name, from.Variables[name], inProse)
	}
	for _, name := range slices.Sorted(maps.Keys(from.Header)) {
		for _, value := range from.Header[name] {
			b.addWhole(label{"<", http.CanonicalHeaderKey(name) + " header", ">"}, name, value, scopeOf(value))
		}
	}
	b.addURL(from.URL)
	for i, word := range from.Command {
		name, value := cmp.Or(FlagOf(from.Command, i), fmt.Sprint("argument ", i)), word
		if flag, rest, paired := strings.Cut(word, "="); paired && strings.HasPrefix(flag, "-") {
			name, value = flag, rest
		}
		b.addSetting(label{"<", name, ">"}, name, value)
	}
	for _, pair := range from.Env {
		name, value, _ := strings.Cut(pair, "=")
		b.addSetting(label{"${", name, "}"}, name, value)
	}
	for _, pair := range slices.Sorted(slices.Values(from.Inherited)) {
		name, value, _ := strings.Cut(pair, "=")
		b.addCredentials(label{"${", name, "}"}, name, value)
	}
	return b.Set
}

// FlagOf returns the flag whose value is argv[i], or "".
func FlagOf(argv []string, i int) string {
	if i == 0 || strings.HasPrefix(argv[i], "-") {
		return ""
	}
	switch flag := argv[i-1]; {
	case isPasswordFlag(argv[:i-1], flag):
		return "--password"
	case strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "--no-") && !strings.Contains(flag, "="):
		return flag
	}
	return ""
}

// IsCredential reports whether the whole of a named setting is a credential.
func IsCredential(name, value string) bool { return fits(value, meaningOf(name), true, true) }

// scopeOf leaves a list alone if a setting is a word that it may use by chance.
func scopeOf(value string) scope {
	if isPlain(value) {
		return inResults
	}
	return inProse
}
