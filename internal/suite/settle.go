package suite

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/golden"
	"github.com/mcpsnap/mcpsnap/internal/compat"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/equivalence"
	"github.com/mcpsnap/mcpsnap/internal/ledger"
	"github.com/mcpsnap/mcpsnap/internal/probe"
)

// settle keeps the findings that stand once the user's severities and
// accepted.txt have had their say, and finds their lines in the goldens.
func (o *Outcome) settle(findings []contract.Finding) error {
	findings = o.plan.weigh(findings)
	accepted, err := o.accepted(findings)
	if err != nil {
		return err
	}
	for _, f := range findings {
		if accepted.Excuses(f) {
			o.Accepted++
		} else {
			o.Findings = append(o.Findings, o.plan.sharpen(f))
		}
	}
	slices.SortStableFunc(o.Findings, func(a, b contract.Finding) int { return compareChecks(a.Rule.Check, b.Rule.Check) })
	o.locate()
	return nil
}

// weigh gives each finding the user's severity and takes out its secrets. Of
// several findings with one cause, it keeps the one that describes it best.
func (p *plan) weigh(findings []contract.Finding) []contract.Finding {
	type cause struct {
		rule, subject, where string
	}
	covered := map[cause]contract.Severity{}
	for i, f := range findings {
		f = p.secrets.Finding(f)
		f.Severity = p.severity(f.Rule, f.Severity)
		findings[i] = f
		for _, id := range f.Rule.Covers {
			if c := (cause{id, f.Subject(), f.Where()}); covered[c] != contract.Error && f.Severity != contract.Off {
				covered[c] = f.Severity
			}
		}
	}
	return slices.DeleteFunc(findings, func(f contract.Finding) bool {
		by := covered[cause{f.Rule.ID, f.Subject(), f.Where()}]
		return f.Severity == contract.Off || by == contract.Error || by == f.Severity
	})
}

func (p *plan) sharpen(f contract.Finding) contract.Finding {
	if p.Strict {
		f.Severity = contract.Error
	}
	if p.Mode.Writes() && blocksUpdate(f) {
		f.Message += "; no golden was written"
	}
	return f
}

// accepted returns accepted.txt as it will be after this run, and adds it to
// the fresh goldens if that is a change.
func (o *Outcome) accepted(findings []contract.Finding) (*ledger.Accepted, error) {
	file, err := ledger.ParseAccepted(o.stored[golden.AcceptedFile])
	if err != nil {
		return nil, fmt.Errorf("%s/%w", o.Dir, err)
	}
	if !o.plan.Mode.Writes() {
		return file, nil
	}
	next := file.Prune(findings, o.plan.notRun()...)
	if o.plan.Mode == Accept {
		next = next.Add(findings)
	}
	if !bytes.Equal(next.Bytes(), file.Bytes()) {
		o.fresh[golden.AcceptedFile] = next.Bytes()
	}
	return next, nil
}

// notRun returns the rules that this job leaves out, and so can say nothing of.
func (p *plan) notRun() []*contract.Rule {
	off := slices.DeleteFunc(Rules(), p.wants)
	skipped := slices.Concat(off, compat.RulesOfOthers(p.clients))
	if !p.Probe && !slices.ContainsFunc(p.Calls, func(c config.Call) bool { return c.Probe }) {
		skipped = append(skipped, probe.EdgeRules()...)
	}
	if p.Protocol != "" {
		skipped = append(skipped, equivalence.ProtocolDrift)
	}
	return skipped
}

func (o *Outcome) locate() {
	files := o.stored
	if o.plan.Mode.Writes() {
		files = o.fresh
	}
	locate := Locator(o.Dir, files)
	for i := range o.Findings {
		locate(&o.Findings[i].Place)
	}
	for i := range o.Changes {
		locate(&o.Changes[i].Place)
	}
}

// Locator returns a function that gives a place its file and line among the
// goldens in dir.
func Locator(dir string, files golden.Files) func(*contract.Place) {
	find := files.Locator()
	return func(p *contract.Place) {
		if p.File == "" {
			p.File, p.Line = find(*p)
		}
		if p.File != "" {
			p.File = path.Join(dir, p.File)
		}
	}
}
