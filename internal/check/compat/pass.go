package compat

import (
	"fmt"
	"slices"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

// A rule is a contract.Rule with its logic: a function for each level of a
// snapshot that it looks at. One without evidence holds for every client.
type rule struct {
	contract.Rule
	// covers lists the IDs of rules that describe the same cause less well.
	covers []string

	server func(*pass)
	tool   func(*pass, *tool)
	// input and output see each subschema that is in use, and written sees
	// every subschema of both, unused definitions included.
	input, output, written func(*pass, node)
	call                   func(*pass, *check.Call)
}

// Shorthands for the values that every rule spells out.
const (
	checkName = contract.CheckCompatibility
	failure   = contract.Error
	warning   = contract.Warning
)

type evidence = []contract.Evidence

// A pass is one run of the check.
type pass struct {
	*check.Pass
	clients Selection
	key     string
	counter tokens.Counter

	rule     *rule // that is running
	findings []contract.Finding
	stalled  time.Duration // that validations took beyond their share

	// Several rules need these, and each is worked out once.
	readings []reading
	waste    map[tokens.WasteKind][]tokens.Wasted
}

func (p *pass) checkTool(t *tool) {
	if p.rule.tool != nil {
		p.rule.tool(p, t)
	}
	p.visit(t.input.used, p.rule.input)
	p.visit(t.output.used, p.rule.output)
	p.visit(t.input.written, p.rule.written)
	p.visit(t.output.written, p.rule.written)
}

func (p *pass) visit(nodes []node, look func(*pass, node)) {
	if look != nil {
		for _, n := range nodes {
			look(p, n)
		}
	}
}

// A hit says, for some of a rule's clients, whether one fault affects them.
// Clients that it does not name are affected.
type hit map[string]bool

// report records a finding of the running rule, for all of its clients.
func (p *pass) report(place contract.Place, format string, args ...any) *contract.Finding {
	return p.reportFor(nil, place, format, args...)
}

// reportFor records a finding if it affects a selected client. The caller may
// edit the finding that is returned, recorded or not.
func (p *pass) reportFor(clients hit, place contract.Place, format string, args ...any) *contract.Finding {
	affected := slices.DeleteFunc(slices.Clone(p.rule.Evidence), func(e contract.Evidence) bool {
		affects, named := clients[e.Client]
		return named && !affects || !p.clients.has(e.Client)
	})
	if len(affected) == 0 && p.rule.Evidence != nil {
		return new(contract.Finding)
	}
	f := p.rule.At(place, fmt.Sprintf(format, args...))
	if len(affected) > 0 {
		f.Severity = gravest(affected)
	}
	for _, e := range affected {
		f.Reason += " " + title(e.Client) + " " + e.Effect + "."
	}
	p.findings = append(p.findings, f)
	return &p.findings[len(p.findings)-1]
}

func gravest(list evidence) contract.Severity {
	if slices.ContainsFunc(list, func(e contract.Evidence) bool { return e.Severity == failure }) {
		return failure
	}
	return warning
}

// anyOutputSince is the version from which an output may be any JSON value.
const anyOutputSince = "2026-07-28"

// modern reports whether the server is known to speak 2026-07-28 or later.
func (p *pass) modern() bool { return p.Protocol >= anyOutputSince }

// servesOlder reports whether a client from before 2026-07-28 may get what was
// captured. A list that names no version may come from any server.
func (p *pass) servesOlder() bool {
	if p.Origin == contract.Goldens && len(p.Protocols) > 0 {
		return p.Protocols[len(p.Protocols)-1] < anyOutputSince
	}
	return !p.modern() || p.Previous != nil
}
