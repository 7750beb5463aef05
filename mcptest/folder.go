package mcptest

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// packageDir returns the folder that go test started the test in, which the
// test may have left since. It is empty if the test has, and -trimpath hides the
// way back. A test binary that is run by hand has only its working directory.
func packageDir() string {
	working, _ := os.Getwd()
	source := testSource()
	// The go command always passes this flag.
	if f := flag.Lookup("test.paniconexit0"); f == nil || f.Value.String() != "true" || source == "" {
		return working
	}
	for _, dir := range []string{filepath.Dir(source), working} {
		if _, err := os.Stat(filepath.Join(dir, filepath.Base(source))); err == nil && filepath.IsAbs(dir) {
			return dir
		}
	}
	return ""
}

// testSource returns the _test.go file that the call came from, or "".
func testSource() string {
	for depth := 0; ; depth++ {
		if _, file, _, ok := runtime.Caller(depth); !ok || strings.HasSuffix(file, "_test.go") {
			return file
		}
	}
}

// goldenFolder returns the folder that the user chose, or else the test's own in
// its package. The path is absolute, as making the server may change directory.
func goldenFolder(t *testing.T, chosen, pkg string) (string, error) {
	switch {
	case chosen != "":
		return filepath.Abs(chosen)
	case pkg == "":
		return "", errors.New("the test has left its package's folder, and -trimpath hides where that is; give mcptest.Dir an absolute path")
	}
	dir := filepath.Join(pkg, config.GoldenRoot, store.FolderOfTest(t.Name()))
	return dir, claim(t, dir)
}

// claimed holds the last test to use each folder, by its path in lower case,
// since Windows and macOS take no notice of case.
var claimed sync.Map

// claim refuses a folder that another suite has used, unless that was the same
// test in an earlier round of -count.
func claim(t *testing.T, dir string) error {
	last, _ := claimed.Swap(strings.ToLower(dir), t)
	other, _ := last.(*testing.T)
	switch {
	case other == t:
		return errors.New("two suites in one test would share a golden folder; give each a subtest, or mcptest.Dir")
	case cmp.Or(other, t).Name() != t.Name():
		return fmt.Errorf("%s and %s would share a golden folder, at least where case does not count; rename one, or give it mcptest.Dir",
			other.Name(), t.Name())
	}
	return nil
}

// isInside reports whether dir exists and lies in the package, whatever links lead to it.
func isInside(pkg, dir string) bool {
	pkg, pkgErr := filepath.EvalSymlinks(pkg)
	dir, dirErr := filepath.EvalSymlinks(dir)
	way, err := filepath.Rel(pkg, dir)
	return cmp.Or(pkgErr, dirErr, err) == nil && filepath.IsLocal(way)
}

// defeatTestCache keeps go test from reusing a result. It would skip the writing
// of an update, and it cannot see a change to a server outside the test binary or
// to goldens outside the module. The go command does
// watch the files which a test looks at by a path through the module, and the
// test binary is such a file: it is gone or rebuilt by the next run.
func defeatTestCache(pkg string) {
	binary, _ := os.Executable()
	physical, _ := filepath.EvalSymlinks(pkg)
	if way, err := filepath.Rel(physical, binary); err == nil {
		_, _ = os.Stat(pkg + string(filepath.Separator) + way) // not Join, which would clean it
	}
}
