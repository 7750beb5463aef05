// Package yamlfile reads mcpsnap.yaml. Only the command links it.
package yamlfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/runvar"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/suite"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// FileName is the config that the command looks for.
const FileName = "mcpsnap.yaml"

// Find returns the name of the config in the current directory, which may end
// in .yml too, or "" if there is none.
func Find() string { return findIn(".") }

// FindAbove returns the relative path of the nearest config file in a folder
// above the working directory, or "".
func FindAbove() string {
	dir, _ := os.Getwd() // without one, there is nothing above
	for up := ".."; dir != filepath.Dir(dir); dir, up = filepath.Dir(dir), filepath.Join(up, "..") {
		if file := findIn(up); file != "" {
			return file
		}
	}
	return ""
}

func findIn(dir string) string {
	for _, name := range []string{FileName, "mcpsnap.yml"} {
		file := filepath.Join(dir, name)
		if _, err := os.Lstat(file); err == nil {
			return file
		}
	}
	return ""
}

// Load reads a config file and returns the servers with the given names, or
// all of them for none. Only their variables have to be set, and with noCalls not
// those of their sample calls.
func Load(file string, names []string, noCalls bool) ([]config.Server, error) {
	data, err := text.ReadFile(file)
	if err != nil {
		return nil, err
	}
	d, err := parseYAML(file, data)
	if err != nil {
		return nil, err
	}
	if err := d.check(); err != nil {
		return nil, err
	}
	var (
		servers []config.Server
		known   []string
		errs    []error
	)
	owners := map[string]string{}
	for _, m := range d.root.Get("servers").Members() {
		known = append(known, m.Key)
		r := reader{document: d, variables: map[string]string{}, noCalls: noCalls}
		server := r.server(m.Key, m.Value)
		folder := strings.ToLower(server.Goldens) // as some file systems see it
		if owner, taken := owners[folder]; taken {
			errs = append(errs, d.errorAt(d.lines[m.Value], "servers %q and %q have the same golden folder", owner, m.Key))
		}
		owners[folder] = m.Key
		if names == nil || slices.Contains(names, m.Key) {
			servers, errs = append(servers, server), append(errs, r.errs...)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			errs = append(errs, fmt.Errorf("%s has no server %q%s", file, name, text.Hint(name, known)))
		}
	}
	return servers, errors.Join(errs...)
}

// A reader turns one server's part of a checked document into a Server.
type reader struct {
	*document
	variables map[string]string
	defaults  map[string]string
	errs      []error
	// With noCalls, unsetIsEmpty is set while the sample calls are read.
	noCalls, unsetIsEmpty bool
}

func (r *reader) fail(at *jsonv.Value, format string, args ...any) {
	r.errs = append(r.errs, r.errorAt(r.lines[at], format, args...))
}

func (r *reader) server(name string, v *jsonv.Value) config.Server {
	s := config.Server{
		Name:      name,
		Goldens:   r.goldens(name, v),
		Variables: r.variables,
		Upstreams: r.upstreams(v),
		Settings:  r.settings(v),
	}
	command, url, setup := v.Get("command"), v.Get("url"), v.Get("setup")
	switch {
	case command == nil && url == nil:
		r.fail(v, "server %q needs a command, a url, or both", name)
	case url == nil:
		r.forbid(v, "a command", "headers")
	case command == nil && setup == nil:
		r.forbid(v, "a url", "args", "env", "dir")
	case command == nil:
		r.forbid(v, "a url", "args")
	}
	if command != nil || setup != nil {
		s.Command, s.Setup, s.Dir = r.command(command, v.Get("args")), r.command(setup, nil), r.path(r.expanded(v.Get("dir")))
		for _, m := range v.Get("env").Members() {
			s.Env = append(s.Env, m.Key+"="+r.expanded(m.Value))
		}
	}
	if url != nil {
		s.URL, s.Header = r.expanded(url), http.Header{}
		if !config.IsURL(s.URL) && r.errs == nil {
			r.fail(url, "url must start with http:// or https://")
		}
		for _, m := range v.Get("headers").Members() {
			s.Header.Add(m.Key, strings.TrimSpace(r.expanded(m.Value)))
		}
	}
	s.Calls, s.ReadOnly = r.calls(v.Get("calls")), v.Get("readOnly").IsTrue()
	s.CallsOnly = v.Get("callsOnly").IsTrue()
	r.decode(v.Get("annotations"), &s.Annotations)
	s.Defaults = r.defaults
	return s
}

