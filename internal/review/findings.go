package review

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/ledger"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

const hintMissing = "hint-missing"

// newFindings returns the findings that only the new version has. It does not
// read accepted.txt: a finding that the same change accepts is new to clients.
func newFindings(before, after *contract.Snapshot, settings config.Settings) ([]contract.Finding, error) {
	before, after, err := onEqualTerms(before, after)
	if err != nil {
		return nil, err
	}
	lint := func(s *contract.Snapshot, rules map[string]contract.Severity) *suite.Outcome {
		return suite.RunOn(s, nil, suite.Job{Uncounted: true, Server: config.Server{Settings: config.Settings{Clients: settings.Clients, Rules: rules}}})
	}
	has := lint(after, settings.Rules)
	if has.Snapshot == nil {
		return nil, errors.New(has.Failure)
	} else if has.Findings == nil {
		return nil, nil
	}
	// The old version need only be held to the rules that the new one trips.
	tripped := map[string]contract.Severity{}
	for _, rule := range suite.Rules() {
		tripped[rule.ID] = contract.Off
	}
	for _, f := range has.Findings {
		tripped[f.Rule.ID] = f.Severity
	}
	had := lint(before, tripped)
	former := grade.FormerNames(before.Tools, after.Tools)
	found := ledger.Novel(had.Findings, has.Findings, former)
	// A tool that lacked both hints and now states one has no new fault.
	lackedHints := map[string]bool{}
	for _, f := range had.Findings {
		lackedHints[f.Tool] = lackedHints[f.Tool] || f.Rule.ID == hintMissing
	}
	found = slices.DeleteFunc(found, func(f contract.Finding) bool {
		return f.Rule.ID == hintMissing && lackedHints[cmp.Or(former[f.Tool], f.Tool)]
	})
	// What these two checks would say, the changes to calls and tokens say.
	return slices.DeleteFunc(found, func(f contract.Finding) bool {
		return f.Rule.Check == contract.CheckCalls || f.Rule.Check == contract.CheckTokens
	}), nil
}

// onEqualTerms returns two snapshots without what only one of their sources
// records, which would give findings that are due to the source alone.
func onEqualTerms(a, b *contract.Snapshot) (_, _ *contract.Snapshot, err error) {
	sides := [2]contract.Snapshot{*a, *b}
	for i, s := range sides {
		if s.Origin != contract.Goldens && (a.Origin == contract.Goldens || b.Origin == contract.Goldens) {
			if s, err = asGoldens(s); err != nil {
				return nil, nil, err
			}
		}
		if a.Protocols == nil || b.Protocols == nil {
			s.Protocols = nil
		}
		if a.Origin == contract.ToolList || b.Origin == contract.ToolList {
			if s = (contract.Snapshot{Origin: s.Origin, Tools: s.Tools}); s.Origin != contract.Goldens {
				s.Origin = contract.ToolList
			}
		}
		sides[i] = s
	}
	return &sides[0], &sides[1], nil
}

func asGoldens(s contract.Snapshot) (contract.Snapshot, error) {
	files, err := store.Render(check.NewPass(&s))
	if err != nil {
		return s, err
	}
	recorded, err := files.Snapshot()
	if err != nil {
		return s, err
	}
	return *recorded, nil
}

// withFindings adds new findings to the changes. An error of compatibility or of
// the protocol is a break, as some client refuses what it took before. A finding
// that a break at its place explains is left out.
func withFindings(changes []grade.Change, findings []contract.Finding, before *contract.Snapshot) []grade.Change {
	type place struct{ subject, where string }
	breaks, brokenSchemas, called := map[place]bool{}, map[place]bool{}, map[string]bool{}
	for _, c := range changes {
		if c.Grade == grade.Breaking {
			breaks[place{c.Subject(), c.Where()}] = true
		}
		if c.BreaksSchema() {
			brokenSchemas[place{c.Subject(), c.Where()}] = true
		}
	}
	for _, c := range before.Calls {
		called[c.ID()] = true
	}
	brokenTools := map[string]bool{}
	for at := range brokenSchemas {
		brokenTools[at.subject] = true
	}
	for _, f := range findings {
		c := grade.Change{Rule: f.Rule.ID, Grade: grade.Review, Place: f.Place, Message: f.Message, Reason: f.Reason, Fix: f.Fix}
		// A new sample call shows a fault that the server may always have had.
		newCall := f.In == contract.InResult && !called[f.Subject()]
		if (f.Rule.Check == contract.CheckCompatibility || f.Rule.Check == contract.CheckProtocol) && f.Severity == contract.Error && !newCall {
			c.Grade = grade.Breaking
		}
		switch at := (place{f.Subject(), f.Where()}); {
		case brokenSchemas[at], breaks[at] && c.Grade != grade.Breaking:
		case brokenTools[at.subject] && f.Rule.Check == contract.CheckEquivalence: // which names a place by its keywords
		default:
			changes = append(changes, c)
		}
	}
	grade.Sort(changes)
	return changes
}
