package mcpsnap_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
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
	leaves := []string{"internal/text", "internal/jsonv", "internal/ecma", "internal/jsonfields"}
	schemas := append([]string{"internal/schema", "internal/schemadiff"}, leaves...)
	shared := append([]string{"contract", "internal/secret"}, schemas...)
	goldens := append([]string{"internal/check$", "internal/store", "internal/masking", "internal/tokens"}, shared...)
	checks := append([]string{"internal/check"}, goldens...)
	public := []string{"contract", "core", "nullability", "annotations", "footprint", "golden"}
	// The first row that a package is under says what else of ours it may import.
	rules := []struct {
		folder string
		may    []string
	}{
		{"contract", nil},
		{"core", []string{"internal/ecma", "internal/jsonfields"}},
		{"nullability", checks},
		{"annotations", checks},
		{"footprint", checks},
		{"golden", checks},
		{"internal/text", nil},
		{"internal/ecma", nil},
		{"internal/jsonfields", nil},
		{"internal/jsonv", leaves},
		{"internal/schema", leaves},
		{"internal/schemadiff", schemas},
		{"internal/secret", shared},
		{"internal/capture", shared},
		{"internal/check", goldens},
		{"internal/store", goldens},
		{"internal/masking", goldens},
		{"internal/tokens", goldens},
		{"internal/suite", append([]string{"internal/capture", "internal/config$", "internal/ledger", "internal/review/grade"}, checks...)},
		{"internal", []string{"contract"}},
		{"mcptest", append(public, "internal")},
		{"cmd", []string{"contract", "internal"}},
		{"examples", append(public, "mcptest")},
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

func TestTheHarnessLeavesOutWhatOnlyTheCommandNeeds(t *testing.T) {
	for _, line := range goList(t, "-deps", "./mcptest") {
		if strings.Contains(line[0], "yaml") || under(line[0], "cmd", "internal/testutil") {
			t.Errorf("mcptest links %s", line[0])
		}
	}
}
