package host

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"log/slog"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Gate is net/http middleware that admits requests with a valid bearer
// token. It answers 401 to a missing or invalid token and 403 to a forbidden
// one, both with the challenge, and 503 when there is no verdict. A request
// from a web page of another origin gets 403, whatever its token.
//
// The zero Gate admits nobody.
type Gate struct {
	// Validate judges each token. It is required.
	Validate Validator
	// Cache says how long verdicts are kept; by default they are not. Each
	// handler that the gate makes has a cache of its own.
	Cache CacheOptions
	// Challenge is sent with each 401 and 403.
	Challenge Challenge
	// AllowedOrigins are the web origins, such as "https://app.example.com",
	// whose pages may call the server; "*" allows all. The server's own origin
	// is allowed if it is https, localhost or an IP address. Clients that are
	// not web pages send no origin, and need no entry.
	AllowedOrigins []string
	// BaseURL, if set, chooses the base URL for a request; an error is
	// answered with 400. Without it the base URL is empty, whatever the
	// request says.
	//
	// Choose from a list of your own. A caller who can name any URL can have
	// it vouch for any token, and can make the host send requests to it.
	BaseURL func(*http.Request) (string, error)
	// FailOpen admits a request unverified when the check fails in a way that
	// [IsTransient] accepts; its TokenInfo then has Extra["unverified"] set to
	// true. Use it only if the server can do nothing but pass the token to an
	// API that checks it again.
	FailOpen bool
	// Logger hears why a request got no verdict or no server and, at debug
	// level, of refusals. Nil means [slog.Default].
	Logger *slog.Logger
}

// Handler serves, on the SDK's streamable HTTP handler, a server that newServer
// builds for each admitted request. If newServer fails the answer is 500.
//
// Neither a server nor its work outlives the request: Stateless is always on, and
// a client that hangs up cancels its call. Results have the cacheScope "private",
// since they were made for one caller. The options may be nil.
func (g Gate) Handler(newServer Constructor, opts *mcp.StreamableHTTPOptions) http.Handler {
	stateless := *cmp.Or(opts, &mcp.StreamableHTTPOptions{})
	stateless.Stateless, stateless.PropagateRequestCancellation = true, true
	return g.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Built here, because the SDK would report a failure as the client's.
		server, err := build(r.Context(), newServer)
		if err != nil {
			g.log(r, slog.LevelError, "server not built", "error", err.Error())
			http.Error(w, "the server could not be built", http.StatusInternalServerError)
			return
		}
		r = tieToRequest(server, r)
		mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &stateless).ServeHTTP(w, r)
	}))
}

func build(ctx context.Context, newServer Constructor) (*mcp.Server, error) {
	if newServer == nil {
		return nil, errors.New("host: no Constructor is set")
	}
	creds, _ := CredentialsFromContext(ctx)
	server, err := callRedacted(creds.Token, func() (*mcp.Server, error) { return newServer(creds) })
	if err == nil && server == nil {
		return nil, errors.New("host: the Constructor returned no server")
	}
	return server, err
}

// Wrap puts the gate in front of next. An admitted request's context has its
// credentials, for [CredentialsFromContext], and the SDK's [auth.TokenInfo].
//
// The TokenInfo's UserID is a hash of the credentials that holds within this
// process, so the SDK binds a stateful session to the token that opened it.
func (g Gate) Wrap(next http.Handler) http.Handler {
	validate := Cached(g.Validate, g.Cache)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !originAllowed(r, g.AllowedOrigins) {
			g.log(r, slog.LevelDebug, "request refused", "status", http.StatusForbidden, "reason", "its origin is not in AllowedOrigins")
			http.Error(w, "requests from this origin are not allowed", http.StatusForbidden)
			return
		}
		creds, ok := g.credentials(w, r)
		if !ok {
			return
		}
		verdict, err := validate(r.Context(), creds)
		switch {
		case verdict == Valid:
			admit(w, r, next, creds, nil)
		case err == nil:
			g.refuse(w, r, verdict)
		case r.Context().Err() != nil:
			// The request ended first, which is no outage and nothing to log.
			unavailable(w)
		case g.FailOpen && IsTransient(err):
			g.log(r, slog.LevelWarn, "request admitted unverified", "error", err.Error())
			admit(w, r, next, creds, map[string]any{"unverified": true})
		default:
			g.log(r, slog.LevelError, "token not checked", "error", err.Error(), "transient", IsTransient(err))
			unavailable(w)
		}
	})
}

// credentials reads the request's credentials, or else answers it.
func (g Gate) credentials(w http.ResponseWriter, r *http.Request) (Credentials, bool) {
	token, offered := bearerToken(r.Header)
	switch {
	case !offered:
		g.refuse(w, r, 0)
		return Credentials{}, false
	case token == "":
		g.refuse(w, r, Invalid)
		return Credentials{}, false
	case g.BaseURL == nil:
		return Credentials{Token: token}, true
	}
	baseURL, err := callRedacted(token, func() (string, error) { return g.BaseURL(r) })
	if err != nil {
		g.log(r, slog.LevelWarn, "base URL not chosen", "error", err.Error())
		http.Error(w, "no API is known for this request", http.StatusBadRequest)
		return Credentials{}, false
	}
	return Credentials{Token: token, BaseURL: baseURL}, true
}

// admit hands the request to next by way of the SDK's middleware, which alone
// can install a TokenInfo.
func admit(w http.ResponseWriter, r *http.Request, next http.Handler, creds Credentials, extra map[string]any) {
	id := creds.fingerprint()
	info := &auth.TokenInfo{UserID: hex.EncodeToString(id[:]), Extra: extra}
	install := auth.RequireBearerToken(
		func(context.Context, string, *http.Request) (*auth.TokenInfo, error) { return info, nil },
		&auth.RequireBearerTokenOptions{AllowMissingExpiration: true},
	)
	install(next).ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), credentialsKey{}, creds)))
}

// refuse answers with the challenge. The zero verdict is for a request that
// offered no token.
func (g Gate) refuse(w http.ResponseWriter, r *http.Request, verdict Verdict) {
	status, reason := http.StatusUnauthorized, "a bearer token is required"
	switch verdict {
	case Invalid:
		reason = "the token is invalid"
	case Forbidden:
		status, reason = http.StatusForbidden, "the token lacks the rights for this server"
	}
	g.log(r, slog.LevelDebug, "request refused", "status", status, "reason", reason)
	w.Header().Set("WWW-Authenticate", g.Challenge.Header(verdict))
	http.Error(w, reason, status)
}

// unavailable sends no challenge, lest the client throw away a good token.
func unavailable(w http.ResponseWriter) {
	http.Error(w, "the token could not be checked", http.StatusServiceUnavailable)
}

// log leaves out the request's URL and headers, where a token may be.
func (g Gate) log(r *http.Request, level slog.Level, message string, attrs ...any) {
	cmp.Or(g.Logger, slog.Default()).Log(r.Context(), level, message, attrs...)
}
