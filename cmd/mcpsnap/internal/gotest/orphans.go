package gotest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/config/yamlfile"
	"github.com/mcpsnap/mcpsnap/internal/handoff"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// orphans returns a result for each golden folder that no suite has used,
// although every test that might use it ran whole.
func orphans(patterns []string, found packages, tests transcript, answers []handoff.Answer, settings config.Settings) (runs []suite.Result) {
	// A subtest that a filter leaves out makes no event.
	if flags := os.Getenv("GOFLAGS"); strings.Contains(flags, "run=") || strings.Contains(flags, "skip=") {
		return nil
	}
	var used []string
	for _, a := range answers {
		used = append(used, a.Run.Dir)
	}
	dirs := slices.AppendSeq(leftBehind(patterns), maps.Keys(found.byDir))
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		pkg := found.byDir[dir]
		for _, folder := range unused(dir, used) {
			name := filepath.Base(folder)
			if slices.ContainsFunc(declaredTests(dir), func(test test) bool {
				return (test.mayOwn(name) || !isTestName(name)) && !tests[scope{pkg, test.name}].whole()
			}) {
				continue
			}
			runs = append(runs, suite.Orphaned(found.qualify(pkg, name), folder,
				"no test uses the goldens in "+fromHere(folder),
				"Delete the folder, or move it to where its test now looks. A test that only at times runs its suite should call t.Skip at the others.",
				settings)...)
		}
	}
	return runs
}

// fromHere names a folder from the current one, as two packages may have a folder of one name.
func fromHere(folder string) string {
	here, _ := os.Getwd() // without it, Rel fails and the path stays whole
	if way, err := filepath.Rel(here, folder); err == nil {
		folder = way
	}
	return filepath.ToSlash(folder)
}

func isTestName(folder string) bool { return strings.HasPrefix(folder, "Test") }

// unused returns the golden folders of a package that are not among the used
// ones, and not a config's. One that is not named for a test may be that of a
// server on a command line, so it counts only where suites name their own folders.
func unused(dir string, used []string) []string {
	root := filepath.Join(dir, config.GoldenRoot)
	folders := store.FoldersIn(root, used)
	if folders == nil {
		return nil
	}
	namesOwn := slices.ContainsFunc(used, func(folder string) bool {
		return !isTestName(filepath.Base(folder)) && store.SameFolder(filepath.Dir(folder), root)
	})
	return slices.DeleteFunc(store.FoldersIn(root, slices.Concat(used, yamlfile.FoldersOfConfigs(dir))), func(folder string) bool {
		return !namesOwn && !isTestName(filepath.Base(folder))
	})
}

// leftBehind returns the folders with goldens that patterns such as ./... reach,
// among them those whose package has moved away.
func leftBehind(patterns []string) (dirs []string) {
	for _, pattern := range patterns {
		start, wide := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		start, err := filepath.Abs(start)
		if !wide || err != nil {
			continue
		}
		// What cannot be read holds no goldens that a test could use.
		_ = filepath.WalkDir(start, func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() || dir == start {
				return nil //nolint:nilerr // the walk goes on
			}
			if entry.Name() == "testdata" {
				dirs = append(dirs, filepath.Dir(dir))
			}
			if goSkips(dir) {
				return filepath.SkipDir
			}
			return nil
		})
	}
	return dirs
}

// goSkips reports whether a pattern such as ./... leaves out a folder. We leave
// out node_modules too, which has no goldens of the user's.
func goSkips(dir string) bool {
	name := filepath.Base(dir)
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil || slices.Contains([]string{"testdata", "vendor", "node_modules"}, name) || name[0] == '.' || name[0] == '_'
}
