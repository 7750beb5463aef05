package host_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpsnap/mcpsnap/core/host"
)

func probeOf(t *testing.T, api http.HandlerFunc) host.Probe {
	return host.Probe{BaseURL: serve(t, api).URL, Path: "/me"}
}

// mockProbe is for tests on a fake clock, which cannot use sockets.
func mockProbe(transport transportFunc) host.Probe {
	return host.Probe{BaseURL: "http://api.invalid", Path: "/me", Client: &http.Client{Transport: transport}}
}

func TestProbeStatuses(t *testing.T) {
	verdicts := map[int]host.Verdict{200: host.Valid, 204: host.Valid, 299: host.Valid, 401: host.Invalid, 403: host.Forbidden}
	for status, want := range verdicts {
		wantVerdict(t, probeOf(t, answer(status)).Validate, creds, want)
	}
	for _, status := range []int{300, 304, 400, 402, 404, 429, 500, 503} {
		wantStatusError(t, failure(t, probeOf(t, answer(status)).Validate, creds), status)
	}
}

func TestProbeRequest(t *testing.T) {
	seen := make(chan string, 1)
	api := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		seen <- fmt.Sprint(r.Method, " ", r.Host, r.URL, r.Header["Authorization"], r.Header["X-Version"])
	})
	header := http.Header{"x-version": {"1", "2"}, "authorization": {"Bearer ours"}, "Host": {"api.invalid"}}
	before := header.Clone()
	probe := host.Probe{BaseURL: api.URL + "/v1/", Path: "/me?fields=id", Header: header}
	for baseURL, want := range map[string]string{"": "/v1/me", api.URL + "/eu": "/eu/me"} {
		wantVerdict(t, probe.Validate, host.Credentials{Token: "1|a:b", BaseURL: baseURL}, host.Valid)
		if got, want := <-seen, "GET api.invalid"+want+"?fields=id [Bearer 1|a:b] [1 2]"; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if !reflect.DeepEqual(header, before) {
		t.Errorf("the header became %v", header)
	}
}

func TestProbeMisconfigured(t *testing.T) {
	api := serve(t, unreached(t))
	tests := []struct {
		probe host.Probe
		want  string
	}{
		{host.Probe{}, "Path is empty"},
		{host.Probe{BaseURL: api.URL}, "Path is empty"},
		{host.Probe{Path: "/me"}, "BaseURL"},
		{host.Probe{BaseURL: api.URL + "/#", Path: "/me"}, "fragment"},
		{host.Probe{BaseURL: api.URL + "?a=", Path: "/me"}, "query"},
		{host.Probe{BaseURL: api.URL + "/%zz" + secret, Path: "/me"}, "invalid URL escape"},
	}
	for _, test := range tests {
		if err := failure(t, test.probe.Validate, creds); !strings.Contains(err.Error(), test.want) || host.IsTransient(err) {
			t.Errorf("got %v; want a lasting error about %q", err, test.want)
		}
	}
}

func TestMalformedTokenIsInvalidUnasked(t *testing.T) {
	longest := strings.Repeat("a", 16<<10)
	for _, validate := range []host.Validator{
		probeOf(t, answer(200)).Validate,
		host.Cached(returning(host.Valid, nil), host.CacheOptions{}),
	} {
		for _, token := range []string{"", " a", "a b", "a\t", "a\r\nX: y", "a\x00", "a\x7f", "é", "\xff", longest + "a"} {
			wantVerdict(t, validate, host.Credentials{Token: token}, host.Invalid)
		}
		wantVerdict(t, validate, host.Credentials{Token: longest}, host.Valid)
	}
}

func TestProbeNeverFollowsRedirects(t *testing.T) {
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return nil }}
	for _, location := range []string{serve(t, unreached(t)).URL, "/%zz" + secret} {
		for _, status := range []int{301, 302, 303, 307, 308} {
			probe := probeOf(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", location)
				w.WriteHeader(status)
			})
			wantStatusError(t, failure(t, probe.Validate, creds), status)
			probe.Client = client
			wantStatusError(t, failure(t, probe.Validate, creds), status)
		}
	}
	if client.Transport != nil || client.Timeout != 0 || client.CheckRedirect(nil, nil) != nil {
		t.Errorf("the client became %+v", client)
	}
}

func TestProbeDistrustsRedirectFollowedByTransport(t *testing.T) {
	login := serve(t, answer(200))
	probe := probeOf(t, http.RedirectHandler(login.URL, http.StatusFound).ServeHTTP)
	probe.Client = &http.Client{Transport: transportFunc(http.DefaultClient.Do)}
	wantStatusError(t, failure(t, probe.Validate, creds), http.StatusFound)
}

