package fakeserver

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/segmentio/encoding/json"
)

const (
	codeBadRequest  = -32600
	codeNoMethod    = -32601
	codeBadParams   = -32602
	codeInternal    = -32603
	codeUnsupported = -32022
)

// A request is one message from the client, with the way back to it.
type request struct {
	ID     raw    `json:"id"`
	Method string `json:"method"`
	Params struct {
		Name            string         `json:"name"`
		URI             string         `json:"uri"`
		Arguments       map[string]raw `json:"arguments"`
		Cursor          *string        `json:"cursor"`
		ProtocolVersion string         `json:"protocolVersion"`
		Meta            struct {
			Version  string `json:"io.modelcontextprotocol/protocolVersion"`
			Progress raw    `json:"progressToken"`
		} `json:"_meta"`
	} `json:"params"`

	bare  bool   // it has no params
	echo  string // what the echo mode shows, after a space; otherwise empty
	out   output
	edits *edits
}

// An output frames messages for a transport.
type output struct {
	w             io.Writer
	before, after string
}

func (o output) send(message raw) error {
	_, err := o.w.Write(slices.Concat([]byte(o.before), message, []byte(o.after)))
	return err
}

func (r *request) argument(name string) (value string) {
	_ = json.Unmarshal(r.Params.Arguments[name], &value) // A missing one is empty.
	return value
}

func (r *request) fail(rpcErr raw) {
	r.answer(rawf(`{"jsonrpc":"2.0","id":%s,"error":%s}`, r.ID, rpcErr))
}

// reply sends a result, with what a modern one adds.
func (r *request) reply(c *catalog, result raw) {
	if r.Params.Meta.Version != "" && len(result) > len("{}") && result[0] == '{' {
		extra := ""
		if !bytes.Contains(result, []byte(`"resultType":`)) {
			extra += `,"resultType":"complete"`
		}
		if cached := r.Method == "resources/read" || r.Method == "server/discover"; cached && !bytes.Contains(result, []byte(`"ttlMs":`)) {
			extra += `,"ttlMs":0,"cacheScope":"private"`
		}
		if !bytes.Contains(result, []byte(`"_meta":`)) || r.Method == "server/discover" {
			extra += fmt.Sprintf(`,"_meta":{"io.modelcontextprotocol/serverInfo":%s}`, c.Initialize.ServerInfo)
		}
		result = slices.Concat(result[:len(result)-1], []byte(extra+"}"))
	}
	r.answer(rawf(`{"result":%s,"jsonrpc":"2.0","id":%s}`, patched(result, r.edits.set[r.Method]), r.ID))
}

// A server answers requests, whatever the transport.
type server struct {
	config
	mode       mode
	discovered atomic.Bool
	down       atomic.Bool // over HTTP, in place of an exit
	starting   sync.Once
	agreed     atomic.Pointer[string] // by the first initialize
	live       sync.Map               // the IDs of sessions
}

func newServer(args []string) (*server, error) {
	c, err := parseFlags(args)
	if err != nil {
		return nil, err
	}
	m, err := newMode(c)
	return &server{config: c, mode: m}, err
}

// echoed returns what the echo mode shows, given what the transport adds.
func (s *server) echoed(transport string) string {
	if s.config.mode != "echo" {
		return ""
	}
	return fmt.Sprintf(" %s=%s%s", s.echoEnv, os.Getenv(s.echoEnv), transport)
}

// parse reads a message, and reports whether it is a request.
func (s *server) parse(data []byte) (*request, bool) {
	appendLine(s.log, string(bytes.TrimSpace(data)))
	r := &request{edits: &s.edits, bare: !bytes.Contains(data, []byte(`"params"`))}
	return r, json.Unmarshal(data, r) == nil && r.ID != nil && r.Method != "" && (string(r.ID) != "0" || !s.has("falsy-id"))
}

// ignores reports whether a fault leaves the request unanswered.
func (s *server) ignores(r *request) bool {
	switch r.Method {
	case s.edits.ignore:
		return true
	case "server/discover":
		return s.has("hang") || s.has("ignore-discover")
	case "tools/list":
		return s.has("hang-list")
	case "tools/call":
		return s.has("hang-call") && bytes.Contains(s.mode(&request{}).Tools[0], rawf(`"name":%s`, encode(r.Params.Name)))
	}
	return s.has("hang")
}

