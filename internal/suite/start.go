package suite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/runvar"
	"github.com/mcpsnap/mcpsnap/internal/text"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// starts is what the starts of one server have chosen, and left to clean up.
//
// A stdio or in-memory server starts anew for each session. An HTTP server
// starts once, and has all its sessions.
type starts struct {
	// used are the names of the run's variables that the job mentions.
	used []string
	// given are the values that hold for every start.
	given runvar.Values
	names runvar.Names

	mu       sync.Mutex
	cleanups []func()

	// These are set by the one start of an HTTP server.
	lasting runvar.Values
	server  *capture.Program // if the job has a command for it
}

// giveVariable adds a variable whose value is the same in every start.
func (p *plan) giveVariable(name, value string) {
	p.starts.given[name] = value
	p.starts.names.Add(runvar.Values{name: value})
}

// texts returns all in the job that may hold a variable.
func (j Job) texts() []string {
	texts := slices.Concat(j.Command, j.Env, j.Setup, []string{j.URL, j.Dir})
	for _, values := range j.Header {
		texts = append(texts, values...)
	}
	for _, c := range j.Calls {
		texts = append(texts, c.Name, string(c.Arguments), string(c.Expect))
		for _, answer := range c.Answers {
			texts = append(texts, string(answer))
		}
	}
	return texts
}

// planStarts finds the variables that the job needs. Further lists those that
// it may use beside the ones that every run has.
func (p *plan) planStarts(further ...string) error {
	texts := p.texts()
	if p.TargetIn != nil || p.SetupFunc != nil {
		texts = append(texts, runvar.Ref(runvar.Tmp))
	}
	p.starts = &starts{used: runvar.In(texts...), given: runvar.Values{}}
	known := append([]string{runvar.Port, runvar.Tmp}, further...)
	var errs []error
	for _, name := range p.starts.used {
		if !slices.Contains(known, name) {
			hint := text.Hint(name, known)
			if api, ok := strings.CutPrefix(name, upstream.Variable("")); ok && hint == "" {
				hint = "; name " + api + " and its base URL among the server's upstreams"
			}
			errs = append(errs, fmt.Errorf("there is no variable %s%s", runvar.Ref(name), hint))
		}
	}
	switch port := slices.Contains(runvar.In(p.URL), runvar.Port); {
	case port && p.Command == nil && p.Setup == nil:
		errs = append(errs, errors.New("the URL has ${mcpsnap.port}, but there is no command that could listen on it"))
	case port && !slices.Contains(runvar.In(slices.Concat(p.Command, p.Env, p.Setup)...), runvar.Port):
		errs = append(errs, errors.New("the URL has ${mcpsnap.port}, but the command is not told of it; put it in an argument or a variable too"))
	}
	// A test's own listener, as of httptest, has another port on each run.
	if u, err := url.Parse(p.URL); err == nil && calls.IsTemporaryAddress(u.Host) && !p.fixesPort(u.Port()) {
		p.starts.names.Add(runvar.Values{runvar.Port: u.Port()})
	}
	return errors.Join(errs...)
}

// fixesPort reports whether mcpsnap.yaml itself spells out a port, which then is
// the same on every run. A test or a command line may have computed it.
func (j Job) fixesPort(port string) bool {
	has := func(text string) bool { return strings.Contains(text, port) }
	return j.Key != "" && slices.ContainsFunc(j.texts(), has) && !slices.ContainsFunc(slices.Collect(maps.Values(j.Variables)), has)
}

// target returns the way to the server, which fills in the run's variables and
// runs the setup when the server starts.
func (p *plan) target() capture.Target {
	if p.starts.used == nil && p.Setup == nil && (p.Command == nil || p.URL == "") {
		return p.reach(nil)
	}
	return capture.Prepared(p.reach(runvar.Values{runvar.Port: "0"}).Name(), p.start)
}

// reach returns the way to a server whose start has the given values.
func (j Job) reach(values runvar.Values) capture.Target {
	switch {
	case j.TargetIn != nil:
		return j.TargetIn(values[runvar.Tmp])
	case j.Target != nil:
		return *j.Target
	case j.URL != "":
		header := http.Header{}
		for name, texts := range j.Header {
			header[name] = values.FillAll(texts)
		}
		return capture.URL(values.Fill(j.URL), header)
	}
	return capture.Command(values.FillAll(j.Command), values.FillAll(j.Env), values.Fill(j.Dir))
}

func (p *plan) start(ctx context.Context) (target capture.Target, _ map[string]string, err error) {
	values := p.starts.lasting
	if values == nil {
		if values, err = p.startAnew(ctx); err != nil {
			return target, nil, err
		}
	}
	if p.URL != "" || p.Lasting {
		p.starts.lasting = values
	}
	return p.reach(values), values, nil
}

// startAnew chooses the values of a start, runs the setup, and starts the
// server if it is one that serves HTTP.
func (p *plan) startAnew(ctx context.Context) (runvar.Values, error) {
	values, err := p.starts.choose()
	if err != nil {
		return nil, err
	}
	launch := capture.Launch{Env: values.FillAll(p.Env), Dir: values.Fill(p.Dir), Redact: p.hider()}
	if p.Setup != nil {
		launch.Argv = values.FillAll(p.Setup)
		setup, err := launch.Setup(ctx)
		if err != nil {
			return nil, err
		}
		p.starts.atEnd(setup.Stop)
	}
	if p.SetupFunc != nil {
		if err := capture.Guard(ctx, "the setup", p.hider(), func() error { return p.SetupFunc(values[runvar.Tmp]) }); err != nil {
			return nil, err
		}
	}
	if p.Command != nil && p.URL != "" {
		launch.Argv = values.FillAll(p.Command)
		if p.starts.server, err = launch.Serve(ctx, values.Fill(p.URL)); err != nil {
			return nil, err
		}
		p.starts.atEnd(p.starts.server.Stop)
	}
	return values, nil
}

func (s *starts) atEnd(cleanup func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, cleanup)
}

// end stops the programs and removes the folders of all starts, the last first.
func (s *starts) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
	s.cleanups = nil
}
