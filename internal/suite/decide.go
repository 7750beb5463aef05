package suite

import (
	"maps"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// decide keeps the findings that stand under the user's severities and
// accepted.txt, and finds their lines in the goldens.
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

// FailCall reports that a test's own check of a call has failed in the named
// subtest, which stops an update.
func (o *Outcome) FailCall(call contract.Call, subtest string) {
	f := calls.ExpectFailed.At(contract.Place{Tool: call.Name, Label: call.Label, In: contract.InResult}, "the test's own check of the result failed")
	f.Detail = subtest
	o.Findings = append(o.Findings, f)
}
