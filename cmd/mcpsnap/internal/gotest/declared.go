package gotest

import (
	"bytes"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A test is a top-level test, as its source declares it.
type test struct {
	name string
	// usesHarness says that its own body mentions mcptest.
	usesHarness bool
}

// testSources returns the text of a package's test files.
func testSources(dir string) (sources [][]byte) {
	files := os.DirFS(dir)
	names, _ := fs.Glob(files, "*_test.go") // the pattern is valid
	for _, name := range names {
		source, _ := fs.ReadFile(files, name) // what cannot be read declares nothing
		sources = append(sources, source)
	}
	return sources
}

// declaredTests returns the tests in a package's files, whatever their build tags.
func declaredTests(dir string) (tests []test) {
	declaration := regexp.MustCompile(`^(Test[^(\s]*)\(\w+ \*\w+\.T\)`)
	for _, source := range testSources(dir) {
		for function := range bytes.SplitSeq(source, []byte("\nfunc ")) {
			if match := declaration.FindSubmatch(function); match != nil {
				tests = append(tests, test{string(match[1]), bytes.Contains(function, []byte("mcptest."))})
			}
		}
	}
	return tests
}

// mayOwn reports whether a folder could be that of the test or of its subtests.
// A name that is unfit for a folder is cut and given a hash after "~", and then
// only its first word can be compared.
func (t test) mayOwn(folder string) bool {
	if strings.Contains(folder, "~") {
		return strings.HasPrefix(t.name, folder[:strings.IndexAny(folder, "_~")])
	}
	top, _, _ := strings.Cut(folder, ".")
	return top == t.name
}

// MayUse reports whether a test in dir could be the owner of the golden folder
// with the given name: by its own name, or by a mention of that one.
func MayUse(dir, folder string) bool {
	return slices.ContainsFunc(declaredTests(dir), func(t test) bool { return t.mayOwn(folder) }) ||
		slices.ContainsFunc(testSources(dir), func(source []byte) bool {
			return bytes.Contains(source, []byte("mcptest.Dir(")) && bytes.Contains(source, []byte(folder+`"`))
		})
}
