// Package secret keeps the values of headers, variables and URL credentials out
// of goldens, reports and errors, even when a server echoes them.
package secret

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// ordinary lists the values that hide nothing, and that healthy servers use for
// reasons of their own: switches, modes, and the words of schemas and of HTTP.
const ordinary = ` true false null none auto enabled disabled default latest public private
	local localhost 127.0.0.1 test testing development staging production sandbox main
	trace debug info warn warning error verbose silent read write readonly read-only user admin
	type name title description properties required items enum format content text
	string number integer boolean object array json markdown http https stdio utf-8 gzip
	application/json text/event-stream text/plain no-cache keep-alive mcpsnap `

// CouldBe reports whether a value is neither very short nor an ordinary word.
func CouldBe(value string) bool {
	return len(value) >= shortest && !slices.Contains(strings.Fields(ordinary), strings.ToLower(value))
}

// NamedBy reports whether the name of a header, flag or key says that its value
// is a credential.
func NamedBy(name string) bool {
	name = strings.ReplaceAll(strings.ToLower(name), "tokens", "") // those are counted
	return slices.ContainsFunc([]string{"key", "token", "secret", "pass", "auth", "credential", "header", "bearer", "cookie"},
		func(word string) bool { return strings.Contains(name, word) })
}

// A Set replaces each of its secrets with a stand-in that names where it came
// from. The nil Set has none.
type Set struct{ secrets []secret }

// New returns the secrets among expanded variables, the headers, and the query
// and userinfo of a URL. It returns nil if there are none.
func New(variables map[string]string, header http.Header, rawURL string) *Set {
	s := &Set{}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		s.addValue(name, variables[name], "${"+name+"}")
	}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			s.addValue(name, value, "<"+http.CanonicalHeaderKey(name)+" header>")
		}
	}
	if u, err := url.Parse(rawURL); err != nil {
		s.add(rawURL, "<URL>")
	} else {
		s.addQuery(u, "<URL query>", func(string) bool { return true })
		s.addUserinfo(u, "<URL userinfo>")
	}
	if s.secrets == nil {
		return nil
	}
	return s
}

// addValue adds a value, and the pieces of it that a server may echo alone.
func (s *Set) addValue(name, value, standIn string) {
	s.add(value, standIn)
	if NamedBy(name) || strings.HasPrefix(value, "Bearer ") {
		s.addCredentials(value, standIn)
	}
	if u, err := url.Parse(value); err == nil && u.Host != "" {
		s.addQuery(u, standIn, NamedBy)
		s.addUserinfo(u, standIn)
	}
	if object := jsonv.Of([]byte(value)); object.Kind() == jsonv.Object {
		object.Walk(func(keys []string, v *jsonv.Value) {
			if v.Kind() == jsonv.String && NamedBy(keys[len(keys)-1]) {
				s.addValue(keys[len(keys)-1], v.Text(), standIn)
			}
		})
		return
	}
	for line := range strings.Lines(value) {
		if len(line) > distinctive {
			s.add(line, standIn)
		}
	}
}

// addCredentials adds a token without its scheme, the value of each cookie or
// parameter, and what Basic credentials hold.
func (s *Set) addCredentials(value, standIn string) {
	if words := strings.Fields(value); len(words) == 2 {
		s.add(words[1], standIn)
	}
	for _, piece := range strings.FieldsFunc(value, func(c rune) bool { return c == ';' || c == ',' }) {
		_, content, _ := strings.Cut(piece, "=")
		s.add(strings.Trim(content, `"`), standIn)
	}
	if user, password, ok := (&http.Request{Header: http.Header{"Authorization": {value}}}).BasicAuth(); ok {
		s.addUserinfo(&url.URL{User: url.UserPassword(user, password)}, standIn)
	}
}

// addQuery adds a whole query, and the values of the keys that are wanted.
func (s *Set) addQuery(u *url.URL, standIn string, wanted func(key string) bool) {
	s.add(u.RawQuery, standIn)
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if key, value, paired := strings.Cut(pair, "="); !paired {
			s.add(pair, standIn)
		} else if wanted(key) {
			decoded, _ := url.QueryUnescape(value)
			s.add(decoded, standIn)
			s.add(value, standIn)
		}
	}
}

func (s *Set) addUserinfo(u *url.URL, standIn string) {
	if u.User != nil {
		password, _ := u.User.Password()
		for _, value := range []string{u.User.Username() + ":" + password, u.User.Username(), password} {
			s.add(value, standIn)
		}
	}
}

// add records a value and its base64 forms. Of two stand-ins the first stands.
func (s *Set) add(value, standIn string) {
	if value = strings.TrimSpace(value); !CouldBe(value) {
		return
	}
	for _, text := range append(base64Forms(value), value) {
		if !slices.ContainsFunc(s.secrets, func(known secret) bool { return known.text == text }) {
			s.secrets = append(s.secrets, newSecret(text, standIn))
		}
	}
}

// Text returns text without the secrets. A second pass changes nothing.
func (s *Set) Text(text string) string {
	if s == nil {
		return text
	}
	var spans []span
	for _, secret := range s.secrets {
		spans = append(spans, secret.find(text)...)
	}
	if spans == nil {
		return text
	}
	for _, secret := range s.secrets {
		spans = append(spans, secret.occurrences(text, secret.standIn)...)
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	done := 0
	for _, sp := range spans {
		if sp.end > done {
			out.WriteString(text[done:max(done, sp.start)])
			out.WriteString(sp.standIn)
			done = sp.end
		}
	}
	return out.String() + text[done:]
}
