package gotest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/report"
)

// An event is one line of go test -json.
type event struct {
	Action, Package, Test, Output string
	// ImportPath is on the output of a build, and FailedBuild names it again.
	ImportPath, FailedBuild string
}

// A scope is a top-level test, or with no test a whole package or a build.
type scope struct{ pkg, test string }

func scopeOf(pkg, test string) scope {
	top, _, _ := strings.Cut(test, "/")
	return scope{pkg, top}
}

// otherFailures returns a report for each test or package that failed although
// no suite in it did.
func otherFailures(events []byte, packages packageDirs, answers []handoff) []report.Run {
	output, running := map[scope][]string{}, map[scope]bool{}
	explained := map[string]bool{} // by package
	var runs []report.Run
	fail := func(s scope, lines []string) {
		explained[s.pkg] = true
		if !slices.ContainsFunc(answers, func(a handoff) bool {
			return a.Run.Fails() && a.Dir == packages[s.pkg] && scopeOf(s.pkg, a.Run.Name) == s
		}) {
			runs = append(runs, report.Run{Name: cmp.Or(s.test, s.pkg), Failure: "go test failed outside the suite:\n" + excerpt(lines)})
		}
	}
	for line := range bytes.Lines(events) {
		var e event
		if json.Unmarshal(line, &e) != nil {
			continue
		}
		s := scopeOf(cmp.Or(e.Package, e.ImportPath), e.Test)
		switch {
		case e.Output != "":
			output[s] = append(output[s], e.Output)
		case e.Test != s.test:
		case e.Test != "":
			if running[s] = e.Action != "pass" && e.Action != "skip" && e.Action != "fail"; e.Action == "fail" {
				fail(s, output[s])
			}
		case e.Action == "fail":
			// A test that is still running took the whole binary down.
			for test, unfinished := range running {
				if unfinished && test.pkg == s.pkg {
					fail(test, output[test])
				}
			}
			if !explained[s.pkg] {
				fail(s, slices.Concat(output[scope{pkg: e.FailedBuild}], output[s]))
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b report.Run) int { return strings.Compare(a.Name, b.Name) })
	return runs
}

// excerpt keeps the first lines of a test's output that say something.
func excerpt(lines []string) string {
	const most = 40
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		line = strings.TrimSpace(line)
		return strings.HasPrefix(line, "=== ") || strings.HasPrefix(line, "--- PASS")
	})
	if len(lines) > most {
		lines = append(lines[:most], "…")
	}
	return strings.TrimRight(strings.Join(lines, ""), "\n")
}
