package mcptest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

const filteredUpdate = "no golden was written, because -run or -skip left out part of the snapshot subtest; an update is all or nothing"

const filteredChecks = "no golden was written, because -run or -skip left out the subtest of a call that has an mcptest.Check"

// runSubtests turns an outcome into subtests, and writes the goldens if asked.
func runSubtests(t *testing.T, o *suite.Outcome, mode suite.Mode, own *ownChecks) {
	t.Helper()
	if o.Snapshot == nil {
		t.Fatal(report.Plain(o.Failure))
	}
	whole := false // the snapshot subtest ran, with all of its own
	for _, check := range o.Checks {
		t.Run(string(check), func(t *testing.T) {
			show(t, preamble(o, check))
			if all := runCheck(t, o, check, own); check == contract.CheckSnapshot {
				whole = all
			}
		})
	}
	if mode.Writes() && !whole && o.Failure == "" {
		o.Failure = filteredUpdate
	}
	if ran := own.report(o); mode.Writes() && !ran && !o.Fails() {
		o.Failure = filteredChecks
	}
	failed := o.Fails()
	o.Write()
	if o.Fails() && !failed && o.Failure == "" { // another run has changed accepted.txt meanwhile
		t.Error(report.Findings(o.Findings))
	}
	if o.Written != nil {
		show(t, report.NewlyAccepted(o.NewlyAccepted))
		show(t, describeWritten(o.Dir, o.Written))
	}
	// Outside an update, a failure is a call without an answer, which has its own subtest.
	if o.Failure != "" && (mode.Writes() || !t.Failed()) {
		t.Error(report.Plain(o.Failure))
	}
}

// show logs text without the file and line of this package, which help nobody.
func show(t *testing.T, text string) {
	if text != "" {
		fmt.Fprintln(t.Output(), text)
	}
}

// preamble returns what a check has to say besides its findings.
func preamble(o *suite.Outcome, check contract.Check) string {
	switch {
	case check == contract.CheckSnapshot && len(o.Changes) > 0:
		return report.Changes(o.Changes)
	case check == contract.CheckCompatibility && o.Variations > 0:
		return fmt.Sprintf("Variations of sample calls that the probe tried: %d.", o.Variations)
	case check == contract.CheckTokens && (testing.Verbose() || slices.ContainsFunc(o.Findings, func(f contract.Finding) bool { return f.Rule.Check == check })):
		return report.Costs(o.Cost()) // otherwise go test would not show it
	case check == contract.CheckCalls && o.CallsLeftOut > 0:
		return fmt.Sprintf("Sample calls left out: %d. Their goldens are left alone.", o.CallsLeftOut)
	case check == contract.CheckCalls && len(o.Uncalled) > 0:
		return report.Plain("No sample call: " + strings.Join(o.Uncalled, ", "))
	}
	return ""
}

// runCheck reports the findings of one check, each error under its own tool,
// and tells whether every subtest ran.
func runCheck(t *testing.T, o *suite.Outcome, check contract.Check, own *ownChecks) (all bool) {
	subjects := subjectsOf(o.Snapshot, check)
	errs := map[string][]contract.Finding{}
	var shared []contract.Finding // warnings, and errors of the server as a whole
	for _, f := range o.Findings {
		switch {
		case f.Rule.Check != check:
		case f.Severity == contract.Error && f.Tool != "":
			subject := f.Tool
			if check == contract.CheckCalls || check == contract.CheckUpstream {
				subject = f.Subject()
			}
			subjects, errs[subject] = append(subjects, subject), append(errs[subject], f)
		default:
			shared = append(shared, f)
		}
	}
	slices.Sort(subjects)
	subjects = slices.Compact(subjects)
	var pairs map[string][]store.Pair
	if check == contract.CheckSnapshot {
		pairs = o.Pairs()
	}
	for _, subject := range slices.Sorted(maps.Keys(pairs)) {
		if _, hasSubtest := slices.BinarySearch(subjects, subject); !hasSubtest && subject != "" {
			pairs[""] = append(pairs[""], pairs[subject]...)
		}
	}
	judge := func(t *testing.T, subject string, findings []contract.Finding) {
		findings = assertGoldens(t, o.Dir, pairs[subject], findings)
		show(t, report.Findings(findings))
		if (suite.Result{Findings: findings}).Fails() {
			t.Fail()
		}
	}
	judge(t, "", shared)
	ran, advised := 0, adviceGiven{}
	for _, subject := range subjects {
		t.Run(subject, func(t *testing.T) {
			ran++
			if subject != "" {
				judge(t, subject, advised.trim(errs[subject]))
			}
			if check == contract.CheckCalls {
				own.run(t, o, subject)
			}
		})
	}
	return ran == len(subjects)
}

// subjectsOf returns the names of the subtests that a check has when it passes.
func subjectsOf(s *contract.Snapshot, check contract.Check) []string {
	var subjects []string
	switch check {
	case contract.CheckTokens:
	case contract.CheckCalls, contract.CheckUpstream:
		for _, c := range s.Calls {
			subjects = append(subjects, c.ID())
		}
	default:
		for _, tool := range s.Tools {
			subjects = append(subjects, tool.Name)
		}
	}
	return subjects
}

// adviceGiven keeps a rule that trips on many tools from repeating its advice.
type adviceGiven map[[2]string]bool

func (given adviceGiven) trim(findings []contract.Finding) []contract.Finding {
	trimmed := slices.Clone(findings)
	for i, f := range findings {
		if given[[2]string{f.Reason, f.Fix}] {
			trimmed[i].Reason, trimmed[i].Fix = "", ""
		}
	}
	for _, f := range findings {
		given[[2]string{f.Reason, f.Fix}] = true
	}
	return trimmed
}

func describeWritten(dir string, w *store.Written) string {
	return fmt.Sprintf("%s: %d added, %d changed, %d removed", report.Plain(dir), len(w.Added), len(w.Changed), len(w.Removed))
}
