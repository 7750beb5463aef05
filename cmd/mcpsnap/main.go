// Mcpsnap checks an MCP server against its goldens, updates them, and grades
// what changed between two versions.
//
//	mcpsnap -update            write or refresh the goldens
//	mcpsnap                    check against them
//	mcpsnap diff -base main    what changed, what breaks, what it costs
//
// It exits with 0 if all is well, with 1 for an error finding, a mismatch or a
// breaking change, and with 2 if it could not do its job. Run "mcpsnap help" for
// all commands and flags.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

// A command can end in one of these errors when it has already said all there is to say.
var (
	errFaults   = errors.New("faults were found")
	errReported = errors.New("a failure was reported")
)

var errInterrupted = errors.New("interrupted")

func main() {
	postponeCollection()
	err := run(os.Args[1:])

	switch {
	case err == nil:
	case errors.Is(err, errFaults):
		os.Exit(1)
	default:
		if !errors.Is(err, errReported) {
			complain(err.Error())
		}
		os.Exit(2)
	}
}

// postponeCollection lets the heap reach 32 MB before the first garbage
// collection, in place of 4. An ordinary run has ended by then.
func postponeCollection() {
	usual := debug.SetGCPercent(800)
	// Nothing refers to this, so the first collection finds it.
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

func complain(text string) { fmt.Fprintln(os.Stderr, "mcpsnap:", report.Plain(secret.Hide(text))) }

func run(args []string) error {
	inv, err := parseArgs(args)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, func() { time.AfterFunc(sameSignal, stop) })
	err = untilStopped(ctx, func() error { return inv.command.run(ctx, inv) })
	if inv.killOrphans != nil {
		inv.killOrphans()
	}
	if ctx.Err() != nil && err != nil && !errors.Is(err, errReported) {
		return errInterrupted
	}
	return err
}

// sameSignal is how long further signals count as the first. One Ctrl-C arrives
// from the terminal, and again from each launcher, such as npx, that passes it on.
const sameSignal = 500 * time.Millisecond

// windDown is how long an interrupted command has to stop its servers and tests.
const windDown = 3 * time.Second

// untilStopped runs work, and gives up on it if it goes on long after ctx has
// ended: checking and grading do not watch ctx.
func untilStopped(ctx context.Context, work func() error) error {
	done := make(chan error, 2)
	go func() { done <- work() }()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(windDown, func() { done <- errInterrupted }) })()
	return <-done
}

// A command is one thing that mcpsnap does.
type command struct {
	name  string
	flags []string // the names of those that it takes
	run   func(context.Context, *invocation) error
}

// commands returns them all, the one without a name first.
func commands() []command {
	reach := []string{"url", "header", "protocol", "timeout", "capabilities", "config", "server"}
	with := func(names ...string) []string { return append(names, reach...) }
	checks := []string{"format", "encoding", "call", "no-calls", "mask", "budget", "client", "rule", "strict", "result-tokens", "probe", "probe-tool"}
	return []command{
		{"check", with(append(checks, "update", "accept", "record", "dir")...), checkServers},
		{"lint", with(checks...), lint},
		{"diff", []string{"url", "header", "protocol", "timeout", "capabilities", "format", "encoding", "call", "mask", "base", "dir", "fail-on", "client", "rule"}, diff},
		{"tokens", with("format", "encoding", "budget"), showTokens},
		{"rules", []string{"format"}, rules},
		{"init", []string{"calls", "server", "timeout", "protocol", "capabilities", "url", "header", "config"}, initialize},
		{"version", nil, printVersion},
		{"help", nil, help},
	}
}
