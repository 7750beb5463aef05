package mcpsnap_test

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const module = "github.com/mcpsnap/mcpsnap/"

// goList returns the lines that go list prints, each split into its fields.
func goList(t *testing.T, args ...string) [][]string {
	t.Helper()
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatalf("go list %v: %v", args, err)
	}
	var lines [][]string
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
		if fields := strings.Fields(line); len(fields) > 0 {
			lines = append(lines, fields)
		}
	}
	return lines
}

// under reports whether pkg is in one of the folders. A final $ leaves out what is below one.
func under(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return pkg+"$" == "./"+folder || strings.HasPrefix(pkg+"/", "./"+folder+"/")
	})
}

func TestImportRules(t *testing.T) {
	// Each layer holds those before it.
	with := func(layer []string, more ...string) []string { return slices.Concat(layer, more) }
	leaves := []string{"internal/text", "internal/jsonv", "internal/ecma", "internal/formats", "internal/jsonfields"}
	schemas := with(leaves, "internal/schema", "internal/schemadiff")
	shared := with(schemas, "contract", "internal/transcript", "internal/secret")
	goldens := with(shared, "internal/check$", "internal/store", "internal/masking", "internal/tokens")
	checks := with(goldens, "internal/check")
	engine := with(checks, "internal/suite", "internal/config$", "internal/runvar", "internal/ledger", "internal/review/grade")
	public := []string{"contract", "core", "nullability", "annotations", "footprint", "golden"}
	// The first row that a package is under says what else of ours it may import.
	// A package that is under none may import nothing of ours.
	rules := []struct {
		folder string
		may    []string
	}{
		{"core", []string{"internal/ecma", "internal/formats", "internal/jsonfields"}},
		{"internal/jsonv", []string{"internal/text"}},
		{"internal/schema", leaves},
		{"internal/schemadiff", schemas},
		{"internal/masking", with(leaves, "internal/store/textform")},
		{"internal/transcript", with(leaves, "contract")},
		{"internal/secret", with(leaves, "contract")},
		{"internal/runvar", shared},
		{"internal/capture", with(leaves, "contract", "internal/transcript")},
		{"internal/check$", shared},
		{"internal/tokens", with(shared, "internal/check$")},
		{"internal/store", goldens},
		{"internal/upstream", goldens},
		{"internal/check/upstream", with(goldens, "internal/upstream")},
		{"internal/check", goldens},
		{"internal/review/grade", goldens},
		{"internal/review/gitbase", nil},
		{"internal/ledger", with(goldens, "internal/review/grade")},
		{"internal/config$", with(goldens, "internal/check/annotations", "internal/runvar")},
		{"internal/suite", with(engine, "internal/capture", "internal/upstream")},
		{"internal/config/yamlfile", with(engine, "internal/upstream")},
		{"internal/handoff", engine},
		{"internal/review", engine},
		{"internal/report", with(engine, "internal/review$")},
		{"internal/testutil", with(leaves, "contract", "internal/capture")},
		{"nullability", checks},
		{"annotations", checks},
		{"footprint", checks},
		{"golden", checks},
		{"mcptest", with(slices.Concat(public, engine), "internal/capture", "internal/upstream", "internal/handoff", "internal/report")},
		{"cmd", with(engine, "internal/capture", "internal/config", "internal/handoff", "internal/report", "internal/review")},
		{"examples", with(public, "mcptest")},
	}
	for _, line := range goList(t, "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...") {
		pkg, allowed := line[0], []string(nil)
		for _, rule := range slices.Backward(rules) {
			if under(pkg, rule.folder) {
				allowed = append([]string{rule.folder}, rule.may...)
			}
		}
		for _, imported := range line[1:] {
			if strings.HasPrefix(imported, "./") && !under(imported, allowed...) {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	}
}

func TestCoreLinksOnlyWhatTheSDKBrings(t *testing.T) {
	const format = `{{with .Module}}{{.Path}}{{end}}{{if eq .ImportPath "testing"}}testing{{end}}`
	allowed := slices.Concat(goList(t, "-deps", "-f", format, "github.com/modelcontextprotocol/go-sdk/mcp")...)
	for _, line := range goList(t, "-deps", "-f", format, "./core/...") {
		if line[0]+"/" != module && !slices.Contains(allowed, line[0]) {
			t.Errorf("core links %s", line[0])
		}
	}
}

// go mod tidy also records what the tests of an imported package need, so a test of
// core that uses the harness belongs in core/internal/crosscheck, which nothing imports.
func TestCoreAddsNothingToAServersGoSum(t *testing.T) {
	checkout, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	const sdk = "github.com/modelcontextprotocol/go-sdk"
	plain := "module example.test/server\ngo 1.25.0\nrequire " + sdk + " " + goList(t, "-m", sdk)[0][1] + "\n"
	onCore := fmt.Sprintf("%srequire %s v0.0.0\nreplace %[2]s => %q\n", plain, path.Clean(module), checkout)
	want := tidySum(t, plain, sdk+"/mcp")
	if got := tidySum(t, onCore, module+"core", module+"core/host"); got != want {
		t.Errorf("core changes go.sum (-go-sdk alone, +with core):\n%s", cmp.Diff(want, got))
	}
}

// tidySum returns the go.sum of a new module that imports the given packages.
func tidySum(t *testing.T, goMod string, imports ...string) string {
	t.Helper()
	dir, source := t.TempDir(), "package server\n"
	for _, pkg := range imports {
		source += fmt.Sprintf("import _ %q\n", pkg)
	}
	for name, content := range map[string]string{"go.mod": goMod, "server.go": source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.Command("go", "-C", dir, "mod", "tidy").CombinedOutput(); err != nil {
		t.Fatalf("go mod tidy: %v\n%s", err, out)
	}
	sum, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	if err != nil {
		t.Fatal(err)
	}
	return string(sum)
}

func TestTheHarnessLeavesOutWhatOnlyTheCommandNeeds(t *testing.T) {
	for _, line := range goList(t, "-deps", "./mcptest") {
		if strings.Contains(line[0], "yaml") || under(line[0], "cmd", "internal/testutil") {
			t.Errorf("mcptest links %s", line[0])
		}
	}
}
