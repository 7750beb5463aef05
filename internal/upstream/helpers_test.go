package upstream_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// A rig is a stand-in for one upstream, "api", which a mock on loopback plays.
type rig struct {
	*upstream.StandIn
	t    *testing.T
	mock *httptest.Server
	// variables and step go into each session.
	variables map[string]string
	step      upstream.Step
}

func newRig(t *testing.T, api http.HandlerFunc) *rig {
	t.Helper()
	t.Parallel()
	mock := httptest.NewServer(api)
	t.Cleanup(mock.Close)
	in, err := upstream.New(map[string]string{"api": mock.URL})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(in.Close)
	return &rig{StandIn: in, t: t, mock: mock}
}

func (r *rig) begin(step upstream.Step) *upstream.Session {
	r.t.Helper()
	step.Arguments, step.Masks = r.step.Arguments, r.step.Masks
	session, err := r.Begin(upstream.Options{
		Steps: []upstream.Step{{}, step}, Timeout: 20 * time.Second,
		Variables: r.variables, Secrets: secret.New(secret.Sources{Variables: r.variables}),
	})
	if err != nil {
		r.t.Fatal(err)
	}
	session.Leave()
	return session
}

func (r *rig) run(step upstream.Step, call func()) upstream.Outcome {
	r.t.Helper()
	session := r.begin(step)
	session.Enter(1)
	call()
	session.Leave()
	return session.End().Steps[1]
}

// record records a call, and shuts the mock off.
func (r *rig) record(call func()) []contract.Exchange {
	r.t.Helper()
	defer r.mock.Close()
	o := r.run(upstream.Step{Record: true}, call)
	if o.Refusals != nil {
		r.t.Fatal(o.Refusals)
	}
	return o.Exchanges
}

func (r *rig) replay(recorded []contract.Exchange, call func()) upstream.Outcome {
	r.t.Helper()
	return r.run(upstream.Step{Recorded: recorded}, call)
}

// send sends a request such as "GET /items" to the loopback address, with headers as
// "Name: value". It returns the status and the body.
func (r *rig) send(request, body string, headers ...string) string {
	method, path, _ := strings.Cut(request, " ")
	if strings.HasPrefix(path, "/") {
		path = r.URL("api") + path
	}
	return fetch(r.t, http.DefaultClient, method, path, body, headers...)
}

func fetch(t *testing.T, client *http.Client, method, url, body string, headers ...string) string {
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		return err.Error()
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := client.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close() //nolint:errcheck // only read from
	data, _ := io.ReadAll(response.Body)
	return response.Status[:4] + string(data)
}

func writeJSON(w http.ResponseWriter, body string) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	_, _ = io.WriteString(w, body)
}

// exchange returns one for a request such as "GET /items".
func exchange(endpoint, request, response string) contract.Exchange {
	method, path, _ := strings.Cut(endpoint, " ")
	return contract.Exchange{Upstream: "api", Method: method, Path: path, Request: []byte(request), Response: []byte(response)}
}

// show returns a line for each exchange.
func show(exchanges []contract.Exchange) string {
	var lines []string
	for _, e := range exchanges {
		lines = append(lines, strings.TrimSpace(e.Endpoint()+" "+string(e.Request)+" "+string(e.Response)))
	}
	return strings.Join(lines, "\n")
}

// verdict returns what a replay found, or "" if all was as recorded.
func verdict(o upstream.Outcome) string {
	var words []string
	for _, c := range o.Changed {
		word := "changed"
		for _, d := range upstream.Differences(*c.Was, c.Now) {
			word += " " + d.Path + ":" + d.Was + ">" + d.Now
		}
		words = append(words, word)
	}
	for _, c := range o.Unrecorded {
		words = append(words, "unrecorded "+c.Now.Endpoint())
	}
	for _, c := range o.Unsent {
		words = append(words, "unsent "+c.Was.Endpoint())
	}
	for _, r := range o.Refusals {
		words = append(words, "refused "+r.What)
	}
	return strings.Join(words, ", ")
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}
