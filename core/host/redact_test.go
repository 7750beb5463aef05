package host_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpsnap/mcpsnap/core/host"
)

// passedOn returns what becomes of a validator's error.
func passedOn(t *testing.T, err error, token string) error {
	t.Helper()
	return failure(t, host.Cached(returning(0, err), host.CacheOptions{}), host.Credentials{Token: token})
}

func spellings(token string) []string {
	inJSON, _ := json.Marshal(token)
	return []string{
		token,
		strconv.Quote(token),
		string(inJSON),
		html.EscapeString(token),
		url.QueryEscape(token),
		url.QueryEscape(url.QueryEscape("Bearer " + token)),
		(&url.URL{Scheme: "https", Host: "example.com", Path: "/" + token}).String(),
	}
}

func TestRedactsEverySpelling(t *testing.T) {
	for _, spelling := range spellings(secret) {
		err := passedOn(t, fmt.Errorf("no such\t%s  here\nor there", spelling), secret)
		if got, want := err.Error(), "no such\t[redacted]  here\nor there"; got != want {
			t.Errorf("%s: got %q, want %q", spelling, got, want)
		}
	}
}

// quietError says nothing of what it wraps.
type quietError struct{ cause error }

func (quietError) Error() string   { return "lookup failed" }
func (e quietError) Unwrap() error { return e.cause }

func TestRedactionKeepsMeaning(t *testing.T) {
	leaky := func(cause error) error {
		return &url.Error{Op: "Get", URL: "https://example.com/?key=" + url.QueryEscape(secret), Err: cause}
	}
	tests := []struct {
		err, cause error
		transient  bool
	}{
		{leaky(syscall.ECONNREFUSED), syscall.ECONNREFUSED, true},
		{leaky(context.Canceled), context.Canceled, false},
		{quietError{leaky(context.DeadlineExceeded)}, context.DeadlineExceeded, true},
		{errors.Join(fs.ErrNotExist, leaky(fs.ErrPermission)), fs.ErrPermission, false},
		{leaky(errors.New("http2: client connection lost")), nil, true},
	}
	for _, test := range tests {
		err := passedOn(t, test.err, secret)
		if test.cause != nil && !errors.Is(err, test.cause) || !errors.Is(err, test.err) {
			t.Errorf("%v is no longer what it was", err)
		}
		if host.IsTransient(err) != test.transient {
			t.Errorf("IsTransient(%v) = %t", err, !test.transient)
		}
		if errors.As(err, new(*url.Error)) {
			t.Errorf("%v gives up the URL", err)
		}
	}
	wantStatusError(t, passedOn(t, leaky(&host.StatusError{StatusCode: 502}), secret), 502)
}

func TestTinyTokenIsRedactedOnlyWhereItStandsApart(t *testing.T) {
	err := passedOn(t, errors.New("timeout at /me?key=t today"), "t")
	if got, want := err.Error(), "timeout at [redacted] today"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzRedaction(f *testing.F) {
	f.Add("ab+/", "==", "before ", " after")
	f.Add(`%22`, `\`, "\u0085", "\x85")
	f.Fuzz(func(t *testing.T, head, tail, before, after string) {
		token := head + secretCore + tail
		if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) ||
			len(token) > 1000 || strings.Contains(before+after, secretCore) {
			t.Skip()
		}
		for _, spelling := range spellings(token) {
			wantNoSecretIn(t, passedOn(t, errors.New(before+spelling+after), token))
		}
	})
}
