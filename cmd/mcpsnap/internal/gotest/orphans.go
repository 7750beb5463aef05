package gotest

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/snapshot"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/handoff"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// orphans returns a report for each golden folder that is named for a test, and
// that no suite has used although every test that might use it ran whole.
func orphans(found packages, tests transcript, answers []handoff.Answer, settings config.Settings) []suite.Result {
	rule := snapshot.Orphaned
	severity := cmp.Or(settings.Rules[rule.ID], rule.Severity)
	// A subtest that a filter leaves out makes no event.
	flags := os.Getenv("GOFLAGS")
	if severity == contract.Off || strings.Contains(flags, "run=") || strings.Contains(flags, "skip=") {
		return nil
	} else if settings.Strict {
		severity = contract.Error
	}
	var runs []suite.Result
	for _, dir := range slices.Sorted(maps.Keys(found.byDir)) {
		for _, folder := range unused(dir, answers) {
			name := filepath.Base(folder)
			if slices.ContainsFunc(declaredTests(dir), func(test string) bool {
				return mayOwn(test, name) && !tests[scope{found.byDir[dir], test}].whole()
			}) {
				continue
			}
			run := orphan(filepath.ToSlash(folder), rule, severity)
			run.Name = found.qualify(found.byDir[dir], name)
			runs = append(runs, run)
		}
	}
	return runs
}

func orphan(folder string, rule *contract.Rule, severity contract.Severity) suite.Result {
	f := rule.At(contract.Place{File: path.Join(folder, store.ServerFile), Line: 1},
		"no test uses the goldens in "+path.Join(config.GoldenRoot, path.Base(folder)))
	f.Severity, f.Reason = severity, "Its test was renamed or removed, so nothing holds a server to them."
	f.Fix = "Delete the folder, or move it to the test's new name. A test that only at times runs its suite should call t.Skip at the others."
	return suite.Result{Dir: folder, Checks: []contract.Check{contract.CheckSnapshot}, Findings: []contract.Finding{f}}
}

// unused returns the golden folders of a package that are named for a test, and
// that no answer speaks of.
func unused(dir string, answers []handoff.Answer) (folders []string) {
	servers, _ := fs.Glob(os.DirFS(dir), path.Join(config.GoldenRoot, "Test*", store.ServerFile)) // the pattern is valid
	for _, server := range servers {
		folder := filepath.Join(dir, filepath.Dir(server))
		if !slices.ContainsFunc(answers, func(a handoff.Answer) bool { return sameFolder(a.Run.Dir, folder) }) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func sameFolder(a, b string) bool {
	if !strings.EqualFold(filepath.Base(a), filepath.Base(b)) {
		return false
	}
	x, _ := os.Stat(a)
	y, _ := os.Stat(b)
	return os.SameFile(x, y)
}

// declaredTests returns the tests in a package's files, whatever their build tags.
func declaredTests(dir string) (tests []string) {
	declaration, files := regexp.MustCompile(`(?m)^func (Test[^(\s]*)\(\w+ \*\w+\.T\)`), os.DirFS(dir)
	names, _ := fs.Glob(files, "*_test.go") // the pattern is valid
	for _, name := range names {
		source, _ := fs.ReadFile(files, name) // go list has read it
		for _, match := range declaration.FindAllSubmatch(source, -1) {
			tests = append(tests, string(match[1]))
		}
	}
	return tests
}

// mayOwn reports whether a folder could be that of a test or of its subtests. Of
// an odd name, only the first word is sure to reach the folder's.
func mayOwn(test, folder string) bool {
	if strings.Contains(folder, "~") {
		return strings.HasPrefix(test, folder[:strings.IndexAny(folder, "_~")])
	}
	top, _, _ := strings.Cut(folder, ".")
	return top == test
}
