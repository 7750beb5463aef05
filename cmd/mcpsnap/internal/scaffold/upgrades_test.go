package scaffold

import (
	"slices"
	"strings"
	"testing"
)

func TestFloorIsThatOfGoMod(t *testing.T) {
	mod, err := readGoMod(t.Context(), ".")
	if err != nil {
		t.Fatal(err)
	}
	lines := []string{"go " + mod.Go + "\n"}
	for _, required := range mod.Require {
		lines = append(lines, required.Path+" "+required.Version+"\n")
	}
	slices.Sort(lines[1:])
	if want := strings.Join(lines, ""); strings.ReplaceAll(floor, "\r", "") != want {
		t.Errorf("floor.txt is stale. It should read:\n%s", want)
	}
}

func TestIsOlder(t *testing.T) {
	for _, ascending := range [][]string{
		{"v0.0.0-20180127040702-4e3ac2762d5f", "v0.0.0-20190905194746-02993c407bfb", "v0.9.0", "v0.14.0", "v1.7.0-pre.2", "v1.7.0", "v1.7.1-0.20260801000000-abcdefabcdef", "v1.10.0"},
		{"1.9", "1.24.7", "1.25.0", "1.26"},
	} {
		for i, a := range ascending {
			for j, b := range ascending {
				if isOlder(a, b) != (i < j) {
					t.Errorf("isOlder(%s, %s) = %t", a, b, i >= j)
				}
			}
		}
	}
	if isOlder("1.25", "1.25.0") {
		t.Error("go 1.25 counts as older than go 1.25.0")
	}
}
