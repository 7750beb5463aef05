// Package mcptest holds an MCP server to its contract under go test.
//
//	func TestServer(t *testing.T) { mcptest.Suite(t, newServer) }
//
// The server is captured once, as a client sees it, and each check becomes a
// subtest: snapshot, nullability, annotations, schema-equivalence, token-budget,
// compatibility and calls. Where it applies, each has a subtest for each tool.
//
// Goldens live in testdata/mcpsnap/<test name>. To write them, run
// mcpsnap -update, or go test -update, or go test with MCPSNAP_UPDATE=1.
// With mcpsnap -accept, or MCPSNAP_UPDATE=accept, today's findings are recorded
// too, so that only new ones fail.
//
// Importing the package declares the -update flag, by way of goldie. A test
// that declares that flag itself panics at start; it can use this line instead:
//
//	func update() bool { return flag.Lookup("update").Value.String() == "true" }
package mcptest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	_ "github.com/sebdah/goldie/v2" // owns -update, so that the user's own goldie tests can share it

	"github.com/mcpsnap/mcpsnap/golden"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/gotest"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// A Constructor makes a fresh server each time that it is called.
type Constructor interface {
	func() *mcp.Server | func() (*mcp.Server, error) | func(*testing.T) *mcp.Server
}

// Suite runs every check on a go-sdk server, in memory. It calls newServer
// twice: for the listing and the sample calls, and for a listing on the previous
// protocol version. It calls no tool that the options do not list.
func Suite[F Constructor](t *testing.T, newServer F, options ...Option) {
	t.Helper()
	target := capture.InMemory(func() (*mcp.Server, error) {
		switch build := any(newServer).(type) {
		case func() *mcp.Server:
			return build(), nil
		case func(*testing.T) *mcp.Server:
			return build(t), nil
		}
		return any(newServer).(func() (*mcp.Server, error))()
	})
	Run(t, Target{inMemory, func(job *suite.Job) { job.Target = &target }}, options...)
}

// Run is [Suite] for a server that is reached in another way, and so may be
// written in any language.
func Run(t *testing.T, target Target, options ...Option) {
	t.Helper()
	request, requestErr := gotest.Requested()
	job, err := newJob(t, target, options)
	if err = errors.Join(err, requestErr); err != nil {
		t.Fatal(err)
	}
	job.Overlay(request.Settings)
	if target.kind == command || target.kind == remote {
		defeatTestCache()
	}
	outcome := suite.Run(t.Context(), job)
	// Deferred, so that the command hears of a test that ends in t.Fatal.
	defer func() {
		if err := request.Answer(outcome.Run); err != nil {
			t.Errorf("reporting to mcpsnap: %v", err)
		}
	}()
	runSubtests(t, outcome, job.Mode)
}

func newJob(t *testing.T, target Target, options []Option) (suite.Job, error) {
	if target.aim == nil {
		return suite.Job{}, errors.New("the Target is empty; make one with Command, URL, Handler or Pipe")
	}
	s := settings{kind: target.kind}
	s.Name, s.UpdateCommand, s.SpellMasks = t.Name(), "mcpsnap -update (or go test -update)", spellMasks
	for _, option := range options {
		option.apply(&s)
	}
	target.aim(&s.Job)
	if s.Goldens == "" {
		// A subtest's folder lies beside its parent's, and not inside it.
		s.Goldens = filepath.Join(config.GoldenRoot, golden.SafeName(strings.ReplaceAll(t.Name(), "/", ".")))
		s.fail(claim(t))
	}
	var err error
	s.Mode, err = mode()
	return s.Job, errors.Join(append(s.errs, err)...)
}

// claimed holds the running tests whose own golden folder is in use.
var claimed sync.Map

func claim(t *testing.T) error {
	if _, taken := claimed.LoadOrStore(t, true); taken {
		return errors.New("two suites in one test would share a golden folder; give each a subtest, or mcptest.Dir")
	}
	t.Cleanup(func() { claimed.Delete(t) })
	return nil
}

func mode() (suite.Mode, error) {
	switch value := os.Getenv(gotest.UpdateEnv); value {
	case "1", "true", string(suite.Update):
		return suite.Update, nil
	case string(suite.Accept):
		return suite.Accept, nil
	case "", "0", "false":
	default:
		return suite.Compare, fmt.Errorf("%s must be 1 or accept, not %q", gotest.UpdateEnv, value)
	}
	// Only the flag itself counts: goldie takes its default from a variable
	// that is meant for other goldens than these.
	m := suite.Compare
	flag.Visit(func(f *flag.Flag) {
		if f.Name == "update" && f.Value.String() == "true" {
			m = suite.Update
		}
	})
	return m, nil
}

// defeatTestCache keeps go test from reusing a pass when the server is outside
// the test binary, where the go command cannot see it change. That command does
// watch the files which a test looks at by a path through the module, and the
// test binary is such a file: it is gone or rebuilt by the next run.
func defeatTestCache() {
	dir, _ := os.Getwd()
	binary, _ := os.Executable()
	physical, _ := filepath.EvalSymlinks(dir)
	if way, err := filepath.Rel(physical, binary); err == nil {
		_, _ = os.Stat(dir + string(filepath.Separator) + way) // not Join, which would clean it
	}
}
