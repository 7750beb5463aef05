package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
)

// A Listener serves MCP on a pair of streams, as it would on stdin and stdout.
// The StdioServer of mark3labs/mcp-go is one.
type Listener interface {
	Listen(ctx context.Context, stdin io.Reader, stdout io.Writer) error
}

// pipeTurn is held by the one Listener that may run. Those of mcp-go share a
// global session, through which two servers would get each other's messages.
var pipeTurn = sync.OnceValue(func() chan struct{} { return make(chan struct{}, 1) })

// Pipe is a server in this process that listens on a pair of pipes. Each Open
// calls Listen again. Only one such session is open at a time, in the whole
// process: the next Open waits for its Close.
func Pipe(l Listener) Target {
	if l == nil {
		return unreachable("the listener is nil")
	}
	return Target{dial: func(ctx context.Context, c *conn) (link, error) {
		select {
		case pipeTurn() <- struct{}{}:
			return listen(c, l), nil
		case <-ctx.Done():
			return nil, fmt.Errorf("waiting for the session of another pipe listener to close: %w", stopped(ctx))
		}
	}}
}

type pipeLink struct {
	queue
	listener *task
	stdin    *io.PipeWriter
	stdout   *io.PipeReader
}

func listen(c *conn, l Listener) *pipeLink {
	serverIn, stdin := io.Pipe()
	stdout, serverOut := io.Pipe()
	var err error
	p := &pipeLink{queue: newQueue(c), stdin: stdin, stdout: stdout}
	p.listener = spawn("Listen", c.redact, func() { err = l.Listen(c.alive, serverIn, serverOut) })
	go p.writeLines(stdin)
	go func() {
		<-p.listener.done
		_ = serverOut.Close()
	}()
	go func() {
		readLines(c, stdout)
		_, _ = io.Copy(io.Discard, stdout) // After a fault, let the server finish.
		<-p.listener.done
		switch {
		case p.listener.crash != nil:
			c.fail(p.listener.crash)
		case err != nil:
			c.fail(goneError{errors.New("the server stopped listening: " + c.redact.line(err.Error()))})
		default:
			c.fail(goneError{errors.New("the server stopped listening")})
		}
	}()
	return p
}

func (p *pipeLink) explain(int64) string { return "" }

func (p *pipeLink) close() error {
	_ = p.stdin.Close()
	within(grace, p.listener.done)
	_ = p.stdout.Close()
	<-pipeTurn()
	return nil
}
