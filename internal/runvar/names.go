package runvar

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// portPattern finds a number that its context shows to be a port: after a host,
// or after the word itself. The same digits may mean anything elsewhere.
var portPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)((?:localhost|127\.0\.0\.1|0\.0\.0\.0|\]|\s|^)(?::|%3A)|port\W{0,4})(\d{4,5})\b`)
})

// Names knows the values that variables have had, in any start of one server.
// The zero value knows none. It may be used from several goroutines.
type Names struct {
	mu        sync.RWMutex
	spellings []spelling // the longest first
	ports     []string
}

// A spelling is one way in which a server may write the value of a variable.
type spelling struct{ text, name string }

// Add notes the values of one start.
func (n *Names) Add(values Values) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for name, value := range values {
		if name == Port {
			n.ports = append(n.ports, value)
			continue
		}
		quoted, slashed := jsonv.NewString(value).String(), filepath.ToSlash(value)
		for _, form := range []string{
			value, slashed, quoted[1 : len(quoted)-1], strings.ReplaceAll(value, "/", `\/`),
			url.QueryEscape(value), (&url.URL{Path: slashed}).EscapedPath(),
		} {
			if s := (spelling{form, name}); form != "" && !slices.Contains(n.spellings, s) {
				n.spellings = append(n.spellings, s)
			}
		}
	}
	slices.SortStableFunc(n.spellings, func(a, b spelling) int { return len(b.text) - len(a.text) })
}

// Empty reports whether there is nothing to name.
func (n *Names) Empty() bool {
	n.mu.RLock()
	defer n.mu.RUnlock()
	return n.spellings == nil && n.ports == nil
}

// Text returns text with each known value replaced by its variable.
func (n *Names) Text(s string) string {
	n.mu.RLock()
	defer n.mu.RUnlock()
	for _, known := range n.spellings {
		s = strings.ReplaceAll(s, known.text, Ref(known.name))
	}
	if !slices.ContainsFunc(n.ports, func(port string) bool { return strings.Contains(s, port) }) {
		return s
	}
	return portPattern().ReplaceAllStringFunc(s, func(match string) string {
		parts := portPattern().FindStringSubmatch(match)
		if !slices.Contains(n.ports, parts[2]) {
			return match
		}
		return parts[1] + Ref(Port)
	})
}

// JSON is Text for the keys and strings of a JSON value. It also names a port
// that stands alone under a key that says so.
func (n *Names) JSON(raw json.RawMessage) json.RawMessage {
	if v := jsonv.Of(raw); v != nil && !n.Empty() {
		return n.value("", v).Raw()
	}
	return raw
}

func (n *Names) value(key string, v *jsonv.Value) *jsonv.Value {
	switch v.Kind() {
	case jsonv.Object:
		members := make([]jsonv.Member, len(v.Members()))
		for i, m := range v.Members() {
			members[i] = jsonv.Member{Key: n.Text(m.Key), Value: n.value(m.Key, m.Value)}
		}
		return jsonv.NewObject(members...)
	case jsonv.Array:
		return v.Map(func(item *jsonv.Value) *jsonv.Value { return n.value(key, item) })
	case jsonv.Number:
		if n.isPort(key, v.String()) {
			return jsonv.NewString(Ref(Port))
		}
	case jsonv.String:
		if n.isPort(key, v.Text()) {
			return jsonv.NewString(Ref(Port))
		}
		return jsonv.NewString(n.heldJSON(v.Text()))
	}
	return v
}

// heldJSON is Text that leaves JSON valid, where a port in it is a bare number.
func (n *Names) heldJSON(s string) string {
	named := n.Text(s)
	if named == s || !json.Valid([]byte(s)) || json.Valid([]byte(named)) {
		return named
	}
	return string(n.JSON([]byte(s)))
}

func (n *Names) isPort(key, digits string) bool {
	n.mu.RLock()
	defer n.mu.RUnlock()
	return slices.Contains(n.ports, digits) && slices.Contains(text.Words(key), "port")
}
