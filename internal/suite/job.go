// Package suite is the engine behind both mcptest and mcpsnap. A run has four
// steps, each in a file of its name:
//
//	capture   talk to the server, and keep what it says
//	check     run the list of checks on that
//	decide    apply the user's severities and accepted.txt to the findings
//	write     update the goldens, on request
package suite

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check/compat"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/zerovalue"
	"github.com/mcpsnap/mcpsnap/internal/check/equivalence"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// A Mode is what a run does about the goldens.
type Mode string

// The modes.
const (
	Compare Mode = ""       // hold the server to them
	Update  Mode = "update" // make them hold the server
	Accept  Mode = "accept" // update, and record today's findings as accepted
	Lint    Mode = "lint"   // leave them out
)

// Writes reports whether the mode changes the goldens.
func (m Mode) Writes() bool { return m == Update || m == Accept }

// A Job is one server to check.
type Job struct {
	config.Server
	Mode Mode

	// Target, if set, is the server in place of the config's command or URL.
	Target *capture.Target
	// TargetIn is Target for a server that takes the new folder of each start.
	TargetIn func(dir string) capture.Target
	// Lasting says that one server has all the sessions of Target, and so one start.
	Lasting bool
	// SetupFunc, if set, gets the new folder before each start.
	SetupFunc func(dir string) error
	// StandIn, if set, is the one for the config's upstreams, which a test has made.
	StandIn *upstream.StandIn
	// Token is the identity of calls to an in-memory server.
	Token *auth.TokenInfo
	// Uncounted spares a lint the counting of tokens, for a caller that has the counts.
	Uncounted bool
	// Counter, if set, counts tokens in place of the config's encoding.
	Counter tokens.Counter
	// Types and Outputs are what is known of the tools' Go types.
	Types   equivalence.Options
	Outputs map[string]zerovalue.Output

	// Key is the name that mcpsnap.yaml gives the server, if it comes from there.
	Key string

	// UpdateCommand, SpellMasks and SpellShape put advice in the user's own terms.
	UpdateCommand string
	SpellMasks    func([]store.Mask) string
	SpellShape    string
	// Progress, if set, is told what the capture is waiting for.
	Progress func(waitingFor string)
	// Notify, if set, is told when the run has to wait for another one.
	Notify func(sentence string)
}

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
