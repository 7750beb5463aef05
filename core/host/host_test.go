package host_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpsnap/mcpsnap/core/host"
)

// secret has punctuation that URLs and quoting escape. Its core survives them
// all, so that is what the tests look for.
const (
	secretCore = "Zq7vK2mXw9"
	secret     = `ab+/"` + secretCore + `\|==`
)

var creds = host.Credentials{Token: secret}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func answer(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func unreached(t *testing.T) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) { t.Errorf("unexpected request for %s", r.URL) }
}

func returning(verdict host.Verdict, err error) host.Validator {
	return func(context.Context, host.Credentials) (host.Verdict, error) { return verdict, err }
}

func counted(validate host.Validator) (host.Validator, *atomic.Int32) {
	calls := new(atomic.Int32)
	return func(ctx context.Context, creds host.Credentials) (host.Verdict, error) {
		calls.Add(1)
		return validate(ctx, creds)
	}, calls
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func wantVerdict(t *testing.T, validate host.Validator, creds host.Credentials, want host.Verdict) {
	t.Helper()
	if got, err := validate(t.Context(), creds); got != want || err != nil {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

// failure returns the error of a check that must give no verdict.
func failure(t *testing.T, validate host.Validator, creds host.Credentials) error {
	t.Helper()
	verdict, err := validate(t.Context(), creds)
	if verdict != 0 || err == nil {
		t.Fatalf("got %v, %v; want only an error", verdict, err)
	}
	wantNoSecretIn(t, err)
	return err
}

func wantStatusError(t *testing.T, err error, status int) {
	t.Helper()
	var got *host.StatusError
	if !errors.As(err, &got) || got.StatusCode != status {
		t.Errorf("got %v; want a StatusError of %d", err, status)
	}
}

func wantNoSecret(t *testing.T, text string) {
	t.Helper()
	if strings.Contains(text, secretCore) {
		t.Errorf("the token shows in %q", text)
	}
}

// wantNoSecretIn searches err and all that it wraps.
func wantNoSecretIn(t *testing.T, err error) {
	t.Helper()
	if err == nil {
		return
	}
	wantNoSecret(t, fmt.Sprintf("%v %+v %#v", err, err, err))
	wantNoSecretIn(t, errors.Unwrap(err))
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, cause := range joined.Unwrap() {
			wantNoSecretIn(t, cause)
		}
	}
}

func TestVerdictString(t *testing.T) {
	got := fmt.Sprint(host.Verdict(0), host.Valid, host.Invalid, host.Forbidden)
	if want := "Verdict(0) valid invalid forbidden"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCredentialsPrintWithoutToken(t *testing.T) {
	creds := host.Credentials{Token: secret, BaseURL: "https://example.com/" + secret}
	var out bytes.Buffer
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
		fmt.Fprintf(&out, verb+verb, creds, []*host.Credentials{&creds})
	}
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "creds", creds)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "creds", creds, "all", []host.Credentials{creds})
	wantNoSecret(t, out.String())

	for _, token := range []string{secret, ""} {
		creds := host.Credentials{Token: token, BaseURL: "https://example.com"}
		if got, want := fmt.Sprint(creds), "{[redacted] https://example.com}"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
