package host_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"testing"
	"time"

	"github.com/mcpsnap/mcpsnap/core/host"
)

func TestIsTransient(t *testing.T) {
	inRequest := func(err error) error { return &url.Error{Op: "Get", URL: "/me", Err: err} }
	tests := []struct {
		err  error
		want bool
	}{
		{nil, false},
		{errors.New("stream error: of some other kind"), false},
		{context.Canceled, false},
		{errors.Join(io.EOF, inRequest(context.Canceled)), false},
		{inRequest(&net.DNSError{IsNotFound: true}), false},
		{&host.StatusError{StatusCode: 302}, false},
		{&host.StatusError{StatusCode: 404}, false},
		{&host.StatusError{StatusCode: 499}, false},
		{&host.StatusError{StatusCode: 600}, false},
		{&host.StatusError{StatusCode: 500}, true},
		{fmt.Errorf("check: %w", &host.StatusError{StatusCode: 599}), true},
		{context.DeadlineExceeded, true},
		{inRequest(&net.DNSError{IsTimeout: true}), true},
		{inRequest(fmt.Errorf("retrying: %w", os.ErrDeadlineExceeded)), true},
		{io.ErrUnexpectedEOF, true},
	}
	for _, test := range tests {
		if got := host.IsTransient(test.err); got != test.want {
			t.Errorf("IsTransient(%v) = %t", test.err, got)
		}
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func abort(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func reset(w http.ResponseWriter, _ *http.Request) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_ = conn.(*net.TCPConn).SetLinger(0)
		_ = conn.Close()
	}
}

func serveHTTP2(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2 = true
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func TestNetworkFailures(t *testing.T) {
	aborting := serveHTTP2(t, abort)
	var closing *httptest.Server
	closing = serveHTTP2(t, func(http.ResponseWriter, *http.Request) { closing.CloseClientConnections() })
	tests := map[string]struct {
		probe     host.Probe
		transient bool
	}{
		"timeout":           {host.Probe{BaseURL: serve(t, hang).URL, Timeout: time.Millisecond}, true},
		"client's timeout":  {host.Probe{BaseURL: serve(t, hang).URL, Client: &http.Client{Timeout: time.Millisecond}}, true},
		"closed":            {host.Probe{BaseURL: serve(t, abort).URL}, true},
		"reset":             {host.Probe{BaseURL: serve(t, reset).URL}, true},
		"HTTP/2 stream":     {host.Probe{BaseURL: aborting.URL, Client: aborting.Client()}, true},
		"HTTP/2 connection": {host.Probe{BaseURL: closing.URL, Client: closing.Client()}, true},
		"certificate":       {host.Probe{BaseURL: aborting.URL}, false},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			test.probe.Path = "/me"
			wantNetworkError(t, test.probe, test.transient)
		})
	}
	t.Run("refused", func(t *testing.T) {
		gone := serve(t, unreached(t))
		gone.Close()
		wantNetworkError(t, host.Probe{BaseURL: gone.URL, Path: "/me"}, true)
	})
}

func wantNetworkError(t *testing.T, probe host.Probe, transient bool) {
	t.Helper()
	err := failure(t, probe.Validate, creds)
	if _, unchanged := err.(*url.Error); !unchanged { //nolint:errorlint // it must not be wrapped
		t.Errorf("got a %T, want the client's *url.Error", err)
	}
	if host.IsTransient(err) != transient {
		t.Errorf("IsTransient(%v) = %t", err, !transient)
	}
}

func TestOwnCancellationIsNotTransient(t *testing.T) {
	for _, cause := range []error{nil, io.EOF} {
		ctx, cancel := context.WithCancelCause(t.Context())
		api := serve(t, func(w http.ResponseWriter, r *http.Request) {
			cancel(cause)
			hang(w, r)
		})
		_, err := host.Probe{BaseURL: api.URL, Path: "/me"}.Validate(ctx, creds)
		if !errors.Is(err, context.Canceled) || host.IsTransient(err) {
			t.Errorf("cause %v: got %v, transient %t", cause, err, host.IsTransient(err))
		}
	}
}
