package capture

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

var errStrayEvent = errors.New("the server sent an event that is not a JSON-RPC message")

// follow reads the stream of a request. A legacy server may end it early, for
// the client to come back for the rest; the request is not sent again.
func (l *httpLink) follow(ctx context.Context, m *outgoing, resp *http.Response) error {
	events := &eventReader{retry: 100 * time.Millisecond}
	err := l.readEvents(ctx, events, resp)
	for events.lastID != "" && !modern(m.protocol) && !happened(m.done) {
		if _, ok := as[*httpError](err); !ok || within(events.retry, ctx.Done()) {
			break
		}
		resp, refused := l.openStream(ctx, &outgoing{}, events.lastID)
		if refused != nil {
			return withDetail(err, "Resuming it failed: "+refused.Error())
		}
		err = l.readEvents(ctx, events, resp)
		closeBody(resp)
	}
	return err
}

// readEvents hands the messages of a stream to the conn, and says how it ended.
func (l *httpLink) readEvents(ctx context.Context, events *eventReader, resp *http.Response) error {
	for data, err := range events.messages(resp.Body) {
		if err != nil {
			return l.broken(ctx, err)
		}
		if events.unfinished {
			l.conn.record.slip(transcript.UnfinishedEvent)
		}
		if err := l.conn.receiveFrom(data, events.aside); errors.Is(err, errNotMessage) {
			return fmt.Errorf("%w: %s", errStrayEvent, l.conn.redact.excerpt(data))
		} else if err != nil {
			return err
		}
	}
	return &httpError{status: resp.StatusCode, text: "the server ended its event stream without an answer"}
}

// listen reads the stream on which a legacy server sends the requests that
// belong to none of ours. Servers need not offer it.
func (l *httpLink) listen(opened chan<- struct{}) {
	resp, err := l.openAside(l.conn.alive)
	close(opened)
	if err != nil {
		return
	}
	defer closeBody(resp)
	if limit, ok := as[limitError](l.readEvents(l.conn.alive, &eventReader{aside: true}, resp)); ok {
		l.conn.fail(limit)
	}
}

// openAside opens the stream that belongs to no request, and records how that went.
func (l *httpLink) openAside(ctx context.Context) (*http.Response, error) {
	m := &outgoing{method: http.MethodGet, purpose: transcript.Stream, sent: l.conn.record.clock.Add(1)}
	defer l.conn.record.exchange(m, message{}, nil)
	return l.openStream(ctx, m, "")
}

// openStream notes a refusal in m.
func (l *httpLink) openStream(ctx context.Context, m *outgoing, lastID string) (*http.Response, error) {
	header := http.Header{"Accept": {eventStream}}
	if lastID != "" {
		header.Set("Last-Event-ID", lastID)
	}
	resp, err := l.do(ctx, http.MethodGet, header, nil)
	if err == nil && (resp.StatusCode != http.StatusOK || mediaType(resp) != eventStream) {
		defer closeBody(resp)
		return nil, l.refusal(resp, m)
	}
	return resp, err
}