func (s *server) serve(r *request) {
	handle := s.handler(r.Method)
	if r.Method == s.edits.late {
		time.Sleep(2 * time.Second)
	}
	for _, id := range []*raw{&r.ID, &r.Params.Meta.Progress} {
		if *id != nil && s.has("text-ids") {
			*id = encode(strings.Trim(string(*id), `"`))
		}
	}
	switch refusal := s.edits.refuse[r.Method]; {
	case r.bare && s.has("needs-params"):
		r.fail(rpcError(codeBadRequest, "The request has no params"))
	case refusal != nil:
		r.fail(refusal)
	case handle == nil:
		r.fail(rpcError(codeNoMethod, "Method not found"))
	default:
		handle(r, s.withFaults(s.mode(r)))
	}
}

// handler returns what answers a method, or nil.
func (s *server) handler(method string) func(*request, *catalog) {
	switch method {
	case "server/discover":
		return s.discover
	case "initialize":
		return s.initialize
	case "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe":
		return func(r *request, c *catalog) { r.reply(c, raw("{}")) }
	case "subscriptions/listen":
		return func(r *request, c *catalog) { r.reply(c, raw(`{"resultType":"complete"}`)) }
	case "completion/complete":
		return func(r *request, c *catalog) { r.reply(c, raw(`{"completion":{"values":[]}}`)) }
	case "tools/list":
		return s.listTools
	case "prompts/list":
		if !s.has("no-prompts") {
			return func(r *request, c *catalog) { s.list(r, c, "prompts", c.Prompts) }
		}
	case "resources/list":
		return func(r *request, c *catalog) { s.list(r, c, "resources", c.Resources) }
	case "resources/templates/list":
		return s.listTemplates
	case "tools/call", "prompts/get", "resources/read":
		return s.call
	}
	return nil
}

// versions returns those of the server's versions that are of one era.
func (s *server) versions(modern bool) []string {
	return slices.DeleteFunc(slices.Clone(s.protocols), func(v string) bool { return (v >= modernVersion) != modern })
}

func (s *server) unsupported() raw {
	return rawf(`{"code":%d,"message":"Unsupported protocol version","data":{"supported":%s}}`, codeUnsupported, encode(s.protocols))
}

func (s *server) discover(r *request, c *catalog) {
	s.discovered.Store(true)
	switch {
	case len(s.versions(true)) == 0:
		r.fail(rpcError(codeNoMethod, "Method not found"))
	case !slices.Contains(s.protocols, r.Params.Meta.Version):
		r.fail(s.unsupported())
	default:
		r.reply(c, rawf(`{"supportedVersions":%s,%s}`, encode(s.protocols), c.offer()))
	}
}

func (s *server) initialize(r *request, c *catalog) {
	legacy := s.versions(false)
	switch {
	case len(legacy) == 0:
		r.fail(s.unsupported())
	case s.has("refuse-initialize") && s.discovered.Swap(false):
		r.fail(rpcError(codeInternal, "initialize must be the first request"))
	case s.has("refuse-newer") && !slices.Contains(legacy, r.Params.ProtocolVersion):
		r.fail(s.unsupported())
	case s.has("initialize-once") && s.agreed.Load() != nil:
		r.fail(rpcError(codeBadRequest, "already initialized"))
	default:
		version := legacy[max(slices.Index(legacy, r.Params.ProtocolVersion), 0)]
		if !s.agreed.CompareAndSwap(nil, &version) && s.has("same-version") {
			version = *s.agreed.Load()
		}
		r.reply(c, rawf(`{"protocolVersion":%q,"serverInfo":%s,%s}`, version, c.Initialize.ServerInfo, c.offer()))
	}
}

// offer returns the members that both handshakes share.
func (c *catalog) offer() string {
	members := []string{`"capabilities":` + string(c.Initialize.Capabilities)}
	if c.Initialize.Instructions != "" {
		members = append(members, `"instructions":`+string(encode(c.Initialize.Instructions)))
	}
	return strings.Join(members, ",")
}
