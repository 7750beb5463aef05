package capture

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// A queue holds the messages that a server has yet to read, so that one that
// does not read holds up nobody past their deadline.
type queue struct {
	messages chan []byte
	alive    context.Context
}

func newQueue(c *conn) queue { return queue{make(chan []byte, 64), c.alive} }

func (q queue) send(ctx context.Context, m *outgoing) error {
	select {
	case q.messages <- m.data:
		return nil
	case <-ctx.Done():
		return stopped(ctx)
	case <-q.alive.Done():
		return context.Cause(q.alive)
	}
}

// next waits for a message, and reports false once the connection has ended.
func (q queue) next() ([]byte, bool) {
	select {
	case data := <-q.messages:
		return data, true
	case <-q.alive.Done():
		return nil, false
	}
}

// writeLines writes the messages to w, one a line, until the connection ends.
func (q queue) writeLines(w io.Writer) {
	for data, ok := q.next(); ok; data, ok = q.next() {
		// If the server has gone, the reading side learns why.
		_, _ = w.Write(append(data, '\n'))
	}
}

// readLines hands each line of a server's output to c, until the output ends
// or is at fault.
func readLines(c *conn, output io.Reader) {
	r := newLineReader(output)
	for {
		line, end := r.read()
		if errors.Is(end, errMessageSize) {
			c.fail(end)
			return
		}
		if line = bytes.Trim(line, " \t\r\n"); len(line) > 0 {
			err := c.receive(line)
			if errors.Is(err, errNotMessage) {
				if end != nil && line[0] == '{' {
					return // The server died in mid-message, which is the better news.
				}
				err = strayLine(line, c.redact)
			}
			if err != nil {
				c.fail(err)
				return
			}
		}
		if end != nil {
			return
		}
	}
}

// strayLine explains a line on stdout that is no message.
func strayLine(line []byte, redact redactor) error {
	advice := "Clients read stdout as protocol, so logs belong on stderr."
	if string(line) == "{" || bytes.HasPrefix(line, []byte(`{"`)) {
		if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
			advice = fmt.Sprintf("Each line must be one whole JSON value, but this has: %v.", err)
		}
	}
	return withDetail(errors.New("the server wrote a line to stdout that is not a JSON-RPC message: "+redact.excerpt(line)), advice)
}

// A lineReader reads lines of any length up to the limit on messages.
type lineReader struct{ r *bufio.Reader }

func newLineReader(r io.Reader) lineReader { return lineReader{bufio.NewReaderSize(r, 32<<10)} }

// read returns the next line, in memory of its own. At the end it returns what
// is left along with the error.
func (l lineReader) read() ([]byte, error) {
	var parts [][]byte
	for size := 0; ; {
		part, err := l.r.ReadSlice('\n')
		if size += len(part); size > maxBytes+len("data: \r\n") {
			return nil, errMessageSize
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.Join(append(parts, part), nil), err
		}
		parts = append(parts, bytes.Clone(part))
	}
}
