package capture

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/contract"
)

// clientInfo is the same in every release, as servers may echo it in goldens.
const clientInfo = `{"name":"mcpsnap","version":"1"}`

// A Session is a connection to one server. Use it from one goroutine at a
// time, except for Close.
type Session struct {
	target Target
	opts   Options
	conn   *conn
	record *recorder

	discover *outgoing // the latest server/discover

	protocol     string
	info         json.RawMessage
	capabilities json.RawMessage
	instructions string
	tools        []contract.Tool // of the latest listing

	closing  sync.Once
	closeErr error
}

// A call is what HTTP headers repeat of a sample call.
type call struct {
	name string
	args json.RawMessage
	tool json.RawMessage // the tool's definition, if it was listed
}

func newSession(t Target, o Options) (*Session, error) {
	o, err := o.withDefaults()
	return &Session{target: t, opts: o, record: &recorder{}}, err
}

// Open starts or reaches the server and agrees on a protocol version. The
// session outlives ctx, and must be closed. After an error nothing is left
// running.
func Open(ctx context.Context, t Target, o Options) (*Session, error) {
	s, err := newSession(t, o)
	if err != nil {
		return nil, err
	}
	if o.Protocol == "" || modern(o.Protocol) {
		err = s.negotiate(ctx)
	} else {
		err = s.openLegacy(ctx, o.Protocol)
	}
	if err != nil {
		return nil, err
	}
	if o.Protocol != "" && s.protocol != o.Protocol {
		_ = s.Close()
		return nil, fmt.Errorf("the server does not speak protocol version %s: it offers %s", o.Protocol, s.protocol)
	}
	return s, nil
}

// Protocol returns the version that was agreed on.
func (s *Session) Protocol() string { return s.protocol }

// Close ends the session and stops what Open started. It takes a few seconds at
// most, whatever the server does, and may be called again.
func (s *Session) Close() error {
	s.closing.Do(func() { s.closeErr = s.conn.close() })
	return s.closeErr
}

// Call makes one sample call, exactly once. The name is that of a tool or
// prompt, or the URI of a resource, which takes no arguments. Over HTTP, the
// latest listing tells which of a tool's arguments also go into headers.
func (s *Session) Call(ctx context.Context, method contract.Method, name string, args json.RawMessage) contract.Answer {
	args, err := compactObject(args)
	if err != nil {
		return contract.Answer{Failure: "the arguments are not valid JSON: " + err.Error()}
	}
	if err := context.Cause(s.conn.alive); err != nil {
		return contract.Answer{Failure: "not sent, as the connection had ended: " + err.Error()}
	}
	sample := &call{name: name, args: args}
	params := []string{param("name", quote(name)), param("arguments", args)}
	switch method {
	case contract.ReadResource:
		params = []string{param("uri", quote(name))}
	case contract.CallTool:
		if i := slices.IndexFunc(s.tools, func(t contract.Tool) bool { return t.Name == name }); i >= 0 {
			sample.tool = s.tools[i].Raw
		}
	}

	ctx, cancel := s.bound(ctx)
	defer cancel()
	s.opts.Progress(fmt.Sprintf("the answer to %s %s", method, s.conn.redact.line(name)))
	r, err := s.request(ctx, &outgoing{method: string(method), call: sample}, params...)
	if refusal, ok := answered(err); ok {
		return contract.Answer{Error: refusal.raw}
	}
	if err == nil && tooManyValues(r.raw, true) {
		err = errValues
	}
	if err != nil {
		return contract.Answer{Failure: err.Error()}
	}
	return contract.Answer{Result: r.raw}
}

// answered returns the JSON-RPC error that err is, unless HTTP refused the
// request before the server's method saw it.
func answered(err error) (*rpcError, bool) {
	_, refused := as[*httpError](err)
	refusal, ok := as[*rpcError](err)
	return refusal, ok && !refused
}

// bound applies the timeout to ctx.
func (s *Session) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, s.opts.Timeout, timeoutError(s.opts.Timeout))
}

// request sends m in the agreed protocol version and waits for its outcome.
func (s *Session) request(ctx context.Context, m *outgoing, params ...string) (result, error) {
	return s.conn.wait(ctx, s.start(ctx, m, params...))
}

// start is request without the wait.
func (s *Session) start(ctx context.Context, m *outgoing, params ...string) *outgoing {
	if m.protocol = s.protocol; modern(s.protocol) {
		params = append(params, s.meta(s.protocol))
	}
	return s.conn.start(ctx, m, params...)
}

// meta returns the _meta member that every modern request carries.
func (s *Session) meta(protocol string) string {
	return fmt.Sprintf(`"_meta":{%q:%q,%q:%s,%q:%s}`,
		mcp.MetaKeyProtocolVersion, protocol,
		mcp.MetaKeyClientInfo, clientInfo,
		mcp.MetaKeyClientCapabilities, s.opts.Capabilities)
}

// param returns one member of a request's params.
func param(key string, value []byte) string { return `"` + key + `":` + string(value) }
