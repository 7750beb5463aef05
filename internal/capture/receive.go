package capture

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// receive takes over the bytes of one message or batch. The error is a
// limitError or errNotMessage.
func (c *conn) receive(data []byte) error { return c.receiveFrom(data, false) }

// receiveFrom is receive for what may have come aside from any request of ours.
func (c *conn) receiveFrom(data []byte, aside bool) error {
	batch, err := parseMessages(data)
	if err != nil {
		return err
	}
	if bytes.TrimSpace(data)[0] == '[' {
		c.record.slip(transcript.Batch)
	}
	if !utf8.Valid(data) {
		c.record.slip(transcript.NotUTF8)
	}
	for _, m := range batch {
		if err := c.take(m, aside); err != nil {
			return err
		}
		if m.method != "" && present(m.id) {
			c.reply(m)
		} else {
			c.client.hear(m.method)
		}
	}
	return nil
}

// take settles the request that m answers, and records any other message.
func (c *conn) take(m message, aside bool) error {
	var refusal error
	if present(m.err) {
		refusal = c.redact.rpcError(m.err)
	}
	id := c.answeredBy(m)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.chatter++; c.chatter > maxChatter {
		return errChatter
	}
	ours := 0 < id && id <= c.lastID
	switch {
	case c.pending[id] != nil:
		c.settleLocked(id, m, refusal)
		return nil
	case c.givenUp[id]:
		return nil
	case m.method == "" && !ours && (present(m.id) || refusal != nil):
		// Some servers answer a notification so, which fails no request.
		c.unplaced = &m
	}
	c.record.unasked(transcript.Message{Protocol: c.protocol, Raw: m.envelope(), Repeated: ours, Aside: aside})
	return nil
}

// answeredBy returns the ID of the request that m answers, or 0. Like the
// TypeScript client, it takes "1" and 1.0 for 1.
func (c *conn) answeredBy(m message) int64 {
	if m.method != "" {
		return 0
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	sent := string(m.id)
	number, err := strconv.ParseFloat(strings.Trim(sent, `"`), 64)
	if err == nil && number == 0 {
		sent = "0"
	}
	if id, ok := c.aliases[sent]; ok {
		return id
	}
	return int64(number)
}
