package host

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync"
)

// maxTokenLength leaves room for a JWT with many claims.
const maxTokenLength = 16 << 10

// Credentials are a caller's token and the API that it is meant for. They
// print, log and marshal to JSON without the token.
type Credentials struct {
	// Token is the bearer token, without the scheme.
	Token string
	// BaseURL is the root of the API behind the server. Empty means the
	// server's own default.
	BaseURL string
}

// String describes c without its token.
func (c Credentials) String() string {
	return "{" + redacted + " " + redactText(c.BaseURL, c.Token) + "}"
}

// Format keeps the token out of every verb of package fmt, %#v included.
func (c Credentials) Format(f fmt.State, _ rune) {
	fmt.Fprint(f, c.String())
}

// MarshalText keeps the token out of JSON and structured logs.
func (c Credentials) MarshalText() ([]byte, error) {
	return []byte(c.String()), nil
}

type credentialsKey struct{}

// CredentialsFromContext returns the credentials with which a [Gate] admitted
// the request that ctx belongs to, and whether there are any.
func CredentialsFromContext(ctx context.Context) (Credentials, bool) {
	creds, ok := ctx.Value(credentialsKey{}).(Credentials)
	return creds, ok
}

// A fingerprint stands for credentials without revealing them.
type fingerprint [sha256.Size]byte

// fingerprintKey differs in each process, so that a fingerprint that gets out
// is of no use in guessing a token.
var fingerprintKey = sync.OnceValue(func() []byte { return []byte(rand.Text()) })

func (c Credentials) fingerprint() fingerprint {
	mac := hmac.New(sha256.New, fingerprintKey())
	// The length marks where the token ends, so no two pairs read the same.
	fmt.Fprintf(mac, "%d:%s%s", len(c.Token), c.Token, c.BaseURL)
	return fingerprint(mac.Sum(nil))
}

// bearerToken returns the request's bearer token, and whether it offered one.
// The token is empty when the offer is malformed or ambiguous.
func bearerToken(header http.Header) (token string, offered bool) {
	if len(header.Values("Authorization")) > 1 {
		// A proxy or a later handler might read another one than we do.
		return "", true
	}
	scheme, token, _ := strings.Cut(header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	if token = strings.Trim(token, " "); !wellFormed(token) {
		return "", true
	}
	return token, true
}

// wellFormed reports whether token survives a trip in a header unchanged. It
// allows more than RFC 6750 does, as real tokens hold such marks as ':' and '|'.
func wellFormed(token string) bool {
	return token != "" && len(token) <= maxTokenLength &&
		!strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' })
}
