// Package config holds the settings for checking one server. The options of
// mcptest, the flags of mcpsnap and mcpsnap.yaml are spellings of this one config.
package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/annotations"
	"github.com/mcpsnap/mcpsnap/internal/runvar"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// GoldenRoot is the folder, in a package or beside a config file, that holds a
// golden folder for each test or server.
const GoldenRoot = "testdata/mcpsnap"

// A Server says how to reach one server and what to expect of it.
type Server struct {
	Name string
	// Goldens is the golden folder. If empty, it is named after the server's own name.
	Goldens string

	// Command is the program and its arguments, run in Dir with Env added. With
	// a URL as well, it serves that. Setup is a command that runs before each start.
	Setup   []string
	Command []string
	Env     []string
	Dir     string
	URL     string
	Header  http.Header
	// Variables are those that were expanded into the config, and are kept secret.
	Variables map[string]string
	// Defaults are those that the config gives its variables, used or not.
	Defaults map[string]string
	// Upstreams are the base URLs of the APIs that the server wraps, by name.
	Upstreams map[string]string
	// Secrets are the values that a test has declared secret.
	Secrets map[string]string

	Settings
	Calls []Call
	// CallsOnly keeps the lists and the instructions out of the goldens.
	CallsOnly bool
	// ReadOnly demands that every tool is read-only.
	ReadOnly    bool
	Annotations map[string]annotations.Expected
}

// Sources returns all that the server is handed, and that may hold a secret.
func (s Server) Sources() secret.Sources {
	// With a zero for each variable of the run, URLs parse and no secret holds such a variable.
	s.Command, s.Setup, s.Env, s.URL = runvar.Zeroed(s.Command...), runvar.Zeroed(s.Setup...), runvar.Zeroed(s.Env...), runvar.Zeroed(s.URL)[0]
	s.Header = s.Header.Clone()
	for name, values := range s.Header {
		s.Header[name] = runvar.Zeroed(values...)
	}
	return secret.Sources{
		Variables: s.Variables, Declared: s.Secrets, Header: s.Header, URL: s.URL,
		Command: slices.Concat(s.Command, s.Setup), Env: s.Env, Inherited: os.Environ(),
	}
}

// IsURL reports whether text names an HTTP server.
func IsURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// Settings are the part of the config that flags can lay over the rest.
type Settings struct {
	Protocol     string
	Timeout      time.Duration
	Capabilities json.RawMessage `json:",omitempty"`
	Budget       int
	Encoding     string
	ResultTokens int
	Strict       bool
	// Probe asks for every sample call of a read-only tool to be varied.
	Probe bool
	// NoCalls leaves out the sample calls, and leaves their goldens alone.
	NoCalls bool
	// Record sends the server's requests to its real upstreams: those of the start and
	// of every sample call, or only of those in RecordOnly.
	Record     bool
	RecordOnly []string
	// Draft asks for nothing but sample calls to paste, for the tools that have none.
	Draft   bool
	Clients []string
	Masks   []store.Mask
	Rules   map[string]contract.Severity
}

// Overlay lays the settings that are set in top over s.
func (s *Settings) Overlay(top Settings) {
	s.Protocol = cmp.Or(top.Protocol, s.Protocol)
	s.Timeout = cmp.Or(top.Timeout, s.Timeout)
	s.Budget = cmp.Or(top.Budget, s.Budget)
	s.Encoding = cmp.Or(top.Encoding, s.Encoding)
	s.ResultTokens = cmp.Or(top.ResultTokens, s.ResultTokens)
	s.Strict = s.Strict || top.Strict
	s.Probe = s.Probe || top.Probe
	s.NoCalls = s.NoCalls || top.NoCalls
	s.Draft = s.Draft || top.Draft
	s.Record, s.RecordOnly = s.Record || top.Record, append(s.RecordOnly, top.RecordOnly...)
	s.Clients = append(s.Clients, top.Clients...)
	s.Masks = append(s.Masks, top.Masks...)
	if top.Capabilities != nil {
		s.Capabilities = top.Capabilities
	}
	if s.Rules == nil {
		s.Rules = map[string]contract.Severity{}
	}
	maps.Copy(s.Rules, top.Rules)
}

// A Call is a sample call that has yet to be made.
type Call struct {
	contract.Call
	Masks []store.Mask
	// Repeat says whether the call is made twice, to see what varies. If nil, it is
	// for prompts, resources and read-only tools.
	Repeat *bool
	// Probe asks for the call to be varied, even if its tool is not read-only.
	Probe bool
	// Answers are for the server's questions, in order. If they are empty but
	// not nil, the server must ask none.
	Answers []json.RawMessage
	// Expect is an object of paths, each with the value that the answer must have there.
	Expect json.RawMessage
	// Token, if OwnToken is set, is the identity of this call to an in-memory server.
	Token    *auth.TokenInfo
	OwnToken bool
}

// FromKey and PathKey are the members of an argument that takes its value from
// an earlier call: {"$from": "add-note", "path": "id"}.
const (
	FromKey = "$from"
	PathKey = "path"
)
