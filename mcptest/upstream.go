package mcptest

import (
	"errors"
	"maps"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/handoff"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// A StandIn takes the place of the HTTP APIs that a server wraps. It is an [Option]
// for one suite, and an http.RoundTripper. Make one with [Upstreams].
type StandIn struct {
	t     *testing.T
	bases map[string]string
	inner *upstream.StandIn

	mu                   sync.Mutex
	values, placeholders map[string]string // of the credentials
	applied              bool
}

// Upstreams names the APIs that a server wraps, each with its base URL. Give the
// result to the suite, and its [StandIn.Client] or [StandIn.URL] to the server:
//
//	up := mcptest.Upstreams(t, map[string]string{"api": "https://api.example.com"})
//	key := up.Credential("API_KEY", "placeholder")
//	mcptest.Suite(t, func() *mcp.Server { return newServer(up.Client(), key) }, up,
//		mcptest.Call("list-issues", map[string]any{"state": "open"}))
//
// Under mcpsnap -record, or go test with MCPSNAP_RECORD=1, the server's requests go
// to the real APIs and are kept with the goldens. Every other run replays the
// responses, and fails if the requests have changed.
//
// A [Command] takes the address as ${upstream.api} in an argument or an [Env] value.
// If it takes none, it is given a proxy.
func Upstreams(t *testing.T, baseURLs map[string]string) *StandIn {
	t.Helper()
	inner, err := upstream.New(baseURLs)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(inner.Close)
	return &StandIn{t: t, bases: maps.Clone(baseURLs), inner: inner, values: map[string]string{}, placeholders: map[string]string{}}
}

func (s *StandIn) apply(to *settings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if to.StandIn != nil {
		to.fail(errors.New("mcptest.Upstreams is given twice; name all the APIs in one"))
	}
	to.Upstreams, to.StandIn, to.Variables, to.Defaults, s.applied = s.bases, s.inner, maps.Clone(s.values), maps.Clone(s.placeholders), true
}

// URL returns the loopback address that stands for the base URL of the named upstream.
func (s *StandIn) URL(name string) string {
	s.t.Helper()
	address := s.inner.URL(name)
	if address == "" {
		s.t.Fatalf("there is no upstream %q", name)
	}
	return address
}

// RoundTrip answers a request to the real address of an upstream, and refuses any other.
func (s *StandIn) RoundTrip(r *http.Request) (*http.Response, error) { return s.inner.RoundTrip(r) }

// Client returns one that has the stand-in as its transport.
func (s *StandIn) Client() *http.Client { return &http.Client{Transport: s} }

// ReplaceDefaultTransport leads http.DefaultTransport to the stand-in until the test
// ends, for a server that can be given no client. Like t.Setenv, it panics in a
// parallel test.
func (s *StandIn) ReplaceDefaultTransport() {
	s.t.Setenv("MCPSNAP_DEFAULT_TRANSPORT", s.t.Name()) // which is how a test is made serial
	usual, ours := http.DefaultTransport, s.inner.Transport()
	http.DefaultTransport = ours
	s.t.Cleanup(func() {
		http.DefaultTransport = usual
		ours.CloseIdleConnections()
	})
}

// Credential returns the value of an environment variable in a run that records, and
// the placeholder in any other. Recordings show either as ${variable}. Call it before
// the suite starts.
func (s *StandIn) Credential(variable, placeholder string) string {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.placeholders[variable]; !known && s.applied {
		s.t.Fatalf("call Credential(%q) before the suite, and not in the function that makes the server", variable)
	}
	s.placeholders[variable] = placeholder
	request, _ := handoff.Requested() // the suite reports a failure
	if value := os.Getenv(variable); value != "" && requestedSettings(request).Record {
		s.values[variable] = value
		return value
	}
	return placeholder
}

// requestedSettings returns those of the command. Under a plain go test, the
// environment may ask for a recording: of all, or of the calls that it lists.
func requestedSettings(request handoff.Request) config.Settings {
	settings := request.Settings
	switch value := os.Getenv(handoff.RecordEnv); {
	case request.ReportDir != "", value == "", value == "0", value == "false":
	case value == "1", value == "true":
		settings.Record = true
	default:
		settings.Record, settings.RecordOnly = true, strings.Split(value, ",")
	}
	return settings
}
