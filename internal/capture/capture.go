// Package capture connects to an MCP server over any transport and records its
// answers as the raw JSON that a client receives.
//
// It speaks JSON-RPC itself, because a typed client drops, rounds or refuses
// the very faults that the checks look for. A [Session] holds the protocol, a
// conn pairs requests with answers, and a link for each kind of [Target] moves
// the bytes.
package capture

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

// DefaultTimeout is the timeout of [Options] that set none.
const DefaultTimeout = 30 * time.Second

// A Target is a way to reach a server. It can be opened many times.
type Target struct {
	// dial starts a link that hands what it receives to c.
	dial func(ctx context.Context, c *conn) (link, error)
	name string
}

// Name returns the program of a [Command], or a [URL] without the parts that may
// hold credentials. For other targets it is "the server".
func (t Target) Name() string { return cmp.Or(t.name, "the server") }

// unreachable is a target that fails to open, for the given reason.
func unreachable(reason string) Target {
	return Target{dial: func(context.Context, *conn) (link, error) { return nil, errors.New(reason) }}
}

// Options adjust a capture. The zero value is ready to use.
type Options struct {
	// Protocol pins the protocol version: an unknown one is an error, and so
	// is a server that offers another. Empty means the newest that both speak.
	Protocol string
	// Timeout bounds connecting, a whole listing, and each call.
	Timeout time.Duration
	// Capabilities is the object of client capabilities, sent as written.
	Capabilities json.RawMessage
	// Token is what the handlers of an [InMemory] server find in
	// req.Extra.TokenInfo.
	Token *auth.TokenInfo
	// Roots gives the result for a legacy server that asks for the client's roots
	// on its own account, from the values of its start. Without it there are none.
	Roots func(values map[string]string) json.RawMessage
	// Redact is applied to a server's text before it is cut or quoted in an
	// error. It may be called from any goroutine. Answers are never redacted.
	Redact func(string) string
	// Progress is told what is being waited for, in words that can follow
	// "waiting for".
	Progress func(waitingFor string)
}

// withDefaults checks the options and fills in those left out.
func (o Options) withDefaults() (Options, error) {
	if o.Protocol != "" && !slices.Contains(Protocols(), o.Protocol) {
		return o, fmt.Errorf("unknown protocol version %q: choose one of %s", o.Protocol, strings.Join(Protocols(), ", "))
	}
	if o.Timeout < 0 {
		return o, fmt.Errorf("the timeout of %s is negative", o.Timeout)
	}
	if o.Timeout == 0 {
		o.Timeout = DefaultTimeout
	}
	if o.Redact == nil {
		o.Redact = func(text string) string { return text }
	}
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	capabilities, err := compactObject(o.Capabilities)
	if err != nil || capabilities[0] != '{' {
		return o, errors.New("the client capabilities are not a JSON object")
	}
	o.Capabilities = capabilities
	return o, nil
}

// compactObject puts JSON on one line, with its digits and its order intact.
// No JSON at all becomes the empty object.
func compactObject(data json.RawMessage) (json.RawMessage, error) {
	if len(data) == 0 {
		return json.RawMessage("{}"), nil
	}
	var line bytes.Buffer
	err := json.Compact(&line, data)
	return line.Bytes(), err
}
