package upstream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

// A StandIn takes the place of a server's upstreams. It is an http.RoundTripper
// for their real addresses, and has a loopback address for each.
type StandIn struct {
	apis  map[string]*api
	sites map[string]*site // by their real origin
	// real makes the requests that are recorded.
	real    http.RoundTripper
	session atomic.Pointer[Session]
	closers []func() error
}

// New returns a stand-in for the upstreams with the given names and base URLs.
// It records through the http.DefaultTransport of this moment.
func New(bases map[string]string) (*StandIn, error) {
	in := &StandIn{real: http.DefaultTransport}
	var err error
	if in.apis, in.sites, err = readAPIs(bases); err != nil {
		return nil, err
	}
	for _, s := range in.sites {
		s.local, err = in.listen(func(w http.ResponseWriter, r *http.Request) { in.serve(w, r, s.local) })
		if err != nil {
			in.Close()
			return nil, err
		}
	}
	return in, nil
}

// listen serves on a free port of loopback, and returns its origin.
func (in *StandIn) listen(handler http.HandlerFunc) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("cannot listen on loopback in place of the upstreams: %w", err)
	}
	server := newServer(handler)
	in.closers = append(in.closers, server.Close)
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	return "http://" + listener.Addr().String(), nil
}

func newServer(handler http.HandlerFunc) *http.Server {
	return &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
}

// Close stops listening, and removes the proxy's certificate.
func (in *StandIn) Close() {
	for _, close := range in.closers {
		_ = close() // nothing is left to be written
	}
}

// URL returns the loopback address that stands for an upstream's base URL, or ""
// if there is no such upstream.
func (in *StandIn) URL(name string) string {
	if a := in.apis[name]; a != nil {
		return a.site.local + a.path
	}
	return ""
}

// A reply is a whole response. The zero reply is a dropped connection.
type reply struct {
	status int
	header http.Header
	body   []byte
}

// refusal is the reply to a request that cannot be answered. Clients neither retry
// its status nor give it a meaning, as they would a 503 or a 404.
func refusal(why string) reply {
	return reply{http.StatusFailedDependency, http.Header{"Content-Type": {plainText}}, []byte("mcpsnap: " + why + "\n")}
}

// answer returns the reply to a request that was sent to the given origin.
func (in *StandIn) answer(r *http.Request, origin string) reply {
	session := in.session.Load()
	if session == nil {
		return refusal("no suite is running; have the server send its first request once the suite has started it")
	}
	for _, s := range in.sites {
		if origin == s.origin || origin == s.local {
			return session.answer(r, s, origin == s.local)
		}
	}
	return session.refuse(Refusal{Unnamed, origin})
}

func (in *StandIn) serve(w http.ResponseWriter, r *http.Request, origin string) {
	in.answer(r, origin).write(w)
}

func (r reply) write(w http.ResponseWriter) {
	if r.status == 0 {
		panic(http.ErrAbortHandler) // which is how a handler drops its connection
	}
	maps.Copy(w.Header(), r.header)
	if len(r.body) > 0 {
		w.Header().Set("Content-Length", strconv.Itoa(len(r.body)))
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // a client that has left is its own affair
}

// RoundTrip answers a request for an upstream, with no socket.
func (in *StandIn) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close() //nolint:errcheck // only read from
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	answer := in.answer(r, originOf(r.URL.Scheme, r.URL.Host))
	if answer.status == 0 {
		return nil, errors.New("the connection was dropped")
	}
	length := int64(len(answer.body))
	if r.Method == http.MethodHead {
		length, _ = strconv.ParseInt(answer.header.Get("Content-Length"), 10, 64) // unknown is 0
		answer.body = nil
	}
	return &http.Response{
		Status: strconv.Itoa(answer.status) + " " + http.StatusText(answer.status), StatusCode: answer.status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: answer.header,
		Body: io.NopCloser(bytes.NewReader(answer.body)), ContentLength: length, Request: r,
	}, nil
}
