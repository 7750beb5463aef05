package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"time"
)

const (
	// pollInterval is the pause between two tries at a server that is starting.
	pollInterval = 20 * time.Millisecond
)

// A Program is a command that runs beside a session, and does not speak MCP on
// its own streams: an HTTP server, or what prepares a server's data.
type Program struct {
	name   string // as messages call it
	redact redactor
	cmd    *exec.Cmd
	group  *group
	output tailBuffer

	exited, outputDone <-chan struct{}
}

// A Launch says how to run a [Program].
type Launch struct {
	// Argv runs in Dir, with Env added to the inherited environment.
	Argv, Env []string
	Dir       string
	// Redact is applied to the program's output before that is quoted.
	Redact func(string) string
}

func (l Launch) start(name string, stdin *os.File) (*Program, error) {
	if len(l.Argv) == 0 || l.Argv[0] == "" {
		return nil, fmt.Errorf("the command of %s is empty", name)
	}
	p := &Program{name: name, redact: l.Redact, cmd: exec.Command(l.Argv[0], l.Argv[1:]...)}
	p.cmd.Dir = l.Dir
	p.cmd.Env = append(p.cmd.Environ(), l.Env...)
	// With a pipe of our own, Wait does not wait for a grandchild that holds it.
	output, sink, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeFiles(sink)
	if p.cmd.Stdout, p.cmd.Stderr = sink, sink; stdin != nil {
		p.cmd.Stdin = stdin
	}
	if p.group, err = startGroup(p.cmd); err != nil {
		closeFiles(output)
		return nil, fmt.Errorf("cannot start %s: %s", p.redact.line(l.Argv[0]), p.redact.line(whyNotStarted(p.cmd, err)))
	}
	p.exited = background(func() { _ = p.cmd.Wait() })
	p.outputDone = background(func() {
		defer closeFiles(output)
		_, _ = io.Copy(&p.output, output)
	})
	return p, nil
}

// Setup runs a command to its end, which must be a success. What the command
// leaves running, such as a database, lives until [Program.Stop].
func (l Launch) Setup(ctx context.Context) (*Program, error) {
	p, err := l.start("the setup", nil)
	if err != nil {
		return nil, err
	}
	select {
	case <-p.exited:
		if p.cmd.ProcessState.Success() {
			return p, nil
		}
		err = errors.New(p.ending())
	case <-ctx.Done():
		err = fmt.Errorf("the setup did not finish: %w", stopped(ctx))
	}
	p.Stop()
	return nil, withDetail(err, p.lastOutput())
}

// Serve starts an HTTP server, and waits until it answers at the address.
func (l Launch) Serve(ctx context.Context, address string) (*Program, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return nil, errors.New("the URL is not valid: it must look like http://127.0.0.1:${mcpsnap.port}/mcp")
	}
	where := redactor(l.Redact).line(bare(u))
	if taken(ctx, u) {
		return nil, fmt.Errorf("something listens at %s already, and would be checked in place of the command; "+
			"stop it, or give the server ${mcpsnap.port}", where)
	}
	// Some servers take the end of their stdin for a request to exit.
	stdin, held, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p, err := l.start("the server", stdin)
	closeFiles(stdin)
	if err != nil {
		closeFiles(held)
		return nil, err
	}
	go func() {
		<-p.outputDone
		closeFiles(held)
	}()
	for !answers(ctx, u) {
		select {
		case <-time.After(pollInterval):
			continue
		case <-p.exited:
			err = fmt.Errorf("%s before it answered at %s", p.ending(), where)
		case <-ctx.Done():
			err = fmt.Errorf("the server did not start to answer at %s: %w", where, stopped(ctx))
		}
		p.Stop()
		return nil, withDetail(err, p.lastOutput())
	}
	return p, nil
}

// taken reports whether a connection can be made to a URL's host and port.
func taken(ctx context.Context, u *url.URL) bool {
	port := u.Port()
	if port == "" {
		port = u.Scheme
	}
	c, err := (&net.Dialer{Timeout: grace}).DialContext(ctx, "tcp", net.JoinHostPort(u.Hostname(), port))
	if err == nil {
		_ = c.Close()
	}
	return err == nil
}

// answers reports whether a server is ready. An open port would not show that,
// since a container's port opens before the program in it starts. Any status
// will do, but for those by which a proxy says that nothing is behind it yet.
func answers(ctx context.Context, u *url.URL) bool {
	req, err := http.NewRequestWithContext(ctx, http.MethodOptions, bare(u), nil)
	if err != nil {
		return false
	}
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		return false
	}
	closeBody(resp)
	return !transient(resp.StatusCode)
}

// ending says how a program that has exited did so.
func (p *Program) ending() string {
	state := p.cmd.ProcessState
	if state.Exited() {
		return fmt.Sprintf("%s exited with code %d", p.name, state.ExitCode())
	}
	return fmt.Sprintf("%s was ended by %s", p.name, state)
}

func (p *Program) lastOutput() string {
	if tail := p.redact.tail(p.output.String()); tail != "" {
		return "The end of its output:\n" + tail
	}
	return ""
}

// Explain adds to a failure of the server what its program shows of the cause.
// P may be nil.
func (p *Program) Explain(err error) error {
	if p == nil || err == nil {
		return err
	}
	within(grace, p.exited, p.outputDone)
	if happened(p.exited) {
		err = withDetail(err, "By then, "+p.ending()+".")
	}
	return withDetail(err, p.lastOutput())
}

// Stop ends the program and all that it started. Call it once.
func (p *Program) Stop() {
	p.group.noteStrays()
	p.group.terminate()
	within(exitGrace, p.exited, p.outputDone)
	p.group.kill()
	within(grace, p.exited, p.outputDone)
}
