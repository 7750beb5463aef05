package fakeserver

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/segmentio/encoding/json"
)

const (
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
			Version string `json:"io.modelcontextprotocol/protocolVersion"`
		} `json:"_meta"`
	} `json:"params"`

	echo string // what the echo mode shows, after a space; otherwise empty
	out  output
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
	_ = r.out.send(rawf(`{"jsonrpc":"2.0","id":%s,"error":%s}`, r.ID, rpcErr))
}

// reply sends a result, with what a modern one adds.
func (r *request) reply(c *catalog, result raw) {
	if r.Params.Meta.Version != "" && len(result) > len("{}") && result[0] == '{' {
		extra := ""
		if !bytes.Contains(result, []byte(`"resultType":`)) {
			extra += `,"resultType":"complete"`
		}
		if !bytes.Contains(result, []byte(`"_meta":`)) || r.Method == "server/discover" {
			extra += fmt.Sprintf(`,"_meta":{"io.modelcontextprotocol/serverInfo":%s}`, c.Initialize.ServerInfo)
		}
		result = slices.Concat(result[:len(result)-1], []byte(extra+"}"))
	}
	_ = r.out.send(rawf(`{"result":%s,"jsonrpc":"2.0","id":%s}`, result, r.ID))
}

// A server answers requests, whatever the transport.
type server struct {
	config
	mode       mode
	discovered atomic.Bool
	starting   sync.Once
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
	r := &request{}
	return r, json.Unmarshal(data, r) == nil && r.ID != nil && r.Method != ""
}

// ignores reports whether a fault leaves the request unanswered.
func (s *server) ignores(r *request) bool {
	switch r.Method {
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
	c := s.mode(r)
	switch r.Method {
	case "server/discover":
		s.discover(r, c)
	case "initialize":
		s.initialize(r, c)
	case "tools/list":
		s.listTools(r, c)
	case "prompts/list":
		if s.has("no-prompts") {
			r.fail(rpcError(codeNoMethod, "Method not found"))
			return
		}
		s.list(r, c, "prompts", c.Prompts)
	case "resources/list":
		s.list(r, c, "resources", c.Resources)
	case "resources/templates/list":
		s.listTemplates(r, c)
	case "tools/call", "prompts/get", "resources/read":
		name := cmp.Or(r.Params.Name, r.Params.URI)
		if result, ok := c.Results[name]; ok {
			r.reply(c, result)
		} else if rpcErr, ok := c.Errors[name]; ok {
			r.fail(rpcErr)
		} else {
			r.fail(rpcError(codeBadParams, "Unknown name: "+name))
		}
	default:
		r.fail(rpcError(codeNoMethod, "Method not found"))
	}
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
	default:
		version := legacy[max(slices.Index(legacy, r.Params.ProtocolVersion), 0)]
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
