package host

import (
	"fmt"
	"strings"
)

// A Challenge tells a refused client how to get a token. Every field is
// optional.
type Challenge struct {
	// Realm names what is protected. It is "mcp" in a challenge that would
	// otherwise be empty, which RFC 6750 forbids.
	Realm string
	// Scopes are the scopes for a client to ask for. They are advice: only
	// the [Validator] decides whether a token's scope is enough.
	Scopes []string
	// ResourceMetadata is the URL of the protected resource metadata of
	// RFC 9728, from which a client learns the authorization server.
	ResourceMetadata string
}

// Header returns the WWW-Authenticate value that goes with verdict. It has
// error="invalid_token" for [Invalid] and error="insufficient_scope" for
// [Forbidden]. For a request without a token pass the zero Verdict, which
// names no error, as RFC 6750 asks.
//
// The value is printable ASCII whatever the fields hold: quotes and
// backslashes are escaped, and other bytes are percent-encoded.
func (c Challenge) Header(verdict Verdict) string {
	var params []string
	add := func(name, value string) {
		if value != "" {
			params = append(params, " "+name+"="+quote(value))
		}
	}
	add("realm", c.Realm)
	switch verdict {
	case Invalid:
		add("error", "invalid_token")
	case Forbidden:
		add("error", "insufficient_scope")
	}
	add("scope", strings.Join(c.Scopes, " "))
	add("resource_metadata", c.ResourceMetadata)
	if len(params) == 0 {
		add("realm", "mcp")
	}
	return "Bearer" + strings.Join(params, ",")
}

// quote returns value as an HTTP quoted-string. Go's %q will not do, since in
// HTTP \n is the letter n.
func quote(value string) string {
	out := []byte{'"'}
	for _, b := range []byte(value) {
		switch {
		case b == '"' || b == '\\':
			out = append(out, '\\', b)
		case b < ' ' || b > '~':
			out = fmt.Appendf(out, "%%%02X", b)
		default:
			out = append(out, b)
		}
	}
	return string(append(out, '"'))
}
