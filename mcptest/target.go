package mcptest

import (
	"context"
	"io"
	"net/http"

	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// A Target is a way to reach a server, for [Run].
type Target struct {
	kind kind
	aim  func(*suite.Job) // called once the options are applied
}

// A kind is named for the function that makes such a target.
type kind string

const (
	inMemory    kind = "Suite"
	command     kind = "Command"
	httpCommand kind = "HTTPCommand"
	remote      kind = "URL"
	handler     kind = "Handler"
	pipe        kind = "Pipe"
)

// Command is a stdio server. No shell is involved, and the program is stopped
// with all that it started. See also [Env] and [WorkDir].
func Command(program string, args ...string) Target {
	return Target{command, func(job *suite.Job) { job.Command = append([]string{program}, args...) }}
}

// URL is a streamable HTTP server. Its query and userinfo stay out of goldens
// and messages. See also [Header].
func URL(url string) Target {
	return Target{remote, func(job *suite.Job) {
		if job.URL = url; url == "" { // which the job would take for no URL at all
			invalid := capture.URL(url, nil)
			job.Target = &invalid
		}
	}}
}

// Handler is a streamable HTTP server that is called without a socket.
func Handler(h http.Handler) Target {
	return Target{handler, func(job *suite.Job) {
		target := capture.Handler(h, job.Header)
		job.Target, job.Lasting = &target, true
	}}
}

// A Listener serves MCP on a pair of streams until its input ends, as the
// StdioServer of mark3labs/mcp-go does.
type Listener interface {
	Listen(ctx context.Context, stdin io.Reader, stdout io.Writer) error
}

// Pipe is a server in this process that listens on a pair of pipes. Listen is
// called once for each session, and sessions take turns.
func Pipe(l Listener) Target {
	target := capture.Pipe(l)
	return Target{pipe, func(job *suite.Job) { job.Target, job.Lasting = &target, true }}
}
