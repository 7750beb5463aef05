package upstream

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

// A request is one in the form that a recording has.
type request struct {
	upstream, method, path string
	// rest is an object of the query, the headers and the body.
	rest *jsonv.Value
}

// writeRequest puts a request in that form, but for its addresses and credentials.
func writeRequest(r *http.Request, body []byte, s *site) request {
	path := cmp.Or(r.URL.EscapedPath(), "/")
	written, contentType := writeBody(body, r.Header.Get("Content-Type"), true)
	return request{s.apiFor(path).name, cmp.Or(r.Method, http.MethodGet), plainPath(path), jsonv.NewObject(
		member("query", writeQuery(r.URL.RawQuery)),
		member("headers", writeHeaders(r.Header, contentType, mattersInRequest)),
		written,
	)}
}

// plainPath undoes the escapes in a path that make no difference to its meaning,
// since HTTP libraries do not agree on them.
func plainPath(path string) string {
	if !strings.Contains(path, "%") {
		return path
	}
	escape := strings.NewReplacer("%", "%25", "/", "%2F", "?", "%3F", "#", "%23")
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if plain, err := url.PathUnescape(segment); err == nil && utf8.ValidString(plain) {
			segments[i] = escape.Replace(plain)
		}
	}
	return strings.Join(segments, "/")
}

// readRequest returns the request of an exchange. It allows for what a person may
// write: names of any case, and numbers for the values of a query or a header.
func readRequest(e contract.Exchange) request {
	rest := cmp.Or(jsonv.Of(e.Request), jsonv.NewObject())
	for _, part := range []string{"query", "headers", formBody} {
		var members []jsonv.Member
		for _, m := range rest.Get(part).Members() {
			if part == "headers" {
				m.Key = strings.ToLower(m.Key)
			}
			if items := m.Value.Items(); len(items) == 1 {
				m.Value = items[0]
			}
			members = append(members, member(m.Key, mapScalars(m.Value, "", func(_ string, v *jsonv.Value) *jsonv.Value {
				return jsonv.NewString(texts(v)[0])
			})))
		}
		if rest.Get(part) != nil {
			rest = rest.With(part, sortedObject(members))
		}
	}
	if headers := rest.Get("headers"); headers.Get("content-type") != nil && headers.Get("content-type").Text() == impliedType(bodyOf(rest).Key) {
		rest = rest.With("headers", sortedObject(append([]jsonv.Member(nil), headers.With("content-type", nil).Members()...)))
	}
	return request{e.Upstream, strings.ToUpper(e.Method), plainPath(e.Path), rest}
}

func (r request) exchange(response *jsonv.Value) contract.Exchange {
	return contract.Exchange{Upstream: r.upstream, Method: r.method, Path: r.path, Request: r.rest.Raw(), Response: response.Raw()}
}

func (r request) endpoint() string { return r.upstream + " " + r.path + " " + r.method }

// isTokenRequest reports whether r asks an OAuth server for a token.
func (r request) isTokenRequest() bool {
	return cmp.Or(bodyOf(r.rest).Value.Get("grant_type"), r.rest.Get("query").Get("grant_type")) != nil
}

// IsTokenRequest reports whether an exchange asks an OAuth server for a token.
func IsTokenRequest(e contract.Exchange) bool { return readRequest(e).isTokenRequest() }

// A field is one value of a request, and the way to it, as in json.labels[0].
type field struct {
	path, value string
	// compared is the value, or what counts of it if it is a credential or a number.
	compared string
}

// fields returns all the values of r but its endpoint, in the order of their paths.
func (r request) fields() []field {
	var fields []field
	var visit func(path, key string, v *jsonv.Value)
	visit = func(path, key string, v *jsonv.Value) {
		for _, m := range v.Members() {
			visit(jsonv.FieldPath(path, m.Key), m.Key, m.Value)
		}
		for i, item := range v.Items() {
			visit(jsonv.ItemPath(path, i), key, item)
		}
		if path == "" || len(v.Members())+len(v.Items()) > 0 {
			return
		}
		f := field{path: path, value: v.String()}
		f.compared = f.value
		// Which credential it is does not count: a replay has placeholders.
		if scheme, rest := cutScheme(v.Text()); isStandIn(rest) && secret.NamedBy(key) {
			f.compared = scheme + "credential"
		} else if v.Kind() == jsonv.Number && strings.ContainsAny(f.value, ".eE") {
			f.compared = v.Key()
		}
		fields = append(fields, f)
	}
	visit("", "", r.rest)
	slices.SortFunc(fields, func(a, b field) int { return strings.Compare(a.path, b.path) })
	return fields
}

// keyOf returns a text that two requests share exactly when they match.
func keyOf(r request, fields []field) string {
	var key strings.Builder
	key.WriteString(r.endpoint())
	for _, f := range fields {
		key.WriteString("\x00" + f.path + "=" + f.compared)
	}
	return key.String()
}

// eachDifference calls visit for each path at which two lists of fields differ.
// A side that lacks the path gives the zero field.
func eachDifference(a, b []field, visit func(was, now field)) {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].path < b[0].path:
			visit(a[0], field{})
			a = a[1:]
		case len(a) == 0 || b[0].path < a[0].path:
			visit(field{}, b[0])
			b = b[1:]
		default:
			if a[0].compared != b[0].compared {
				visit(a[0], b[0])
			}
			a, b = a[1:], b[1:]
		}
	}
}

// A Difference is one value in which two requests differ. The values are JSON, and
// that of a request which lacks the path is empty.
type Difference struct{ Path, Was, Now string }

// Differences returns those between the requests of two exchanges.
func Differences(was, now contract.Exchange) (found []Difference) {
	a, b := readRequest(was), readRequest(now)
	for _, d := range []Difference{{"upstream", a.upstream, b.upstream}, {"method", a.method, b.method}, {"path", a.path, b.path}} {
		if d.Was != d.Now {
			found = append(found, Difference{d.Path, fmt.Sprintf("%q", d.Was), fmt.Sprintf("%q", d.Now)})
		}
	}
	eachDifference(a.fields(), b.fields(), func(was, now field) {
		found = append(found, Difference{cmp.Or(was.path, now.path), was.value, now.value})
	})
	return found
}
