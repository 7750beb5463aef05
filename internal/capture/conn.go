package capture

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// The methods that more than one layer knows by name.
const (
	methodDiscover    = "server/discover"
	methodInitialize  = "initialize"
	methodInitialized = "notifications/initialized"
	methodCancelled   = "notifications/cancelled"
)

var errClosed = errors.New("the session is closed")

// A link moves messages to one server, and hands those that come back to its
// conn.
type link interface {
	// send returns once the message is on its way, without waiting for an answer.
	send(ctx context.Context, m *outgoing) error
	// explain returns lines that may show why a request is unanswered.
	explain(id int64) string
	// close ends the connection, in bounded time, with all that it started.
	close() error
}

// An outgoing is a message to a server: a request, a notification or a reply.
type outgoing struct {
	data     []byte // the whole message, with no line break
	method   string
	protocol string // empty until one is agreed
	call     *call  // set for what names a tool, prompt or resource
	purpose  transcript.Purpose
	// header has the last word over HTTP. A name with no value is left out.
	header  http.Header
	http    atomic.Pointer[transcript.Response]
	started time.Time
	sent    int64 // on the recorder's clock

	// The rest is for requests. The outcome may be read once done is closed.
	capabilities json.RawMessage // if set, in place of the session's
	progress     bool            // whether to ask for it

	id     int64
	alias  string // if set, the JSON that is sent in place of id
	done   chan struct{}
	result result
	err    error
}

// A conn pairs requests with their answers, and answers the server's requests.
type conn struct {
	link   link
	dialed chan struct{} // closed once link is set
	redact redactor
	client *client
	values map[string]string // of a prepared start
	record *recorder

	// alive ends, with the reason as its cause, when the connection does.
	alive context.Context
	end   context.CancelCauseFunc

	mu       sync.Mutex
	protocol string // empty until one is agreed
	lastID   int64
	aliases  map[string]int64
	givenUp  map[int64]bool // the requests whose answer may still come
	pending  map[int64]*outgoing
	chatter  int      // messages since the last answer
	unplaced *message // the last answer that fits no request of ours
}

func dial(ctx context.Context, t Target, o Options, record *recorder) (*conn, error) {
	c := &conn{dialed: make(chan struct{}), redact: o.Redact, client: newClient(o), pending: map[int64]*outgoing{}}
	c.record, c.aliases, c.givenUp = record, map[string]int64{}, map[int64]bool{}
	c.alive, c.end = context.WithCancelCause(context.WithoutCancel(ctx))
	if ctx.Err() != nil {
		return nil, stopped(ctx)
	}
	var err error
	if c.link, err = t.dial(ctx, c); err != nil {
		c.fail(err)
		return nil, err
	}
	if o.Roots != nil {
		c.client.roots = o.Roots(c.values)
	}
	close(c.dialed)
	return c, nil
}

func (c *conn) close() error {
	c.fail(errClosed)
	return c.link.close()
}

// fail ends the connection and every open request. The first reason stands.
func (c *conn) fail(reason error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.end(reason)
	for id := range c.pending {
		c.settleLocked(id, message{}, context.Cause(c.alive))
	}
}

// abort ends one request, if it is still open.
func (c *conn) abort(id int64, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.settleLocked(id, message{}, err)
}

func (c *conn) settleLocked(id int64, answer message, err error) {
	if m := c.pending[id]; m != nil {
		delete(c.pending, id)
		if m.result, m.err, c.chatter = answer.result, err, 0; answer.raw == nil {
			c.givenUp[id] = true
		} else {
			delete(c.aliases, m.alias)
		}
		c.record.exchange(m, answer, err)
		close(m.done)
	}
}

// start sends m as a request, with the given members for its params.
func (c *conn) start(ctx context.Context, m *outgoing, params ...string) *outgoing {
	m.done = make(chan struct{})
	c.mu.Lock()
	c.lastID++
	m.id, m.sent, m.started = c.lastID, c.record.clock.Add(1), time.Now()
	id := cmp.Or(m.alias, strconv.FormatInt(m.id, 10))
	member := `,"params":{` + strings.Join(params, ",") + "}"
	if m.purpose == transcript.NoParams {
		member = ""
	}
	m.data = fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"method":%s%s}`, id, quote(m.method), member)
	if c.pending[m.id] = m; m.alias != "" {
		c.aliases[m.alias] = m.id
	}
	c.mu.Unlock()

	if err := c.send(ctx, m); err != nil {
		c.abort(m.id, err)
	}
	return m
}

// notify sends m as a notification, with the given members for its params.
func (c *conn) notify(ctx context.Context, m *outgoing, params ...string) error {
	m.data = fmt.Appendf(nil, `{"jsonrpc":"2.0","method":%s,"params":{%s}}`, quote(m.method), strings.Join(params, ","))
	m.sent = c.record.clock.Add(1)
	err := c.send(ctx, m)
	c.record.exchange(m, message{}, err)
	return err
}

func (c *conn) send(ctx context.Context, m *outgoing) error {
	if ctx.Err() != nil {
		return stopped(ctx)
	}
	if c.alive.Err() != nil {
		return context.Cause(c.alive)
	}
	return c.link.send(ctx, m)
}

// wait returns the outcome of a request, and gives the request up when ctx ends.
func (c *conn) wait(ctx context.Context, m *outgoing) (result, error) {
	select {
	case <-m.done:
	case <-ctx.Done():
		if !happened(m.done) {
			c.giveUp(ctx, m)
		}
	}
	return m.result, m.err
}

func (c *conn) giveUp(ctx context.Context, m *outgoing) {
	err := stopped(ctx)
	if _, ok := as[timeoutError](err); ok {
		c.mu.Lock()
		unplaced := c.unplaced
		c.mu.Unlock()
		err = withDetail(withDetail(err, c.describeUnplaced(unplaced)), c.link.explain(m.id))
	}
	c.abort(m.id, err)
	if m.method != methodDiscover && m.method != methodInitialize {
		ctx, cancel := context.WithTimeout(c.alive, grace)
		defer cancel()
		// A server that does not take this either has been reported already.
		_ = c.notify(ctx, &outgoing{method: methodCancelled, protocol: m.protocol, purpose: transcript.GivingUp}, fmt.Sprintf(`"requestId":%d`, m.id))
	}
}

func (c *conn) describeUnplaced(m *message) string {
	switch {
	case m == nil:
		return ""
	case present(m.id):
		return fmt.Sprintf("The server answered with the id %s, which no request had.", c.redact.excerpt(m.id))
	}
	return "Without naming a request, " + c.redact.rpcError(m.err).text
}

// reply answers a request from the server, so that it never waits for us.
func (c *conn) reply(request message) {
	<-c.dialed
	outcome := fmt.Sprintf(`"error":{"code":%d,"message":"mcpsnap does not answer this request"}`, jsonrpc.CodeMethodNotFound)
	if result := c.client.answerRequest(request.method, request.get("params").raw); result != nil {
		outcome = param("result", result)
	}
	// A server that takes no reply shows in the request that it leaves open.
	_ = c.send(c.alive, &outgoing{data: fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,%s}`, request.id, outcome)})
}
