package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// InMemory is a go-sdk server in this process. Each Open calls newServer for a
// fresh one, and adds a middleware to it: a handler that panics, hangs or calls
// t.Fatal then fails its own request and nothing else.
func InMemory(newServer func() (*mcp.Server, error)) Target {
	return Target{dial: func(ctx context.Context, c *conn) (link, error) {
		server, err := build(ctx, c.redact, newServer)
		if err != nil {
			return nil, err
		}
		l := &memoryLink{conn: c, queue: newQueue(c)}
		server.AddReceivingMiddleware(l.guard)
		l.session, err = server.Connect(context.WithValue(c.alive, l, true), serverEnd{l}, nil)
		return l, err
	}}
}

// build calls newServer, whatever it does.
func build(ctx context.Context, redact redactor, newServer func() (*mcp.Server, error)) (*mcp.Server, error) {
	const name = "the function that makes the server"
	var server *mcp.Server
	err := Guard(ctx, name, redact, func() (err error) {
		server, err = newServer()
		return err
	})
	if err != nil {
		return nil, err
	}
	if server == nil {
		return nil, errors.New(name + " returned nil")
	}
	return server, nil
}

// A memoryLink hands messages to a go-sdk server as the bytes that a transport
// would carry, with no pipe and no line limit in between.
type memoryLink struct {
	queue
	conn     *conn
	session  *mcp.ServerSession
	handlers sync.Map // from request ID to *task
	// ids tells guard which request it has, since go-sdk hands on only its Extra.
	ids sync.Map // from *mcp.RequestExtra to request ID
}

// guard runs each handler of this link's session as a task.
func (l *memoryLink) guard(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if ctx.Value(l) == nil { // The server has other sessions as well.
			return next(ctx, method, req)
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var res mcp.Result
		var err error
		t := spawn("the handler", l.conn.redact, func() { res, err = next(ctx, method, req) })
		rawID, _ := l.ids.LoadAndDelete(req.GetExtra())
		id, isCall := rawID.(int64)
		l.handlers.Store(id, t)
		defer l.handlers.Delete(id)
		select {
		case <-t.done:
		case <-l.conn.alive.Done():
			return nil, errClosed
		}
		switch {
		case t.crash == nil:
			return res, err
		case isCall:
			l.conn.abort(id, t.crash)
		default:
			l.conn.fail(fmt.Errorf("%s: %w", method, t.crash))
		}
		return nil, t.crash
	}
}

func (l *memoryLink) explain(id int64) string {
	// A notification's handler, which is kept under 0, holds up all that follows.
	for _, id := range []int64{id, 0} {
		if t, ok := l.handlers.Load(id); ok {
			return t.(*task).whereabouts()
		}
	}
	return ""
}

func (l *memoryLink) close() error {
	closed := spawn("closing the server", l.conn.redact, func() { _ = l.session.Close() })
	within(grace, closed.done)
	return nil
}

// A serverEnd is the server's side of a memoryLink.
type serverEnd struct{ link *memoryLink }

func (e serverEnd) Connect(context.Context) (mcp.Connection, error) { return e, nil }

func (serverEnd) SessionID() string { return "" }

func (e serverEnd) Close() error {
	e.link.conn.fail(goneError{errors.New("the server closed the session")})
	return nil
}

func (e serverEnd) Read(context.Context) (jsonrpc.Message, error) {
	data, ok := e.link.next()
	if !ok {
		return nil, io.EOF
	}
	m, err := jsonrpc.DecodeMessage(data)
	if req, ok := m.(*jsonrpc.Request); ok {
		req.Extra = &mcp.RequestExtra{TokenInfo: e.link.conn.client.identity(), Header: http.Header{}}
		e.link.ids.Store(req.Extra, req.ID.Raw())
	}
	return m, err
}

func (e serverEnd) Write(_ context.Context, m jsonrpc.Message) error {
	c := e.link.conn
	if c.alive.Err() != nil {
		return io.ErrClosedPipe
	}
	data, err := jsonrpc.EncodeMessage(m)
	if err == nil {
		err = c.receive(data)
	}
	if response, ok := m.(*jsonrpc.Response); ok && err != nil {
		id, _ := response.ID.Raw().(int64)
		c.abort(id, err)
	} else if err != nil {
		c.fail(err)
	}
	return nil
}
