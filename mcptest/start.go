package mcptest

import (
	"errors"

	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// HTTPCommand is a streamable HTTP server that the suite starts, waits for and
// stops. Write ${mcpsnap.port} for a free port, in the URL and in an argument or
// an [Env] value:
//
//	mcptest.HTTPCommand("http://127.0.0.1:${mcpsnap.port}/mcp", "./server", "-port", "${mcpsnap.port}")
func HTTPCommand(url, program string, args ...string) Target {
	return Target{httpCommand, func(job *suite.Job) {
		URL(url).aim(job)
		Command(program, args...).aim(job)
	}}
}

// Setup runs a program before each start of the server, with the [Env] and the
// [WorkDir] of a command. Write ${mcpsnap.tmp} for the new folder of that start,
// here and in a command, an [Env] value or the arguments of a call.
func Setup(program string, args ...string) Option {
	return option(func(s *settings) {
		if s.Setup != nil {
			s.fail(errors.New("mcptest.Setup is given twice"))
		}
		s.Setup = append([]string{program}, args...)
	})
}

// SetupFunc is [Setup] for a function, which gets the folder ${mcpsnap.tmp}.
func SetupFunc(setup func(dir string) error) Option {
	return option(func(s *settings) {
		if setup == nil || s.SetupFunc != nil {
			s.fail(errors.New("mcptest.SetupFunc is nil, or given twice"))
		}
		s.SetupFunc = setup
	})
}
