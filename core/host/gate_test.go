package host_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/host"
)

// An outcome is what became of one request to a gate.
type outcome struct {
	status    int
	challenge string
	log       string
	creds     host.Credentials
	info      *auth.TokenInfo // nil unless the request was admitted
}

func request(authorization ...string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/mcp?access_token="+url.QueryEscape(secret), nil)
	r.Header["Authorization"] = authorization
	return r
}

// record sends r to the handler that mount makes of gate, and fails the test
// if the token shows in the response or the log.
func record(t *testing.T, gate host.Gate, r *http.Request, mount func(host.Gate) http.Handler) outcome {
	t.Helper()
	var log bytes.Buffer
	gate.Logger = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	w := httptest.NewRecorder()
	mount(gate).ServeHTTP(w, r)
	wantNoSecret(t, fmt.Sprint(w.Header(), w.Body, &log))
	return outcome{status: w.Code, challenge: w.Header().Get("WWW-Authenticate"), log: log.String()}
}

// knock sends r to gate, and wants status and admission only with 200.
func knock(t *testing.T, gate host.Gate, r *http.Request, status int) outcome {
	t.Helper()
	var admitted context.Context
	got := record(t, gate, r, func(gate host.Gate) http.Handler {
		return gate.Wrap(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { admitted = r.Context() }))
	})
	if got.status != status || (admitted != nil) != (status == http.StatusOK) {
		t.Fatalf("got %d, admitted %t; want %d", got.status, admitted != nil, status)
	}
	if admitted != nil {
		got.creds, _ = host.CredentialsFromContext(admitted)
		got.info = auth.TokenInfoFromContext(admitted)
		wantNoSecret(t, fmt.Sprint(*got.info))
	}
	return got
}

func TestGateAnswers(t *testing.T) {
	tests := []struct {
		validate       host.Validator
		status         int
		challenge, log string
	}{
		{returning(host.Valid, nil), 200, "", ""},
		{returning(host.Invalid, nil), 401, `Bearer error="invalid_token", resource_metadata="/m"`, "level=DEBUG"},
		{returning(host.Forbidden, nil), 403, `Bearer error="insufficient_scope", resource_metadata="/m"`, "level=DEBUG"},
		{returning(0, &host.StatusError{StatusCode: 502}), 503, "", `502 Bad Gateway" transient=true`},
		{returning(0, &host.StatusError{StatusCode: 404}), 503, "", `404 Not Found" transient=false`},
		{nil, 503, "", "no Validator is set"},
	}
	for _, test := range tests {
		gate := host.Gate{Validate: test.validate, Challenge: host.Challenge{ResourceMetadata: "/m"}}
		got := knock(t, gate, request("Bearer "+secret), test.status)
		if got.challenge != test.challenge || !strings.Contains(got.log, test.log) {
			t.Errorf("got challenge %q and log %q; want %q and %q", got.challenge, got.log, test.challenge, test.log)
		}
	}
}

func TestGateReadsAuthorization(t *testing.T) {
	validate, calls := counted(returning(host.Valid, nil))
	gate := host.Gate{Validate: validate}
	for challenge, headers := range map[string][][]string{
		`Bearer realm="mcp"`: {nil, {""}, {secret}, {"Basic " + secret}, {"Bearer" + secret}},
		`Bearer error="invalid_token"`: {
			{"Bearer"},
			{"Bearer  "},
			{"Bearer a b"},
			{"Bearer a, Bearer b"},
			{"Bearer a\u00a0"},
			{"Bearer a", "Bearer a"},
			{"Basic a", "Bearer b"},
		},
	} {
		for _, header := range headers {
			if got := knock(t, gate, request(header...), 401); got.challenge != challenge {
				t.Errorf("%q: got challenge %q, want %q", header, got.challenge, challenge)
			}
		}
	}
	wantCalls(t, calls, 0)
	for _, scheme := range []string{"Bearer ", "bearer ", "BEARER   "} {
		if got := knock(t, gate, request(scheme+secret), 200); got.creds != creds {
			t.Errorf("%q: got token %q", scheme, got.creds.Token)
		}
	}
}

func TestGateChecksEveryMethod(t *testing.T) {
	for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodDelete} {
		r := request()
		r.Method = method
		knock(t, host.Gate{Validate: returning(host.Valid, nil)}, r, 401)
	}
}

func TestFailOpenAdmitsOnlyInAnOutage(t *testing.T) {
	failOpen := func(validate host.Validator) host.Gate { return host.Gate{Validate: validate, FailOpen: true} }
	r := request("Bearer " + secret)

	outage := returning(0, fmt.Errorf("%s: %w", secret, &host.StatusError{StatusCode: 503}))
	if got := knock(t, failOpen(outage), r, 200); got.info.Extra["unverified"] != true || !strings.Contains(got.log, "level=WARN") {
		t.Errorf("got %+v and log %q", got.info, got.log)
	}
	if got := knock(t, failOpen(returning(host.Valid, nil)), r, 200); got.info.Extra != nil {
		t.Errorf("got %+v", got.info)
	}
	knock(t, failOpen(outage), request(), 401)
	knock(t, failOpen(returning(host.Invalid, nil)), r, 401)
	knock(t, failOpen(returning(0, &host.StatusError{StatusCode: 429})), r, 503)
	knock(t, failOpen(nil), r, 503)
	for _, broken := range brokenValidators() {
		knock(t, failOpen(broken), r, 503)
	}

	expired, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if got := knock(t, failOpen(outage), r.WithContext(expired), 503); got.log != "" {
		t.Errorf("a request that ended was logged: %s", got.log)
	}
}

func TestGateBaseURL(t *testing.T) {
	var checked host.Credentials
	gate := host.Gate{Validate: func(_ context.Context, creds host.Credentials) (host.Verdict, error) {
		checked = creds
		return host.Valid, nil
	}}
	r := request("Bearer " + secret)
	for _, name := range []string{"X-Base-Url", "X-Forwarded-Host", "Referer"} {
		r.Header.Set(name, "https://other.invalid")
	}
	if got := knock(t, gate, r, 200); got.creds != creds || checked != creds {
		t.Errorf("checked %v and admitted %v", checked, got.creds)
	}

	gate.BaseURL = func(*http.Request) (string, error) { return "https://eu.invalid", nil }
	if got := knock(t, gate, r, 200); got.creds.BaseURL != "https://eu.invalid" || checked != got.creds {
		t.Errorf("checked %v and admitted %v", checked, got.creds)
	}

	gate.BaseURL = func(r *http.Request) (string, error) { return "", fmt.Errorf("no region in %s", r.URL) }
	if got := knock(t, gate, r, 400); !strings.Contains(got.log, "no region in [redacted]") {
		t.Errorf("got log %q", got.log)
	}
}

func TestHandlerWithoutServer(t *testing.T) {
	for want, newServer := range map[string]host.Constructor{
		"no Constructor":     nil,
		"returned no server": func(host.Credentials) (*mcp.Server, error) { return nil, nil },
		"bad [redacted]":     func(c host.Credentials) (*mcp.Server, error) { return nil, errors.New("bad " + c.Token) },
		"panic: [redacted]":  func(c host.Credentials) (*mcp.Server, error) { panic(c.Token) },
	} {
		got := record(t, host.Gate{Validate: returning(host.Valid, nil)}, request("Bearer "+secret),
			func(gate host.Gate) http.Handler { return gate.Handler(newServer, nil) })
		if got.status != http.StatusInternalServerError || !strings.Contains(got.log, want) {
			t.Errorf("got %d and log %q; want 500 and %q", got.status, got.log, want)
		}
	}
}
