package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// flood is the release with 3,000 more changes, no two alike.
func flood(g grade.Grade) review.Diff {
	d := releaseDiff()
	for i := range 3000 {
		tool := fmt.Sprint("t", i)
		d.Changes = append(d.Changes, grade.Change{Rule: "r", Grade: g, Place: contract.Place{Tool: tool}, Message: fmt.Sprint("change ", i)})
		d.New.Tools[tool] = 1
	}
	return d
}

func TestCommentFits(t *testing.T) {
	huge := releaseDiff()
	huge.Changes = append(huge.Changes, reworded("essay", "", strings.Repeat("語 ", 17_000)))
	for name, test := range map[string]struct {
		write writer
		want  []string
	}{
		"safe changes go before any other": {diffs(flood(grade.Safe)), []string{
			"now possible", "<ins>50</ins>", "change 0 ", " safe changes, 3,005 token counts. For the whole report, use `-format json`.\n",
		}},
		"breaks outlast an earlier server": {diffs(flood(grade.Review), review.Diff{Name: "last", Changes: []grade.Change{limitChange("get-note", "{}")}}), []string{
			"### ❌ `last`: 1 breaking\n\nimplies a major release\n\n#### Breaking\n\n- `get-note`", " changes to review, 2 safe changes, ",
		}},
		"breaks go last":                 {diffs(flood(grade.Breaking)), []string{"3,003 breaking", " breaking changes, 3,003 lines to paste, "}},
		"a long text pushes nothing out": {diffs(huge), []string{"`essay`", "is new", "#### Tokens", "comment:** part of 1 long item."}},
		"a long list is cut":             {checks(crowd(5000)), []string{"… and 4,990 more", "**Fix:**"}},
		"healthy servers go first":       {checks(append(slices.Repeat([]suite.Result{healthyRun()}, 3000), crowd(1))...), []string{"f0 admits null", " whole servers."}},
		"everything is long":             {checks(runOf(strings.Repeat("@\u200b", 4_000))), []string{"❌", "Cut to fit"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := test.write.in(t, Markdown)
			if len(got) > 65_000 || !wellFormed(Markdown, got) {
				t.Errorf("got %d bytes, well formed: %t", len(got), wellFormed(Markdown, got))
			}
			wantAll(t, got, test.want...)
		})
	}
}

func TestCommentCountsWhatItCut(t *testing.T) {
	got := diffs(flood(grade.Review)).in(t, Markdown)
	wantAll(t, got, thousands(3000-strings.Count(got, ": change "))+" changes to review")
}
