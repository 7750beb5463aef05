package grade_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/review/grade"
)

// inputEdit returns the changes between two sets of properties of one tool's input.
func inputEdit(t *testing.T, before, after string) []grade.Change {
	t.Helper()
	const tool = `{"name":"t","inputSchema":{"type":"object","properties":{%s}}}`
	return grade.Diff(listing(parse(t, fmt.Sprintf(tool, before))), listing(parse(t, fmt.Sprintf(tool, after))))
}

// breaking gives the rule and path of each break, sorted.
func breaking(changes []grade.Change) (lines []string) {
	for _, c := range changes {
		if c.Grade == grade.Breaking {
			lines = append(lines, c.Rule+" "+c.Path)
		}
	}
	slices.Sort(lines)
	return lines
}

func TestABrokenSchemaHidesNoOtherBreak(t *testing.T) {
	got := breaking(inputEdit(t,
		`"a":{"type":"string"},"b":{"maximum":5},"c":{},"d":{"type":"string","pattern":"^[a-z]+$"}`,
		`"a":{"$ref":"#/$defs/gone"},"b":{"maximum":"5"},"d":{"type":"string","pattern":"^[a-c]+$"}`))
	if want := []string{"argument-removed c", "input-narrowed d", "schema-broken a", "schema-broken b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	const dangling = `{"$ref":"#/$defs/gone"}`
	if got := breaking(inputEdit(t, `"a":`+dangling+`,"b":{}`, `"a":`+dangling+`,"b":`+dangling)); !slices.Equal(got, []string{"schema-broken b"}) {
		t.Errorf("a second fault of one kind gave %q", got)
	}
}

func TestAComparisonThatRanOutOfStepsIsABreak(t *testing.T) {
	union := func(n int, leaf string) string {
		branches := make([]string, n)
		for i := range branches {
			branches[i] = fmt.Sprintf(`{"type":"object","properties":{"v%d":%s}}`, i, leaf)
		}
		return `"u":{"anyOf":[` + strings.Join(branches, ",") + `]}`
	}
	for n, tooComplex := range map[int]bool{10: false, 400: true} {
		got := breaking(inputEdit(t, union(n, `{"type":"string"}`)+`,"z":{}`, union(n, `{"type":"string","maxLength":3}`)))
		if !slices.Contains(got, "argument-removed z") || slices.Contains(got, "schema-too-complex u") != tooComplex {
			t.Errorf("%d branches: got %q", n, got)
		}
	}
}
