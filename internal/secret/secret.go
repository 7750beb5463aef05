// Package secret keeps the values of headers, variables and URL credentials out
// of goldens, reports and errors, even when a server echoes them.
package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

// A value shorter than shortest hides nothing, and would match everywhere. One
// shorter than distinctive is replaced only where it stands as a whole word.
const (
	shortest    = 4
	distinctive = 8
)

// CouldBe reports whether a value is more than a switch or a very short word.
func CouldBe(value string) bool {
	return len(value) >= shortest && !slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value))
}

// A Set replaces each of its secrets with a stand-in that names where it came
// from. The nil Set has none.
type Set struct {
	spellings []spelling // longest first
}

type spelling struct{ text, standIn string }

// New returns the secrets among expanded variables, the headers, and the query
// and userinfo of a URL. It returns nil if there are none.
func New(variables map[string]string, header http.Header, rawURL string) *Set {
	s := &Set{}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		s.add(variables[name], "${"+name+"}")
	}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			s.addHeader(value, "<"+http.CanonicalHeaderKey(name)+" header>")
		}
	}
	s.addURL(rawURL)
	if s.spellings == nil {
		return nil
	}
	slices.SortStableFunc(s.spellings, func(a, b spelling) int { return cmp.Compare(len(b.text), len(a.text)) })
	return s
}

// addHeader also adds the pieces that a server would echo: a token without its
// scheme, the value of a cookie, the password in Basic credentials.
func (s *Set) addHeader(value, standIn string) {
	s.add(value, standIn)
	if scheme, token, ok := strings.Cut(value, " "); ok && !strings.ContainsAny(scheme, "=;,") {
		s.add(token, standIn)
	}
	for piece := range strings.SplitSeq(value, ";") {
		_, cookie, _ := strings.Cut(piece, "=")
		s.add(cookie, standIn)
	}
	if user, password, ok := (&http.Request{Header: http.Header{"Authorization": {value}}}).BasicAuth(); ok {
		s.add(user, standIn)
		s.add(password, standIn)
	}
}

func (s *Set) addURL(rawURL string) {
	u, err := url.Parse(rawURL)
	if err != nil {
		s.add(rawURL, "<URL>")
		return
	}
	s.add(u.RawQuery, "<URL query>")
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		_, value, _ := strings.Cut(pair, "=")
		s.add(value, "<URL query>")
		if decoded, err := url.QueryUnescape(value); err == nil {
			s.add(decoded, "<URL query>")
		}
	}
	if u.User != nil {
		password, _ := u.User.Password()
		for _, value := range []string{u.User.String(), u.User.Username() + ":" + password, u.User.Username(), password} {
			s.add(value, "<URL userinfo>")
		}
	}
}

// add records a value as it is, and as URLs, JSON, Go and base64 spell it.
func (s *Set) add(value, standIn string) {
	if value = strings.TrimSpace(value); !CouldBe(value) {
		return
	}
	unquote := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	htmlSafe, _ := json.Marshal(value) // a string always marshals
	plainJSON := unquote(jsonv.NewString(value).String())
	for _, text := range []string{
		value, url.QueryEscape(value), url.PathEscape(value),
		plainJSON, strings.ReplaceAll(plainJSON, "/", `\/`), unquote(string(htmlSafe)), unquote(strconv.Quote(value)),
		base64.RawStdEncoding.EncodeToString([]byte(value)), base64.RawURLEncoding.EncodeToString([]byte(value)),
	} {
		if !slices.ContainsFunc(s.spellings, func(known spelling) bool { return known.text == text }) {
			s.spellings = append(s.spellings, spelling{text, standIn})
		}
	}
}

// Text returns text without the secrets.
func (s *Set) Text(text string) string {
	if s == nil || !slices.ContainsFunc(s.spellings, func(sp spelling) bool { return strings.Contains(text, sp.text[:shortest]) }) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		if standIn, n := s.match(text, i); n > 0 {
			out.WriteString(standIn)
			i += n
		} else {
			out.WriteByte(text[i])
			i++
		}
	}
	return out.String()
}

// match returns the length of the secret at text[i:], or zero. A secret that a
// message has cut short with an ellipsis counts too.
func (s *Set) match(text string, i int) (standIn string, length int) {
	rest := text[i:]
	for _, sp := range s.spellings {
		if strings.HasPrefix(rest, sp.standIn) {
			return sp.standIn, len(sp.standIn) // so that a second pass changes nothing
		}
		n := 0
		for n < len(sp.text) && n < len(rest) && sp.text[n] == rest[n] {
			n++
		}
		whole := n == len(sp.text) && (n >= distinctive || !isWordByte(text, i-1) && !isWordByte(text, i+n))
		if whole || n >= shortest && strings.HasPrefix(rest[n:], "…") {
			return sp.standIn, n
		}
	}
	return "", 0
}

func isWordByte(text string, i int) bool {
	if i < 0 || i >= len(text) || text[i] > unicode.MaxASCII {
		return false
	}
	r := rune(text[i])
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}
