package probe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
)

// The limits on the calls that one tool gets.
const (
	maxCalls      = 300      // repeats of the sample included
	maxUnanswered = 8        // each may have cost a whole timeout
	maxGrowth     = 64 << 10 // bytes that a variation may add to the sample
)

// Edges varies a successful sample call at the edges of its tool's input schema,
// one change at a time. It finds where the server takes what the schema forbids,
// and where it refuses or crashes on what the schema allows.
//
// It calls send in a fixed order, from the caller's goroutine, and stops once the
// server no longer answers the sample itself. It also returns how many variations
// it sent.
func Edges(tool *check.Tool, sample contract.Call, send func(arguments json.RawMessage) contract.Answer) (_ []contract.Finding, variations int) {
	p := &prober{
		tool: tool, send: send, doc: tool.Input, unformatted: withoutFormats(tool.Input),
		sample: cmp.Or(jsonv.Of(sample.Sent), jsonv.Of(sample.Arguments), jsonv.NewObject()),
		tried:  map[string]bool{}, found: map[fault]int{}, broken: map[*location]bool{},
	}
	if err := p.run(read(tool, sample.Answer)); err != nil {
		place := check.InputPart.Place(tool.Name, "", "")
		summary, detail, _ := strings.Cut(err.Error(), "\n")
		f := incomplete.At(place, "input was not probed in full: "+summary)
		f.Detail = detail
		return append(p.findings, f), p.variations
	}
	return p.findings, p.variations
}

// NothingProbed is the finding for a request to probe that selects no call.
func NothingProbed() contract.Finding {
	f := incomplete.At(contract.Place{}, "nothing was probed, as no read-only tool has a sample call that succeeds")
	f.Reason, f.Fix = "The probe varies sample calls, and makes none of its own.", "Add a sample call to each tool that is to be probed."
	return f
}

// withoutFormats returns the schema as it is read by the many validators that
// take a format for a mere annotation.
func withoutFormats(doc *schema.Doc) *schema.Doc {
	return schema.New(rewrite(doc, func(s *jsonv.Value) *jsonv.Value {
		if s.Get("format") == nil {
			return s
		}
		return s.With("format", nil)
	}))
}

// A prober probes one tool.
type prober struct {
	tool             *check.Tool
	send             func(json.RawMessage) contract.Answer
	doc, unformatted *schema.Doc
	sample           *jsonv.Value

	// baseline is the reply to a repeat of the sample, and repeatable tells that it is
	// the same as the first.
	baseline   reply
	repeatable bool

	calls, variations, unanswered int
	tried                         map[string]bool
	// broken holds the locations whose made-up value fails as it is.
	broken   map[*location]bool
	findings []contract.Finding
	found    map[fault]int // the index of its finding
}

// A fault is what one finding stands for.
type fault struct {
	rule *contract.Rule
	path string
}

// run returns an error if it could not try every variation.
func (p *prober) run(first reply) error {
	if p.doc.Root.Kind() != jsonv.Object {
		return fmt.Errorf("its schema is %s, not an object", p.doc.Root.Kind())
	}
	if problems := p.doc.Problems(); len(problems) > 0 {
		return fmt.Errorf("its schema is faulty: %s", describe(problems[0]))
	}
	if violations, err := p.doc.Validate(p.sample); err != nil {
		return err
	} else if len(violations) > 0 {
		return fmt.Errorf("the sample call breaks the schema: %s", describe(violations[0]))
	}
	p.tried[p.sample.Key()] = true
	if p.baseline = p.call(p.sample); p.baseline.outcome > declined {
		return fmt.Errorf("a repeat of the sample call failed\n%s", p.baseline.text)
	}
	p.repeatable = p.baseline == first
	for s := range locationsOf(p.sample, applied.Root(p.doc)) {
		if p.broken[s] = p.broken[s.parent]; p.broken[s] {
			continue
		}
		if err := p.vary(s, s.changes(p.tool.ReadOnly())); err != nil {
			return err
		}
	}
	if first.outcome == taken && p.baseline.outcome != taken {
		return fmt.Errorf("the server declines a repeat of the sample call, so its other refusals prove nothing\n%s", p.baseline.text)
	}
	return nil
}

func (p *prober) call(arguments *jsonv.Value) reply {
	p.calls++
	return read(p.tool, p.send(arguments.Raw()))
}

// vary tries the changes at one location.
func (p *prober) vary(s *location, changes []change) error {
	usual := map[string]bool{p.baseline.payload: true} // the answers to allowed values
	for _, c := range changes {
		t := variation{location: s, change: c, arguments: s.put(c.value)}
		key := t.arguments.Key()
		if p.tried[key] || len(c.value.Raw())-len(s.value.Raw()) > maxGrowth {
			continue
		}
		p.tried[key] = true
		if err := p.try(&t); err != nil {
			return err
		}
		if t.allowed() {
			usual[t.reply.payload] = true
		}
		t.unusual = p.repeatable && !usual[t.reply.payload]
		rule, severity := t.verdict()
		if s.madeUp && c.value == s.value && (rule != nil || !t.allowed()) {
			p.broken[s] = true
		}
		if rule == nil {
			continue
		}
		if err := p.report(t, rule, severity); err != nil {
			return err
		}
	}
	return nil
}

// try validates the arguments of a variation, and sends them.
func (p *prober) try(t *variation) (err error) {
	if p.calls+2 > maxCalls {
		return fmt.Errorf("it has more edges than fit the limit of %d calls", maxCalls)
	}
	if p.unanswered == maxUnanswered {
		return fmt.Errorf("%d calls got no answer", maxUnanswered)
	}
	if t.violations, err = p.doc.Validate(t.arguments); err != nil {
		return err
	}
	if !t.allowed() {
		if t.besidesFormats, err = p.unformatted.Validate(t.arguments); err != nil {
			return err
		}
	}
	p.variations++
	t.reply = p.call(t.arguments)
	if t.reply.breach == p.baseline.breach {
		t.reply.breach = "" // the sample's own fault, which the calls check reports
	}
	switch t.reply.outcome {
	case blocked:
		return fmt.Errorf("the server turned calls away\n%s", t.reply.text)
	case unanswered:
		p.unanswered++
	}
	return nil
}

// report records the finding of a variation. After a crash it repeats the sample:
// an error that the sample now gets too is not the fault of the arguments.
func (p *prober) report(t variation, rule *contract.Rule, severity contract.Severity) error {
	var err error
	if t.reply.outcome >= failed {
		if again := p.call(p.sample); again.outcome >= failed {
			err = fmt.Errorf("the server stopped answering the sample call\nafter the arguments: %s\nanswer: %s", t.arguments, again.text)
		}
	}
	if err != nil && t.reply.outcome == failed {
		return err
	}
	f := t.finding(p.tool.Name, rule, severity)
	i, again := p.found[fault{rule, t.location.path}]
	switch {
	case !again:
		p.found[fault{rule, t.location.path}] = len(p.findings)
		p.findings = append(p.findings, f)
	case severity == contract.Error && p.findings[i].Severity != contract.Error:
		p.findings[i] = f
	}
	return err
}
