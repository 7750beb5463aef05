// Package suite is the engine behind both mcptest and mcpsnap. A run has four
// steps, each in a file of its name:
//
//	capture   talk to the server, and keep what it says
//	check     run the list of checks on that
//	decide    apply the user's severities and accepted.txt to the findings
//	write     update the goldens, on request
//
// [Run] takes the first three, and [Outcome.Write] the last. Before them, plan.go
// refuses a [Job] whose settings cannot work. The other files serve one step:
//
//	capture   start, variables (starting the server); calls, answers, reference,
//	          watch (the sample calls); probe; upstream* (the stand-in for its APIs)
//	check     checks (the list); goldens (rendering and comparing them)
//	decide    accepted*
package suite

import (
	"cmp"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/zerovalue"
	"github.com/mcpsnap/mcpsnap/internal/check/equivalence"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// A Mode is what a run does about the goldens.
type Mode string

// The modes.
const (
	Compare Mode = ""       // hold the server to them
	Update  Mode = "update" // make them hold the server
	Accept  Mode = "accept" // update, and record today's findings as accepted
	Lint    Mode = "lint"   // leave them out
)

// Writes reports whether the mode changes the goldens.
func (m Mode) Writes() bool { return m == Update || m == Accept }

// A Job is one server to check.
type Job struct {
	config.Server
	Mode Mode

	// Target, if set, is the server in place of the config's command or URL.
	Target *capture.Target
	// TargetIn is Target for a server that takes the new folder of each start.
	TargetIn func(dir string) capture.Target
	// Lasting says that one server has all the sessions of Target, and so one start.
	Lasting bool
	// SetupFunc, if set, gets the new folder before each start.
	SetupFunc func(dir string) error
	// StandIn, if set, is the one for the config's upstreams, which a test has made.
	StandIn *upstream.StandIn
	// Token is the identity of calls to an in-memory server.
	Token *auth.TokenInfo
	// Uncounted spares a lint the counting of tokens, for a caller that has the counts.
	Uncounted bool
	// Counter, if set, counts tokens in place of the config's encoding.
	Counter tokens.Counter
	// Types and Outputs are what is known of the tools' Go types.
	Types   equivalence.Options
	Outputs map[string]zerovalue.Output

	// Key is the name that mcpsnap.yaml gives the server, if it comes from there.
	Key string

	// UpdateCommand, SpellMasks and SpellShape put advice in the user's own terms.
	UpdateCommand string
	SpellMasks    func([]store.Mask) string
	SpellShape    string
	// Progress, if set, is told what the capture is waiting for.
	Progress func(waitingFor string)
	// Notify, if set, is told when the run has to wait for another one.
	Notify func(sentence string)
}

// Folder returns the golden folder at a slash path, with the job's way of waiting for it.
func (j Job) Folder(dir string) store.Folder {
	return store.Folder{Dir: filepath.FromSlash(dir), Timeout: cmp.Or(j.Timeout, capture.DefaultTimeout), Notify: j.Notify}
}

// goldenDir returns the golden folder of a server with the given name.
func (j Job) goldenDir(name string) string {
	return cmp.Or(filepath.ToSlash(j.Goldens), config.GoldenRoot+"/"+store.SafeName(cmp.Or(name, "server")))
}
