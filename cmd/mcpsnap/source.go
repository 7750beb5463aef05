package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/config/yamlfile"
	"github.com/mcpsnap/mcpsnap/internal/review"
	"github.com/mcpsnap/mcpsnap/internal/runvar"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/suite"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A source is a live server, or else a path to what one once said.
type source struct {
	label string // safe to show
	path  string
	job   suite.Job
}

// sources returns those that the command line names: operands, then -url, then
// the commands.
func (inv *invocation) sources(commands ...[]string) ([]source, error) {
	var sources []source
	add := func(label, path string, server config.Server) {
		job := inv.job(server)
		job.UpdateCommand, job.SpellMasks = "mcpsnap -update, with the rest of this command line", maskFlags
		job.SpellShape = "golden: shape, in " + yamlfile.FileName
		sources = append(sources, source{label, path, job})
	}
	addURL := func(address string) {
		add(secret.New(secret.Sources{URL: address}).Text(capture.URL(address, nil).Name()), "", config.Server{URL: address, Header: inv.header})
	}
	for _, operand := range inv.operands {
		if config.IsURL(operand) {
			addURL(operand)
		} else {
			add(secret.Hide(operand), operand, config.Server{})
		}
	}
	for _, address := range inv.urls {
		if !config.IsURL(address) {
			return nil, errors.New("-url must start with http:// or https://")
		}
		addURL(address)
	}
	for _, argv := range commands {
		if last := len(sources) - 1; argv != nil && last >= 0 && inv.serves(sources[last]) {
			server := config.Server{Command: argv, URL: sources[last].job.URL, Header: inv.header}
			sources = sources[:last]
			add(argv[0], "", server)
		} else if argv != nil {
			add(argv[0], "", config.Server{Command: argv})
		}
	}
	return sources, inv.checkFlagsFit(sources)
}

// serves reports whether a command that follows s is the server at its URL, and
// not a second source.
func (inv *invocation) serves(s source) bool {
	takesOne := inv.command.name != "diff" && inv.command.name != "init"
	return s.job.URL != "" && s.job.Command == nil && (takesOne || runvar.In(s.job.URL) != nil)
}

// checkFlagsFit refuses the flags that would do nothing for these sources.
func (inv *invocation) checkFlagsFit(sources []source) error {
	var errs []error
	if !slices.ContainsFunc(sources, func(s source) bool { return s.job.URL != "" }) {
		errs = append(errs, inv.refuse("needs a URL on the command line", "header"))
	}
	if sources != nil {
		errs = append(errs, inv.refuse("does not go with a server or file on the command line", "config", "server"))
	}
	if sources != nil && !slices.ContainsFunc(sources, func(s source) bool { return s.path == "" }) {
		errs = append(errs, inv.refuse("needs a live server", "call", "no-calls", "mask", "probe", "protocol", "capabilities"))
	}
	return errors.Join(errs...)
}

// job lays the flags over a server's config. For a command, it also sees to it
// that no daemon outlives the run.
func (inv *invocation) job(server config.Server) suite.Job {
	if (server.Command != nil || server.Setup != nil) && inv.killOrphans == nil {
		inv.killOrphans = capture.AdoptOrphans()
	}
	server.Overlay(inv.Settings)
	server.Calls = append(server.Calls, inv.calls...)
	if inv.dir != "" {
		server.Goldens = inv.dir
	}
	return suite.Job{Server: server, Mode: inv.mode(), Notify: complain}
}

func (inv *invocation) mode() suite.Mode {
	switch {
	case inv.command.name != "check":
		return suite.Lint
	case inv.accept:
		return suite.Accept
	case inv.update, inv.Record:
		return suite.Update
	}
	return suite.Compare
}

// configured returns the servers in the config file, and none if there is no file.
func (inv *invocation) configured() ([]source, error) {
	file, update := inv.config, "mcpsnap -update -config "+inv.config
	if file == "" {
		file, update = yamlfile.Find(), "mcpsnap -update"
	}
	if file == "" {
		return nil, inv.refuse("needs a "+yamlfile.FileName, "server")
	}
	servers, err := yamlfile.Load(file, inv.servers, inv.NoCalls)
	if err == nil && len(servers) > 1 {
		err = inv.refuse("fits only one server; choose it with -server", "dir", "call")
	}
	var sources []source
	for _, server := range servers {
		job := inv.job(server)
		job.Key, job.UpdateCommand, job.SpellMasks = server.Name, update, config.SpellMasks
		sources = append(sources, source{label: server.Name, job: job})
	}
	return sources, err
}

// subjects returns the one source on the command line, or else those in the config.
func (inv *invocation) subjects() ([]source, error) {
	sources, err := inv.sources(inv.argv)
	switch {
	case err != nil:
		return nil, err
	case len(sources) > 1:
		return nil, fmt.Errorf("%s takes one server or file, but got %s and %s", inv.command.name, sources[0].label, sources[1].label)
	case sources == nil:
		return inv.configured()
	}
	return sources, nil
}

// load reads a source, or captures it.
func (s source) load(ctx context.Context) (v review.Version, err error) {
	if s.path == "" {
		defer showProgress(&s.job)()
		v.Snapshot, err = suite.Capture(ctx, s.job)
		return v, err
	}
	if info, _ := os.Stat(s.path); info != nil && info.IsDir() {
		if v, err = review.Load(ctx, s.job.Folder(s.path)); err != nil {
			return v, err
		}
		v.Snapshot, err = v.Files.Snapshot()
		return v, s.blame(err)
	}
	data, err := s.read(ctx)
	if err != nil {
		return v, err
	}
	if s.path != "-" {
		v.File, v.Data = filepath.ToSlash(s.path), data
	}
	v.Snapshot, err = capture.ParseSaved(data)
	return v, s.blame(err)
}

// read gives up when ctx ends, as a terminal or a pipe may never do.
func (s source) read(ctx context.Context) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		if s.path == "-" {
			data, err = text.Read(os.Stdin, "standard input")
		} else {
			data, err = text.ReadFile(s.path)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, errInterrupted
	}
}

func (s source) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.label, err)
}
