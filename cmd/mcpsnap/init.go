package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpsnap/mcpsnap/cmd/mcpsnap/internal/scaffold"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/config/yamlfile"
	"github.com/mcpsnap/mcpsnap/internal/report"
)

// initialize writes a first config, or a first test in a Go server's package.
func initialize(ctx context.Context, inv *invocation) error {
	if inv.Draft {
		return printDrafts(ctx, inv)
	}
	if err := inv.refuse("goes with init only beside -calls", "server", "timeout", "protocol", "capabilities"); err != nil {
		return err
	}
	file := cmp.Or(inv.config, yamlfile.Find(), yamlfile.FileName)
	inv.given = nil // here -config names what to write, whatever the source
	sources, err := inv.sources(inv.argv)
	if err != nil {
		return err
	}
	if sources == nil {
		return initGo(ctx, inv, file, ".")
	}
	var servers []config.Server
	var notes []string
	for _, s := range sources {
		if info, _ := os.Stat(s.path); info != nil && info.IsDir() && len(sources) == 1 {
			return initGo(ctx, inv, file, s.path)
		}
		named, omitted, err := s.servers(ctx)
		if err != nil {
			return err
		}
		servers, notes = append(servers, named...), append(notes, omitted...)
	}
	for _, note := range notes {
		complain(note)
	}
	return writeConfig(inv, file, servers)
}

func writeConfig(inv *invocation, file string, servers []config.Server) error {
	if err := keepDirs(servers, filepath.Dir(file)); err != nil {
		return err
	}
	text, variables := scaffold.Config(servers)
	next := "mcpsnap -accept"
	if inv.config != "" {
		next += " -config " + inv.config
	}
	if len(variables) > 0 {
		next = "set " + strings.Join(variables, ", ") + " in the environment, then run " + next
	}
	return create(file, text, next)
}

// servers returns a live source itself, or those that a client's config lists,
// with notes on what of that is left out.
func (s source) servers(ctx context.Context) ([]config.Server, []string, error) {
	if s.path == "" {
		return []config.Server{s.job.Server}, nil, nil
	}
	data, err := s.read(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("there is no file %s; %s, as in: mcpsnap init -- python server.py", s.label, useDashes)
	} else if err != nil {
		return nil, nil, err
	}
	servers, notes, err := scaffold.ClientServers(data)
	if err != nil && s.path != "-" && !strings.HasPrefix(filepath.Ext(s.path), ".json") {
		err = fmt.Errorf("%w; init reads a file as a client's config, and %s", err, useDashes)
	}
	return servers, notes, s.blame(err)
}

// keepDirs has commands still run where they would now, though their config is
// in another folder.
func keepDirs(servers []config.Server, folder string) error {
	here, hereErr := filepath.Abs(".")
	folder, folderErr := filepath.Abs(folder)
	back, err := filepath.Rel(folder, here)
	for i, s := range servers {
		if s.Command != nil && back != "." && !filepath.IsAbs(s.Dir) && !strings.HasPrefix(s.Dir, "${") {
			servers[i].Dir = filepath.ToSlash(filepath.Join(back, s.Dir))
		}
	}
	return cmp.Or(hereErr, folderErr, err)
}

// initGo writes a test for the Go server in dir, unless importing mcptest would
// upgrade what the server ships with. Then it writes a config, which imports nothing.
func initGo(ctx context.Context, inv *invocation, file, dir string) error {
	upgrades, err := scaffold.Upgrades(ctx, dir)
	if err != nil {
		return err
	}
	if len(upgrades) == 0 {
		return writeTest(dir)
	}
	complain("a test that imports mcptest would upgrade what this module ships with:\n  " + strings.Join(upgrades, "\n  ") +
		"\nA config that runs the server as a command needs no upgrade. For a Go test, upgrade these and run init again.")
	server, err := scaffold.GoCommand(ctx, dir)
	if err != nil {
		return err
	}
	return writeConfig(inv, file, []config.Server{server})
}

func writeTest(dir string) error {
	text, err := scaffold.GoTest(dir)
	if err != nil {
		return err
	}
	return create(filepath.Join(dir, scaffold.TestFile), text, "go get github.com/mcpsnap/mcpsnap/mcptest && mcpsnap -accept")
}

func create(name, text, next string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is there already, and init overwrites nothing", name)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	_, err = fmt.Println(report.Plain("Wrote " + name + ".\nNext: " + next))
	return err
}