// authorizing returns a client that sets the Authorization header.
func authorizing(value string) *http.Client {
	return &http.Client{Transport: transportFunc(func(r *http.Request) (*http.Response, error) {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", value)
		return http.DefaultTransport.RoundTrip(r)
	})}
}

func TestProbeDistrustsTransportWithOwnToken(t *testing.T) {
	probe := probeOf(t, answer(200))
	probe.Client = authorizing("Bearer service-" + secret)
	if err := failure(t, probe.Validate, creds); !strings.Contains(err.Error(), "replaced the token") {
		t.Errorf("got %v", err)
	}
	probe.Client = authorizing("Token " + secret)
	wantVerdict(t, probe.Validate, creds, host.Valid)
}

func TestProbeSharesNoCookies(t *testing.T) {
	probe := probeOf(t, func(w http.ResponseWriter, r *http.Request) {
		if len(r.Cookies()) == 0 {
			w.Header().Set("Set-Cookie", "session=1")
			me(w, r)
		}
	})
	jar, err := cookiejar.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	probe.Client = &http.Client{Jar: jar}
	wantVerdict(t, probe.Validate, host.Credentials{Token: "writer-token"}, host.Valid)
	wantVerdict(t, probe.Validate, host.Credentials{Token: "stale-token"}, host.Invalid)
}

// flood answers with a body that has no end.
func flood(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Reason", "expired")
		w.WriteHeader(status)
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 4096))
		}
	}
}

func TestProbeClassify(t *testing.T) {
	probe := probeOf(t, flood(403))
	for _, verdict := range []host.Verdict{host.Valid, host.Invalid, host.Forbidden} {
		probe.Classify = func(header http.Header, body []byte) host.Verdict {
			if header.Get("X-Reason") != "expired" || len(body) != 64<<10 {
				t.Errorf("got %v and %d bytes", header, len(body))
			}
			return verdict
		}
		wantVerdict(t, probe.Validate, creds, verdict)
	}

	probe.Classify = func(http.Header, []byte) host.Verdict { return 0 }
	wantStatusError(t, failure(t, probe.Validate, creds), 403)

	probe.Classify = func(http.Header, []byte) host.Verdict { panic("bad " + secret) }
	if err := failure(t, probe.Validate, creds); !strings.Contains(err.Error(), "panic: bad [redacted]") {
		t.Errorf("got %v", err)
	}

	probe.BaseURL = serve(t, answer(401)).URL
	wantVerdict(t, probe.Validate, creds, host.Invalid)

	probe.BaseURL = serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "10")
		w.WriteHeader(http.StatusForbidden)
	}).URL
	if err := failure(t, probe.Validate, creds); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a cut body gave %v", err)
	}
}

func TestProbeReusesConnection(t *testing.T) {
	probe := probeOf(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 20<<10)) })
	var reused bool
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { reused = info.Reused },
	})
	for range 2 {
		if _, err := probe.Validate(ctx, creds); err != nil {
			t.Fatal(err)
		}
	}
	if !reused {
		t.Error("the second check needed a new connection")
	}
}

func TestProbeOutlastsBody(t *testing.T) {
	stall := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Connection", "Upgrade")
			w.Header().Set("Upgrade", "other")
			w.WriteHeader(status)
			_ = http.NewResponseController(w).Flush()
			hang(w, r)
		}
	}
	probe := probeOf(t, flood(200))
	probe.Timeout = time.Hour
	wantVerdict(t, probe.Validate, creds, host.Valid)
	probe.BaseURL = serve(t, stall(200)).URL
	wantVerdict(t, probe.Validate, creds, host.Valid)
	probe.BaseURL = serve(t, stall(101)).URL
	wantStatusError(t, failure(t, probe.Validate, creds), 101)
}

func TestProbeDefaultTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		err := failure(t, mockProbe(func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		}).Validate, creds)
		if !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != 5*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestProbeRedactsEchoedToken(t *testing.T) {
	probe := probeOf(t, func(w http.ResponseWriter, r *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprintf(conn, "HTTP/1.1 %s\r\n\r\n", strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
			_ = conn.Close()
		}
	})
	if err := failure(t, probe.Validate, creds); !strings.Contains(err.Error(), "malformed HTTP status code [redacted]") {
		t.Errorf("got %v", err)
	}
}
