package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/suite"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

func checkDocument(runs []suite.Result) document {
	var d document
	for _, r := range runs {
		d.pages = append(d.pages, checkPage(r))
	}
	return d.sumUp()
}

func checkPage(r suite.Result) page {
	p := page{name: r.Name, home: r.Source, skipped: r.Skipped}
	if r.Dir != "" && r.Source.File == "" {
		p.home = contract.Place{File: path.Join(r.Dir, store.ServerFile)}
	}
	for _, check := range r.Checks {
		p.checks = append(p.checks, string(check))
	}
	var state, size, written string
	if r.Failure != "" {
		p.items, state = []*item{failureItem(r.Failure)}, "did not finish"
	}
	p.items = slices.Concat(p.items, changeItems(mismatchDiff(r)), findingItems(r.Findings))

	if r.Failure == "" && slices.Contains(r.Checks, contract.CheckTokens) || r.Tools > 0 {
		tokens := some(r.Tokens, count(r.Tokens, "token"))
		if r.Budget > 0 {
			tokens = thousands(r.Tokens) + " of " + count(r.Budget, "token")
		}
		size = join(", ", count(r.Tools, "tool"), coverage(r), tokens, some(r.Variations, count(r.Variations, "variation")+" probed"))
	}
	if w := r.Written; w != nil {
		written = "goldens: " + cmp.Or(join(", ",
			numbered(len(w.Added), "added"), numbered(len(w.Changed), "changed"), numbered(len(w.Removed), "removed")), "unchanged")
		p.accepted, p.appendix = acceptedLines(r.NewlyAccepted), fileEntries(r.Dir, *w)
	}
	findings := join(", ", tallyFindings(p.items), numbered(r.Accepted, "accepted"))
	p.outcome, p.remarks = join("; ", state, tallyChanges(p.items), findings), join("; ", size, callsLeftOut(r), written)
	return p
}

// coverage counts the tools that have no sample call, and names them unless that is all.
func coverage(r suite.Result) string {
	words := numbered(len(r.Uncalled), "with no sample call")
	if words == "" || len(r.Uncalled) == r.Tools {
		return words
	}
	names := make([]string, len(r.Uncalled))
	for i, name := range r.Uncalled {
		names[i] = text.Clip(name, 64)
	}
	return words + " (" + oneLine(text.List(names, 5)) + ")"
}

func callsLeftOut(r suite.Result) string {
	return some(r.CallsLeftOut, count(r.CallsLeftOut, "sample call")+" left out")
}

// mismatchDiff is the way from the goldens to the server. Its changes explain the
// findings, and never fail a run that those let pass.
func mismatchDiff(r suite.Result) review.Diff {
	d := review.Diff{Name: r.Name, Changes: r.Changes}
	if r.Written != nil || !r.Fails() {
		d.FailOn = review.FailOnNone
	}
	return d
}

// NewlyAccepted returns a line for each finding that an update has accepted.
func NewlyAccepted(findings []contract.Finding) string {
	return defuse(strings.Join(acceptedLines(findings), "\n"))
}

func acceptedLines(findings []contract.Finding) (list []string) {
	for _, f := range findings {
		list = append(list, "accepted "+oneLine(string(f.Severity)+": "+join(": ", f.Subject(), f.Message)+" ["+f.Rule.ID+"]"))
	}
	return list
}

func acceptedEntries(list []string) []entry {
	if len(list) == 0 {
		return nil
	}
	return []entry{fixedEntry(levelFiles, len(list), lines(0, strings.Join(list, "\n"))...)}
}

func fileEntries(dir string, w store.Written) []entry {
	var list []string
	add := func(verb string, files []string) {
		for _, file := range files {
			list = append(list, verb+oneLine(path.Join(dir, file)))
		}
	}
	add("added    ", w.Added)
	add("changed  ", w.Changed)
	add("removed  ", w.Removed)
	if len(list) == 0 {
		return nil
	}
	return []entry{fixedEntry(levelFiles, len(list), lines(0, strings.Join(list, "\n"))...)}
}
