package gotest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/handoff"
	"github.com/mcpsnap/mcpsnap/internal/suite"
	"github.com/mcpsnap/mcpsnap/internal/text"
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

// A transcript is what go test said of each scope.
type transcript map[scope]history

type history struct {
	output []string
	last   event  // of the scope itself, and other than output
	skips  []skip // of it and its subtests
}

// failed also holds for a test that never ended, and so took its binary down.
func (h history) failed() bool { return h.last.Action != "pass" && h.last.Action != "skip" }

// whole reports whether a test has run all that it has.
func (h history) whole() bool { return !h.failed() && h.skips == nil }

func readTranscript(events []byte) transcript {
	t, said := transcript{}, map[scope]string{}
	for line := range bytes.Lines(events) {
		var e event
		if json.Unmarshal(line, &e) != nil {
			continue
		}
		s := scopeOf(cmp.Or(e.Package, e.ImportPath), e.Test)
		h := t[s]
		if e.Output != "" {
			h.output = append(h.output, e.Output)
		} else if e.Test == s.test {
			h.last = e
		}
		if own, line := (scope{e.Package, e.Test}), strings.TrimSpace(e.Output); e.Action == "skip" {
			h.skips = append(h.skips, skip{e.Test, said[own]})
		} else if line != "" && !strings.HasPrefix(line, "=== ") && !strings.HasPrefix(line, "--- ") {
			said[own] = strings.TrimSuffix(line, ":")
		}
		t[s] = h
	}
	return t
}

// otherFailures returns a report for each test or package that failed although
// no suite in it did.
func (t transcript) otherFailures(found packages, answers []handoff.Answer) []suite.Result {
	bySuite, byTest := map[scope]bool{}, map[string]bool{}
	for _, a := range answers {
		if a.Run.Fails() {
			bySuite[scopeOf(found.byDir[a.Dir], a.Run.Name)] = true
		}
	}
	var runs []suite.Result
	for s, h := range t {
		if s.test != "" && h.failed() && t[scope{pkg: s.pkg}].failed() {
			if byTest[s.pkg] = true; !bySuite[s] {
				runs = append(runs, failure(found.qualify(s.pkg, s.test), h.output))
			}
		}
	}
	for _, pkg := range found.tested {
		if h := t[scope{pkg: pkg}]; h.last.Action == "fail" && !byTest[pkg] {
			runs = append(runs, failure(pkg, slices.Concat(t[scope{pkg: h.last.FailedBuild}].output, h.output)))
		}
	}
	slices.SortFunc(runs, func(a, b suite.Result) int { return strings.Compare(a.Name, b.Name) })
	return runs
}

func failure(name string, output []string) suite.Result {
	text := excerpt(output)
	if strings.Contains(text, "flag redefined: update") {
		return suite.Result{Name: name, Failure: `a test declares -update, which mcptest declares too; replace its flag.Bool("update", …) with mcptest.UpdateFlag()`}
	}
	return suite.Result{Name: name, Failure: "go test failed outside the suite:\n" + text}
}

// excerpt keeps the first lines of a test's output that say something.
func excerpt(lines []string) string {
	const most = 40
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		line = strings.TrimSpace(line)
		return strings.HasPrefix(line, "=== ") || strings.HasPrefix(line, "--- PASS")
	})
	return text.ClipLines(strings.TrimRight(strings.Join(lines, ""), "\n"), most)
}
