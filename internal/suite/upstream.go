package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	upcheck "github.com/mcpsnap/mcpsnap/internal/check/upstream"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/runvar"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// upstreams is the traffic between a server and the APIs that it wraps. It is nil
// for a server that names none.
type upstreams struct {
	*upstream.Session
	// found is what the check is to judge. Its Traffic is set when the capture ends.
	found upcheck.Options
	// questionsIncomplete says that the protocol check caused a request with no recording.
	questionsIncomplete bool
}

// upstreamVariables returns those that the job may use.
func (j Job) upstreamVariables() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(j.Upstreams)) {
		names = append(names, upstream.Variable(name))
	}
	return names
}

// records reports whether the run records a call, or the start for the zero call.
func (p *plan) records(c contract.Call) bool {
	named := func(name string) bool { return name == cmp.Or(c.ID(), upstream.StartName) }
	return p.Record && len(p.Upstreams) > 0 && (p.RecordOnly == nil || slices.ContainsFunc(p.RecordOnly, named))
}

// recorded returns the names of what the run records.
func (p *plan) recorded() (names []string) {
	for _, c := range append([]config.Call{{}}, p.Calls...) {
		if p.records(c.Call) {
			names = append(names, cmp.Or(c.ID(), upstream.StartName))
		}
	}
	return names
}

// planRecording fits the rest of the job to a recording, once the calls have their labels.
func (p *plan) planRecording() {
	if p.Record = p.recorded() != nil; !p.Record {
		// A server that has none of the named calls is no business of this run's.
		if p.RecordOnly != nil && p.Mode == Update {
			p.Mode = Compare
		}
		return
	}
	// Each call is made exactly once.
	p.Probe = false
	for i := range p.Calls {
		p.Calls[i].Probe, p.Calls[i].Repeat = false, nil
	}
}

// withUpstreams captures a server while a stand-in takes the place of its upstreams.
func (p *plan) withUpstreams(ctx context.Context, capture func() (*contract.Snapshot, error)) (*contract.Snapshot, error) {
	if len(p.Upstreams) == 0 {
		return capture()
	}
	standIn := p.StandIn
	if standIn == nil {
		var err error
		if standIn, err = upstream.New(p.Upstreams); err != nil {
			return nil, err
		}
		defer standIn.Close()
	}
	if err := p.beginUpstreams(ctx, standIn); err != nil {
		return nil, err
	}
	s, err := capture()
	u := p.upstreams
	u.found.Traffic, p.secrets = u.End(), u.Secrets()
	if err != nil {
		return nil, u.explain(err)
	}
	s.Startup = u.found.Traffic.Steps[0].Exchanges
	for i := range s.Calls {
		s.Calls[i].Exchanges = u.found.Traffic.Steps[i+1].Exchanges
	}
	return s, nil
}

func (p *plan) beginUpstreams(ctx context.Context, standIn *upstream.StandIn) error {
	stored, err := p.Folder(p.Goldens).Load(ctx)
	if err != nil {
		return err
	}
	steps, err := p.steps(stored)
	if err != nil {
		return err
	}
	variables := p.usePlaceholders(stored)
	u := &upstreams{found: upcheck.Options{
		Updating: p.Mode.Writes(), Probing: p.probes(),
		Goldens: p.Goldens, UpdateCommand: p.UpdateCommand, RecordCommand: p.recordCommand, SpellMasks: p.SpellMasks,
	}}
	if u.found.Ways, err = p.leadTo(standIn); err != nil {
		return err
	}
	u.Session, err = standIn.Begin(upstream.Options{Steps: steps, Secrets: p.secrets, Variables: variables, Timeout: cmp.Or(p.Timeout, capture.DefaultTimeout)})
	if err != nil {
		return fmt.Errorf("%s/%w", p.Goldens, err)
	}
	p.upstreams = u
	return nil
}

// steps returns the start and the calls, with their recordings.
func (p *plan) steps(stored store.Files) (steps []upstream.Step, err error) {
	var planned []contract.Call
	for _, c := range p.Calls {
		planned = append(planned, c.Call)
	}
	files, origins := store.RecordingFiles(planned), stored.RecordingOrigins(planned)
	for i, c := range append([]config.Call{{}}, p.Calls...) {
		step := upstream.Step{File: files[i], Record: p.records(c.Call), Arguments: c.Arguments, Masks: slices.Concat(c.Masks, p.Masks)}
		// Recording anew is a way to mend a file.
		if step.Recorded, err = stored.Recording(origins[i]); err != nil && !step.Record {
			return nil, fmt.Errorf("%s/%w", p.Goldens, err)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// leadTo gives the server the addresses of the stand-in. A command that is not told
// of some upstream's address gets a proxy too.
func (p *plan) leadTo(standIn *upstream.StandIn) (map[string]upcheck.Way, error) {
	ways, handed := map[string]upcheck.Way{}, strings.Join(slices.Concat(p.Command, p.Setup, p.Env), " ")
	for name, base := range p.Upstreams {
		variable, address := upstream.Variable(name), standIn.URL(name)
		p.giveVariable(variable, address)
		if u, _ := url.Parse(address); u.Path != "" {
			p.starts.names.Add(runvar.Values{variable + " origin": "http://" + u.Host})
		}
		if u, _ := url.Parse(base); calls.IsTemporaryAddress(u.Host) {
			p.starts.names.Add(runvar.Values{variable: strings.TrimRight(base, "/")})
		}
		switch {
		case slices.Contains(p.starts.used, variable) || strings.Contains(handed, address):
			ways[name] = upcheck.ByAddress
		case p.Command == nil && (p.URL == "" || p.Setup == nil):
			ways[name] = upcheck.InProcess
		default:
			ways[name] = upcheck.ByProxy
		}
	}
	if !slices.Contains(slices.Collect(maps.Values(ways)), upcheck.ByProxy) {
		return ways, nil
	}
	// Only the config's own NO_PROXY counts. An inherited one might name an upstream.
	bypass := ""
	for _, pair := range p.Env {
		if name, value, _ := strings.Cut(pair, "="); strings.EqualFold(name, "NO_PROXY") {
			bypass = value
		}
	}
	env, err := standIn.Proxy(bypass)
	p.Env = slices.Concat(p.Env, env)
	return ways, err
}

// recordCommand returns what the user runs to record one call, or all for "".
func (p *plan) recordCommand(call string) string {
	flag := "-record"
	if call != "" {
		flag += "=" + call
	}
	command, _, _ := strings.Cut(p.UpdateCommand, " (")
	return strings.Replace(cmp.Or(command, "mcpsnap -update"), "-update", flag, 1)
}

// explain adds to the failure of a server what went wrong with its first requests.
func (u *upstreams) explain(err error) error {
	errs := []error{err}
	for _, f := range u.found.AtStart() {
		errs = append(errs, errors.New(strings.Join(slices.DeleteFunc([]string{"Likely cause: " + f.Message, f.Detail, "Fix: " + f.Fix}, func(s string) bool { return s == "" }), "\n")))
	}
	return errors.Join(errs...)
}
