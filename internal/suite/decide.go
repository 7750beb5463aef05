package suite

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/ledger"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// decide keeps the findings that stand once the user's severities and
// accepted.txt have had their say, and finds their lines in the goldens.
// It may be called again, for another accepted.txt.
func (o *Outcome) decide() error {
	o.Findings, o.Accepted = nil, 0
	delete(o.Fresh, store.AcceptedFile)
	findings := o.applySeverities(slices.Clone(o.found))
	accepted, err := o.accepted(findings)
	if err != nil {
		return err
	}
	for _, f := range findings {
		if accepted.Excuses(f) {
			o.Accepted++
			continue
		}
		if o.plan.Strict {
			f.Severity = contract.Error
		}
		if o.plan.Mode.Writes() && o.blocksUpdate(f) {
			f.Message += "; no golden was written"
		}
		o.Findings = append(o.Findings, f)
	}
	o.locate()
	return nil
}

// applySeverities gives each finding the user's severity and takes out its secrets.
// Of several findings with one cause, it keeps the one that describes it best.
func (o *Outcome) applySeverities(findings []contract.Finding) []contract.Finding {
	covers := map[*contract.Rule][]string{}
	for _, c := range o.checks {
		maps.Copy(covers, c.Covers)
	}
	type cause struct {
		rule, subject, where string
	}
	covered := map[cause]contract.Severity{}
	for i, f := range findings {
		f = o.plan.secrets.Finding(f)
		f.Severity = o.plan.severity(f.Rule, f.Severity)
		findings[i] = f
		for _, id := range covers[f.Rule] {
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

// accepted returns accepted.txt as it will be after this run, and adds it to
// the fresh goldens if that is a change.
func (o *Outcome) accepted(findings []contract.Finding) (*ledger.Accepted, error) {
	file, err := ledger.ParseAccepted(o.Stored[store.AcceptedFile])
	if err != nil {
		return nil, fmt.Errorf("%s/%w", o.Dir, err)
	}
	if !o.plan.Mode.Writes() {
		return file, nil
	}
	next := file.Prune(findings, o.skippedRules()...)
	if o.plan.Mode == Accept {
		next = next.Add(findings)
		o.NewlyAccepted = slices.DeleteFunc(slices.Clone(findings), func(f contract.Finding) bool { return file.Excuses(f) || !next.Excuses(f) })
	}
	if !bytes.Equal(next.Bytes(), file.Bytes()) {
		o.Fresh[store.AcceptedFile] = next.Bytes()
	}
	return next, nil
}

// skippedRules returns the rules that this job leaves out, and so can say nothing of.
func (o *Outcome) skippedRules() []*contract.Rule {
	skipped := slices.DeleteFunc(Rules(), o.plan.wants)
	for _, c := range o.checks {
		skipped = append(skipped, c.Skipped...)
	}
	return skipped
}

func (o *Outcome) locate() {
	files := o.Stored
	if o.plan.Mode.Writes() {
		files = o.Fresh
	}
	locate := store.Locator(o.Dir, files)
	for i := range o.Findings {
		locate(&o.Findings[i].Place)
	}
	for i := range o.Changes {
		locate(&o.Changes[i].Place)
	}
}
