package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/config/yamlfile"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/review"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// An invocation is a parsed command line.
type invocation struct {
	command  command
	operands []string
	argv     []string // what follows --
	given    []string // the names of the flags that were set

	config.Settings
	update, accept, help, version bool
	dir, config, base             string
	urls, servers, probeTools     []string
	headers                       []string
	header                        http.Header
	calls                         []config.Call
	format                        report.Format
	failOn                        review.Threshold

	killOrphans func() // set if the run starts servers
}

func (inv *invocation) flagSet() *flag.FlagSet {
	set := flag.NewFlagSet("mcpsnap", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	list := func(into *[]string) func(string) error {
		return func(value string) error {
			*into = append(*into, value)
			return nil
		}
	}
	set.BoolVar(&inv.update, "update", false, "write or refresh the goldens")
	set.BoolVar(&inv.accept, "accept", false, "update, and record today's findings so that only new ones fail")
	set.BoolFunc("record", "update, with the sample calls made against the real upstreams; -record=CALL for one alone", inv.setRecord)
	set.StringVar(&inv.dir, "dir", "", "the golden folder `DIR`, in place of testdata/mcpsnap/NAME")
	set.StringVar(&inv.config, "config", "", "the config `FILE`, in place of "+yamlfile.FileName)
	set.Func("server", "only this `NAME` in the config (repeatable)", list(&inv.servers))
	set.Func("url", "the `URL` of a streamable HTTP server", list(&inv.urls))
	set.Func("header", "an HTTP header, as `'NAME: VALUE'` (repeatable)", list(&inv.headers))
	set.StringVar(&inv.Protocol, "protocol", "", "speak only this protocol `VERSION`")
	set.Func("timeout", "the longest wait for the start, a listing or a call; a `DURATION` such as 2m (default 30s)", inv.setTimeout)
	set.Func("capabilities", "the client capabilities to declare, as `JSON`", inv.setCapabilities)
	set.Func("call", "a sample call, as `'TOOL={\"a\":1}'` (repeatable)", inv.addCall)
	set.BoolVar(&inv.NoCalls, "no-calls", false, "leave out the sample calls, and leave their goldens alone")
	set.BoolVar(&inv.Draft, "calls", false, "with init, print sample calls for the tools that have none")
	set.Func("mask", "a `MASK` for results: uuid, timestamp, path=P, pattern=RE or unordered=P (repeatable)", inv.addMask)
	set.BoolVar(&inv.Probe, "probe", false, "vary the sample calls of read-only tools at the edges of their schemas, and probe every call that has a recording")
	set.Func("probe-tool", "vary the sample calls of this `TOOL`, whatever it does (repeatable)", list(&inv.probeTools))
	set.Func("budget", "at most `N` tokens for the tools and instructions", positive(&inv.Budget))
	set.Func("result-tokens", "warn of a result past `N` tokens (default 10000)", positive(&inv.ResultTokens))
	set.StringVar(&inv.Encoding, "encoding", "", "the vocabulary's `NAME`: o200k_base (default) or cl100k_base")
	set.Func("client", "add the client profile `NAME`, or drop one with no-NAME (repeatable)", list(&inv.Clients))
	set.Func("rule", "set a rule's severity, as `ID=LEVEL`: error, warning or off (repeatable)", inv.setRule)
	set.BoolVar(&inv.Strict, "strict", false, "make warnings fail")
	set.StringVar(&inv.base, "base", "", "compare each golden folder with its state at the merge base with this git `REF`")
	set.Func("fail-on", "the `GRADE` that fails: breaking (default), review, any or none", inv.setFailOn)
	set.Func("format", "the report's `FORMAT`: text (default), json, markdown, github, junit or sarif", inv.setFormat)
	set.BoolVar(&inv.help, "help", false, "")
	set.BoolVar(&inv.help, "h", false, "")
	set.BoolVar(&inv.version, "version", false, "")
	return set
}

// parseArgs takes flags before, between and after the operands.
func parseArgs(args []string) (*invocation, error) {
	inv := &invocation{format: report.Text, failOn: review.FailOnBreaking}
	if i := slices.Index(args, "--"); i >= 0 {
		if args, inv.argv = args[:i], args[i+1:]; len(inv.argv) == 0 {
			return nil, errors.New("-- must be followed by the command that starts a server")
		}
	}
	set := inv.flagSet()
	for len(args) > 0 {
		if err := set.Parse(args); err != nil {
			return nil, flagError(set, err)
		}
		if args = set.Args(); len(args) > 0 {
			inv.operands, args = append(inv.operands, args[0]), args[1:]
		}
	}
	switch {
	case inv.help:
		return &invocation{command: commandNamed("help")}, nil
	case inv.version:
		return &invocation{command: commandNamed("version")}, nil
	}
	inv.command = commands()[0]
	if len(inv.operands) > 0 && commandNamed(inv.operands[0]).run != nil {
		inv.command, inv.operands = commandNamed(inv.operands[0]), inv.operands[1:]
	}
	set.Visit(func(f *flag.Flag) { inv.given = append(inv.given, f.Name) })
	for _, name := range inv.given {
		if !slices.Contains(inv.command.flags, name) {
			return nil, fmt.Errorf("-%s does not go with %s; see mcpsnap help", name, inv.command.name)
		}
	}
	return inv, errors.Join(inv.parseHeaders(), inv.markProbes())
}

// commandNamed returns the zero command for an unknown name.
func commandNamed(name string) command {
	for _, c := range commands() {
		if c.name == name {
			return c
		}
	}
	return command{}
}

func flagError(set *flag.FlagSet, err error) error {
	typed, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: ")
	if !unknown {
		return err
	}
	var known []string
	set.VisitAll(func(f *flag.Flag) { known = append(known, "-"+f.Name) })
	if hint := text.Hint(typed, known); hint != "" {
		return fmt.Errorf("unknown flag %s%s", typed, hint)
	}
	return fmt.Errorf("unknown flag %s; see mcpsnap help, and put a server's own command after --", typed)
}

// refuse is an error if one of the named flags was given.
func (inv *invocation) refuse(why string, names ...string) error {
	for _, name := range names {
		if slices.Contains(inv.given, name) {
			return fmt.Errorf("-%s %s", name, why)
		}
	}
	return nil
}
