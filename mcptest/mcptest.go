// Package mcptest holds an MCP server to its contract under go test.
//
//	func TestServer(t *testing.T) { mcptest.Suite(t, newServer) }
//
// The server is captured once, as a client sees it, and each check becomes a
// subtest: snapshot, nullability, annotations, schema-equivalence, token-budget,
// compatibility, protocol, calls and, with [Upstreams], upstream. Where it applies,
// each has a subtest for each tool.
//
// Goldens live in the package's testdata/mcpsnap/<test name>. To write them, run
// mcpsnap -update, or go test -update, or go test with MCPSNAP_UPDATE=1.
// With mcpsnap -accept, or MCPSNAP_UPDATE=accept, today's findings are recorded
// too, so that only new ones fail.
//
// Importing the package declares the -update flag, by way of goldie. A test
// that declares that flag itself panics at start: see [UpdateFlag].
package mcptest

import (
	"errors"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/handoff"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// A Constructor makes a fresh server each time that it is called. One that takes
// a string gets a new folder for its data, which goldens show as ${mcpsnap.tmp}.
type Constructor interface {
	func() *mcp.Server | func() (*mcp.Server, error) | func(*testing.T) *mcp.Server |
		func(dir string) *mcp.Server | func(dir string) (*mcp.Server, error)
}

// Suite runs every check on a go-sdk server, in memory. It calls newServer
// twice: for the listing and the sample calls, and for a listing on the previous
// protocol version. It calls no tool that the options do not list.
func Suite[F Constructor](t *testing.T, newServer F, options ...Option) {
	t.Helper()
	Run(t, inMemoryTarget(t, newServer), options...)
}

// inMemoryTarget takes a [Constructor].
func inMemoryTarget[F any](t *testing.T, newServer F) Target {
	in := func(dir string) capture.Target {
		return capture.InMemory(func() (*mcp.Server, error) {
			switch build := any(newServer).(type) {
			case func() *mcp.Server:
				return build(), nil
			case func(*testing.T) *mcp.Server:
				return build(t), nil
			case func(string) *mcp.Server:
				return build(dir), nil
			case func(string) (*mcp.Server, error):
				return build(dir)
			}
			return any(newServer).(func() (*mcp.Server, error))()
		})
	}
	return Target{inMemory, func(job *suite.Job) {
		switch any(newServer).(type) {
		case func(string) *mcp.Server, func(string) (*mcp.Server, error):
			job.TargetIn = in
		default:
			target := in("")
			job.Target = &target
		}
	}}
}

// isOutside reports whether the server is outside the test binary.
func (t Target) isOutside() bool {
	return t.kind == command || t.kind == httpCommand || t.kind == remote
}

// Run is [Suite] for a server that is reached in another way, and so may be
// written in any language.
func Run(t *testing.T, target Target, options ...Option) {
	t.Helper()
	pkg := packageDir()
	request, requestErr := handoff.Requested()
	job, checks, err := newJob(t, target, options)
	var folderErr, modeErr error
	job.Goldens, folderErr = goldenFolder(t, job.Goldens, pkg)
	job.Mode, modeErr = mode()
	if err = errors.Join(err, folderErr, modeErr, requestErr, request.TellSecrets(job.Sources())); err != nil {
		t.Fatal(err)
	}
	job.Overlay(requestedSettings(request))
	if job.Record && job.Mode == suite.Compare {
		job.Mode = suite.Update
	}
	if target.isOutside() || job.Setup != nil || job.Mode.Writes() || !isInside(pkg, job.Goldens) {
		defeatTestCache(pkg)
	}
	outcome := suite.Run(t.Context(), job)
	// Deferred, so that the command hears of a test that ends in t.Fatal.
	defer func() {
		if err := request.Answer(pkg, outcome.Result); err != nil {
			t.Errorf("reporting to mcpsnap: %v", err)
		}
	}()
	if t.Skipped() { // by the function that makes the server, which has a goroutine of its own
		outcome.Result = suite.Result{Name: job.Name, Skipped: true}
		t.SkipNow()
	}
	runSubtests(t, outcome, job.Mode, checks)
}

func newJob(t *testing.T, target Target, options []Option) (suite.Job, *ownChecks, error) {
	if target.aim == nil {
		return suite.Job{}, nil, errors.New("the Target is empty; make one with Command, URL, Handler or Pipe")
	}
	s := settings{kind: target.kind}
	s.Name, s.UpdateCommand, s.SpellMasks = t.Name(), "mcpsnap -update (or go test -update)", spellMasks
	s.SpellShape = "mcptest.Shape()"
	s.Notify = func(sentence string) { show(t, report.Plain(sentence)) }
	for _, option := range options {
		option.apply(&s)
	}
	if s.Setup == nil {
		for _, name := range s.forProgram {
			s.only(name, command, httpCommand)
		}
	}
	target.aim(&s.Job)
	return s.Job, newOwnChecks(s.checks), errors.Join(s.errs...)
}
