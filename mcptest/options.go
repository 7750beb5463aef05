package mcptest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/annotations"
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/footprint"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// An Option adjusts a suite.
type Option interface{ apply(*settings) }

type option func(*settings)

func (o option) apply(s *settings) { o(s) }

// settings is a job in the making, with the faults in its options.
type settings struct {
	suite.Job
	kind   kind
	checks [][]resultCheck // for each call
	// forProgram names the options that need a command or a Setup.
	forProgram []string
	errs       []error
}

func (s *settings) fail(err error) { s.errs = append(s.errs, err) }

// only refuses an option that would do nothing for the target at hand.
func (s *settings) only(name string, kinds ...kind) {
	if !slices.Contains(kinds, s.kind) {
		s.fail(fmt.Errorf("mcptest.%s has no effect with mcptest.%s", name, s.kind))
	}
}

func (s *settings) positive(name string, n int64) {
	if n <= 0 {
		s.fail(fmt.Errorf("mcptest.%s must be above zero", name))
	}
}

// marshal returns a JSON value as JSON, and nil for null.
func (s *settings) marshal(what string, value any) json.RawMessage {
	raw, err := json.Marshal(value)
	if err != nil {
		s.fail(fmt.Errorf("%s: %w", what, err))
	}
	if string(raw) == "null" {
		return nil
	}
	return raw
}

// Budget is the most tokens that the tool list and the instructions may cost.
// An update never raises it. Without one, the counts in the goldens are the limit.
func Budget(tokens int) Option {
	return option(func(s *settings) {
		s.positive("Budget", int64(tokens))
		s.Budget = tokens
	})
}

// Encoding names the vocabulary that counts tokens: "o200k_base", the default,
// or "cl100k_base".
func Encoding(name string) Option { return option(func(s *settings) { s.Encoding = name }) }

// Counter counts tokens in your own way. It is called from one goroutine at a time.
func Counter(c footprint.Counter) Option {
	return option(func(s *settings) {
		if c == nil {
			s.fail(errors.New("mcptest.Counter is nil"))
		}
		s.Counter = &lockedCounter{counter: c}
	})
}

// lockedCounter lets the checks, which run side by side, share a user's counter.
type lockedCounter struct {
	mu      sync.Mutex
	counter footprint.Counter
}

func (c *lockedCounter) Count(text string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.counter.Count(text)
}

func (c *lockedCounter) Name() string {
	return footprint.Lines(&contract.Snapshot{}, c.counter).Encoding
}

// ResultTokens is the size of a sample call's result past which to warn, in
// place of 10,000 tokens.
func ResultTokens(tokens int) Option {
	return option(func(s *settings) {
		s.positive("ResultTokens", int64(tokens))
		s.ResultTokens = tokens
	})
}

// Annotations demands exactly the given tools, each with exactly the given title
// and hints. A hint that the table leaves out is expected to be false.
func Annotations(expected map[string]mcp.ToolAnnotations) Option {
	isTrue := func(hint *bool) bool { return hint != nil && *hint }
	return option(func(s *settings) {
		s.Annotations = map[string]annotations.Expected{}
		for name, a := range expected {
			s.Annotations[name] = annotations.Expected{
				Title: a.Title, ReadOnly: a.ReadOnlyHint, Idempotent: a.IdempotentHint,
				Destructive: isTrue(a.DestructiveHint), OpenWorld: isTrue(a.OpenWorldHint),
			}
		}
	})
}

// Strict makes warnings fail.
func Strict() Option { return option(func(s *settings) { s.Strict = true }) }

// Rule sets the severity of the rule with the given ID: "error", "warning" or "off".
func Rule(id string, severity contract.Severity) Option {
	return option(func(s *settings) { s.Overlay(config.Settings{Rules: map[string]contract.Severity{id: severity}}) })
}

// Clients adds client profiles, such as "openai-strict", and drops those that
// are named with "no-" in front, such as "no-cursor".
func Clients(names ...string) Option {
	return option(func(s *settings) { s.Clients = append(s.Clients, names...) })
}

// Dir is the golden folder, in place of the package's testdata/mcpsnap/<test name>.
// A relative path starts at the working directory.
func Dir(dir string) Option { return option(func(s *settings) { s.Goldens = dir }) }

// Protocol pins the protocol version, such as "2025-11-25". No other is spoken,
// so the listing on the previous version is left out.
func Protocol(version string) Option { return option(func(s *settings) { s.Protocol = version }) }

// Timeout is the longest wait for the server's start, for a listing, and for
// each call, in place of 30 seconds.
func Timeout(d time.Duration) Option {
	return option(func(s *settings) {
		s.positive("Timeout", int64(d))
		s.Timeout = d
	})
}

// Capabilities declares the client's capabilities, as a JSON object such as
// map[string]any{"elicitation": map[string]any{}}. By default there are none.
func Capabilities(capabilities any) Option {
	return option(func(s *settings) { s.Capabilities = s.marshal("mcptest.Capabilities", capabilities) })
}

// Token is the identity that the handlers of a [Suite] find in req.Extra.TokenInfo.
// Given to one call it is that call's own, and nil makes that call anonymous.
func Token(info *auth.TokenInfo) SharedOption {
	return sharedOption{
		func(s *settings) {
			s.only("Token", inMemory)
			s.Token = info
		},
		func(c *sampleCall) {
			c.suite.only("Token", inMemory)
			c.Token, c.OwnToken = info, true
		},
	}
}

// Header is sent with each request to a [URL] or a [Handler]. Its value stays
// out of goldens and messages, even if the server echoes it.
func Header(name, value string) Option {
	return option(func(s *settings) {
		s.only("Header", remote, handler, httpCommand)
		if s.Header == nil {
			s.Header = http.Header{}
		}
		s.Header.Add(name, value)
	})
}

// Env adds a variable to the environment of a [Command] or a [Setup].
func Env(name, value string) Option {
	return option(func(s *settings) {
		s.forProgram = append(s.forProgram, "Env")
		s.Env = append(s.Env, name+"="+value)
	})
}

// Secret keeps a value out of goldens and messages, which show ${name} in its
// place, as they do for a variable in mcpsnap.yaml.
func Secret(name, value string) Option {
	return option(func(s *settings) {
		if s.Secrets == nil {
			s.Secrets = map[string]string{}
		}
		s.Secrets[name] = value
	})
}

// WorkDir is the working directory of a [Command] or a [Setup].
func WorkDir(dir string) Option {
	return option(func(s *settings) {
		s.forProgram = append(s.forProgram, "WorkDir")
		s.Dir = dir
	})
}
