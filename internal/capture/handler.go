package capture

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"sync"
)

// Handler is a streamable HTTP server in this process, reached without a
// socket. It gets requests for http://localhost/mcp that carry header.
func Handler(h http.Handler, header http.Header) Target {
	if h == nil {
		return unreachable("the handler is nil")
	}
	return Target{dial: func(_ context.Context, c *conn) (link, error) {
		endpoint := &url.URL{Scheme: "http", Host: "localhost", Path: "/mcp"}
		return newHTTPLink(c, handlerTransport{h, c.redact}, endpoint, header), nil
	}}
}

// A handlerTransport serves each request by calling a handler, and streams
// what that writes.
type handlerTransport struct {
	handler http.Handler
	redact  redactor
}

func (t handlerTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(req.Context())
	inbound := req.Clone(ctx)
	inbound.RequestURI, inbound.RemoteAddr = req.URL.RequestURI(), "127.0.0.1:0"
	inbound.URL.Scheme, inbound.URL.Host = "", ""
	if inbound.Body == nil {
		inbound.Body = http.NoBody
	}

	body, sink := io.Pipe()
	w := &responseWriter{header: http.Header{}, body: sink, sent: make(chan struct{})}
	w.response = &http.Response{Request: req, Body: body, ContentLength: -1}
	serving := spawn("the HTTP handler", t.redact, func() {
		t.handler.ServeHTTP(w, inbound)
		w.Flush()
	})
	go func() {
		defer cancel()
		select {
		case <-serving.done:
			sink.CloseWithError(serving.crash)
		case <-ctx.Done():
			sink.CloseWithError(ctx.Err())
		}
	}()

	select {
	case <-w.sent:
	case <-serving.done:
	case <-req.Context().Done():
		return nil, req.Context().Err()
	}
	if !happened(w.sent) {
		return nil, serving.crash
	}
	return w.response, nil
}

// A responseWriter makes a response that can be read while it is written.
type responseWriter struct {
	header   http.Header
	body     io.Writer
	response *http.Response // complete once sent is closed
	sending  sync.Once
	sent     chan struct{}
}

func (w *responseWriter) Header() http.Header { return w.header }

func (w *responseWriter) WriteHeader(status int) {
	if status < http.StatusOK {
		return
	}
	w.sending.Do(func() {
		w.response.StatusCode, w.response.Header = status, w.header.Clone()
		close(w.sent)
	})
}

func (w *responseWriter) Write(p []byte) (int, error) {
	w.Flush()
	return w.body.Write(p)
}

// Flush sends the header. The body is never buffered.
func (w *responseWriter) Flush() { w.WriteHeader(http.StatusOK) }