func (r *reader) goldens(name string, v *jsonv.Value) string {
	if folder := v.Get("goldens"); runvar.In(folder.Text()) != nil {
		r.fail(folder, "the goldens outlive a run, so their folder cannot have a variable of one")
	}
	return r.path(cmp.Or(r.expanded(v.Get("goldens")), config.GoldenRoot+"/"+store.SafeName(name)))
}

func (r *reader) forbid(v *jsonv.Value, with string, keys ...string) {
	for _, key := range keys {
		if filled(v.Get(key)) != nil {
			r.fail(v.Get(key), "%s has no effect with %s", key, with)
		}
	}
}

// path takes a path as relative to the config file.
func (r *reader) path(path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, runvar.Ref(runvar.Tmp)) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(r.file), path)
}

func (r *reader) command(command, args *jsonv.Value) []string {
	if command == nil {
		return nil
	}
	words := command.Items()
	if words == nil {
		words = []*jsonv.Value{command}
		if args == nil && strings.ContainsAny(command.Text(), " \t") {
			r.fail(command, "no shell splits the command; write it as a list, such as [node, server.js]")
		}
	}
	var argv []string
	for _, word := range slices.Concat(words, args.Items()) {
		argv = append(argv, r.expanded(word))
	}
	return argv
}

func (r *reader) settings(v *jsonv.Value) config.Settings {
	s := config.Settings{
		Protocol:     v.Get("protocol").Text(),
		Capabilities: filled(v.Get("capabilities")).Raw(),
		Budget:       whole(v.Get("budget")),
		Encoding:     v.Get("encoding").Text(),
		ResultTokens: whole(v.Get("resultTokens")),
		Strict:       v.Get("strict").IsTrue(),
		Probe:        v.Get("probe").IsTrue(),
		Masks:        r.masks(v.Get("masks")),
	}
	r.decode(v.Get("clients"), &s.Clients)
	r.decode(v.Get("rules"), &s.Rules)
	for _, m := range v.Get("rules").Members() {
		if _, err := suite.FindRule(m.Key); err != nil {
			r.fail(m.Value, "%w", err)
		}
	}
	if timeout := v.Get("timeout"); timeout != nil {
		var err error
		if s.Timeout, err = time.ParseDuration(timeout.Text()); err != nil || s.Timeout <= 0 {
			r.fail(timeout, "timeout must be a duration above zero, such as 30s or 2m")
		}
	}
	return s
}

// filled takes a key with nothing after it for one that is left out.
func filled(v *jsonv.Value) *jsonv.Value {
	if v.Kind() == jsonv.Null {
		return nil
	}
	return v
}

func whole(v *jsonv.Value) int {
	if v == nil {
		return 0
	}
	return int(v.Rat().Num().Int64())
}

func (r *reader) decode(v *jsonv.Value, into any) {
	if v == nil {
		return
	}
	if err := json.Unmarshal(v.Raw(), into); err != nil {
		r.fail(v, "%w", err)
	}
}

func (r *reader) masks(list *jsonv.Value) []store.Mask {
	var masks []store.Mask
	for _, v := range list.Items() {
		mask := store.Mask{Preset: v.Text(), Path: v.Get("path").Text(), Pattern: v.Get("pattern").Text(), Unordered: v.Get("unordered").Text()}
		if err := mask.Validate(); err != nil {
			r.fail(v, "%w", err)
		}
		masks = append(masks, mask)
	}
	return masks
}
