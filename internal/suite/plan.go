package suite

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/compat"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

// A plan is a job whose settings have proved usable.
type plan struct {
	Job
	secrets *secret.Set
	clients compat.Selection
	starts  *starts
	// upstreams is set once the capture has begun.
	upstreams *upstreams
	// leftOut are the sample calls that NoCalls has taken out of Calls.
	leftOut []config.Call
	seen    observations
	// builtinCounter says that the counter is one of ours.
	builtinCounter bool
}

// plan checks all that can be checked before a server is started.
func (j Job) plan() (*plan, error) {
	p := &plan{Job: j, secrets: secret.New(j.Sources())}
	var counterErr, clientsErr error
	if p.builtinCounter = p.Counter == nil; p.builtinCounter {
		p.Counter, counterErr = tokens.Encoding(j.Encoding)
	}
	p.clients, clientsErr = compat.Select(j.Clients...)
	errs := []error{counterErr, clientsErr, checkMasks(j.Masks), p.planStarts(j.upstreamVariables()...), p.planCalls()}
	p.planRecording()
	for _, id := range slices.Sorted(maps.Keys(j.Rules)) {
		if _, err := FindRule(id); err != nil {
			errs = append(errs, err)
		} else if !slices.Contains([]contract.Severity{contract.Error, contract.Warning, contract.Off}, j.Rules[id]) {
			errs = append(errs, fmt.Errorf("the severity of %s must be error, warning or off, not %q", id, j.Rules[id]))
		}
	}
	if j.Capabilities != nil && jsonv.Of(j.Capabilities).Kind() != jsonv.Object {
		errs = append(errs, errors.New("the client capabilities must be a JSON object"))
	}
	return p, errors.Join(errs...)
}

func checkMasks(masks []store.Mask) error {
	var errs []error
	for _, mask := range masks {
		errs = append(errs, mask.Validate())
	}
	return errors.Join(errs...)
}

// planCalls checks the sample calls, and numbers those that need a label.
func (p *plan) planCalls() error {
	type identity struct {
		method      contract.Method
		name, label string
	}
	p.Calls = slices.Clone(p.Calls)
	seen, earlier := map[identity]int{}, history{}
	var errs []error
	for i := range p.Calls {
		c := &p.Calls[i]
		id := identity{c.Method, c.Name, c.Label}
		if seen[id]++; c.Label == "" && seen[id] > 1 {
			c.Label = strconv.Itoa(seen[id])
			id.label = c.Label
			seen[id]++
		}
		err := errors.Join(checkMasks(c.Masks), checkArguments(c.Call, earlier), checkExpect(*c, earlier), p.planAnswers(c))
		if seen[id] > 1 {
			err = errors.New("an earlier call has the same label")
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("the sample call %s: %w", c.ID(), err))
		}
		earlier.add(c.Call)
	}
	if p.NoCalls {
		p.Calls, p.leftOut, p.Probe = nil, p.Calls, false
	}
	return errors.Join(errs...)
}

func checkArguments(c contract.Call, earlier history) error {
	if c.Arguments == nil {
		return nil
	}
	args, err := jsonv.Parse(c.Arguments)
	switch {
	case err != nil:
		return err
	case args.Kind() != jsonv.Object:
		return errors.New("the arguments must be a JSON object")
	case c.Method == contract.ReadResource:
		return errors.New("a resource takes no arguments")
	}
	return earlier.checkReferences(args)
}

// checkExpect makes sure that what a call expects can be looked for.
func checkExpect(c config.Call, earlier history) error {
	expect := jsonv.Of(c.Expect)
	errs := []error{earlier.checkReferences(expect)}
	for _, m := range expect.Members() {
		if err := (store.Mask{Path: m.Key}).Validate(); err != nil {
			errs = append(errs, fmt.Errorf("expect: %w", err))
		}
	}
	return errors.Join(errs...)
}

// severity returns what the user has made of a rule, or else fallback.
func (p *plan) severity(rule *contract.Rule, fallback contract.Severity) contract.Severity {
	if set, ok := p.Rules[rule.ID]; ok {
		return set
	}
	return fallback
}

func (p *plan) wants(rule *contract.Rule) bool {
	return p.severity(rule, rule.Severity) != contract.Off
}

// hide returns text as reports may show it: without the secrets, and with the
// run's own values named.
func (p *plan) hide(text string) string { return p.hider()(text) }

// hider returns hide with the secrets that are known now. A server's goroutines
// may outlive its capture, after which the plan learns of more.
func (p *plan) hider() func(string) string {
	secrets := p.secrets
	return func(text string) string { return p.starts.names.Text(secrets.Text(text)) }
}

func (p *plan) redact(err error) error { return errors.New(p.hide(err.Error())) }

// language returns what the job itself shows of the server's language.
func (p *plan) language() contract.SDK {
	if inProcess := p.Target != nil && p.URL == "" && p.Command == nil; inProcess {
		return contract.Go
	}
	return check.LanguageOf(p.Command)
}
