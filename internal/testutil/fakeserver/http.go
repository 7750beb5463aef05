package fakeserver

import (
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"
)

// Handler returns the server as an HTTP handler, given its flags.
func Handler(args ...string) (http.Handler, error) {
	s, err := newServer(args)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// listenHTTP serves on loopback. The file with the URL appears only when whole.
func (s *server) listenHTTP() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.urlFile+".part", fmt.Appendf(nil, "http://%s/mcp", listener.Addr()), 0o644); err != nil {
		return err
	}
	if err := os.Rename(s.urlFile+".part", s.urlFile); err != nil {
		return err
	}
	return http.Serve(listener, s)
}

func (s *server) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	s.starting.Do(func() { time.Sleep(s.delay) })
	s.dropIfDue(req.Method)
	echo := s.echoed(describe(req))
	if s.bars(w, req) || s.refuses(w, req, echo) {
		return
	}
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return
	}
	r, ok := s.parse(body)
	s.dropIfDue(r.Method)
	if !ok && s.has("notification-200") {
		fmt.Fprint(w, "null")
		return
	}
	if !ok {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	if s.ignores(r) {
		<-req.Context().Done()
		return
	}
	r.echo, r.out = echo, output{w: w}
	w.Header().Set("Content-Type", "application/json")
	status, served := s.statusFor(w, req, r)
	if status == http.StatusOK && (s.sse || s.has("notify") || s.has("endless-notify") || s.has("unfinished-event")) {
		r.out.before, r.out.after = "event: message\ndata: ", "\n\n"
		w.Header().Set("Content-Type", "text/event-stream")
	}
	if s.has("unfinished-event") {
		r.out.after = "\n"
	}
	if s.has("text-plain") {
		w.Header().Set("Content-Type", "text/plain")
	}
	w.WriteHeader(status)
	if served {
		s.serve(r)
	}
}

// dropIfDue closes the connection without a response, if the flags say so.
func (s *server) dropIfDue(method string) {
	if method != "" && method == s.edits.exitOn {
		s.down.Store(true)
	}
	if s.down.Load() || method != "" && method == s.edits.drop {
		panic(http.ErrAbortHandler)
	}
}

// refuses answers a request that gets no further than HTTP, and reports whether
// this was one.
func (s *server) refuses(w http.ResponseWriter, req *http.Request, echo string) bool {
	switch {
	case s.has("401"):
		w.Header().Set("WWW-Authenticate", `Bearer realm="fake", error="invalid_token"`+echo)
		http.Error(w, "a token is required"+echo, http.StatusUnauthorized)
	case s.has("404"):
		http.Error(w, "no such page"+echo, http.StatusNotFound)
	case s.has("html"):
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "<!doctype html>\n<title>Sign in</title>\n<p>Please sign in.%s</p>\n", echo)
	case s.has("redirect"):
		// The other origin is a listener of our own, so that a client that
		// follows reaches nobody else.
		elsewhere, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		time.AfterFunc(time.Second, func() { _ = elsewhere.Close() })
		http.Redirect(w, req, "http://"+elsewhere.Addr().String()+req.URL.RequestURI(), http.StatusTemporaryRedirect)
	case req.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	default:
		return false
	}
	return true
}

// describe returns the URL of a request and the headers that a user chose, which
// are the same for every request of a run.
func describe(req *http.Request) string {
	var words strings.Builder
	fmt.Fprintf(&words, " url=%s", req.URL.RequestURI())
	for _, name := range slices.Sorted(maps.Keys(req.Header)) {
		prefix, _, _ := strings.Cut(name, "-")
		if !slices.Contains([]string{"Accept", "Content", "Mcp", "User"}, prefix) {
			fmt.Fprintf(&words, " %s=%s", name, req.Header.Get(name))
		}
	}
	return words.String()
}
