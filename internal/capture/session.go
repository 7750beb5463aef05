package capture

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// clientInfo is the same in every release, as servers may echo it in goldens.
const clientInfo = `{"name":"mcpsnap","version":"1"}`

// firstProgressToken keeps our tokens apart from those that a server makes up.
const firstProgressToken = 7000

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

	listingFor transcript.Purpose // if not that of an ordinary listing
	spent      bool               // a question may have left the server busy or confused
	killed     bool               // a question has stopped the server

	progressTokens int // how many were given out

	closing  sync.Once
	closeErr error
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

// Close ends the session and stops what Open started. It takes a few seconds at
// most, whatever the server does, and may be called again.
func (s *Session) Close() error {
	s.closing.Do(func() { s.closeErr = s.conn.close() })
	return s.closeErr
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
	m.protocol = s.protocol
	return s.conn.start(ctx, m, append(params, s.meta(m)...)...)
}

// meta returns the _meta member of a request, if it has one. Every modern one does.
func (s *Session) meta(m *outgoing) []string {
	var members []string
	if modern(m.protocol) {
		capabilities := s.opts.Capabilities
		if m.capabilities != nil {
			capabilities = m.capabilities
		}
		members = []string{
			param(mcp.MetaKeyProtocolVersion, quote(m.protocol)),
			param(mcp.MetaKeyClientInfo, []byte(clientInfo)),
			param(mcp.MetaKeyClientCapabilities, capabilities),
		}
	}
	if m.progress {
		s.progressTokens++
		// A number, as the TypeScript and Python clients send.
		members = append(members, fmt.Sprintf(`"progressToken":%d`, firstProgressToken+s.progressTokens))
	}
	if members == nil {
		return nil
	}
	return []string{`"_meta":{` + strings.Join(members, ",") + "}"}
}

// param returns one member of a request's params.
func param(key string, value []byte) string { return `"` + key + `":` + string(value) }
