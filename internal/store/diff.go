package store

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/mcpsnap/mcpsnap/internal/store/textform"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// The bounds of a diff.
const (
	diffContext = 2   // unchanged lines around a change
	diffRun     = 12  // removed or added lines in a row
	diffLines   = 40  // lines in all
	diffWidth   = 160 // bytes of one line
)

// diffWindow is the most lines of each side that are compared, from the first
// that differs. It bounds the cost, and holds far more changes than are shown.
const diffWindow = 20_000

// diff returns a short diff of two texts, and the first line that differs.
func diff(stored, fresh []byte) (detail string, line int) {
	start := text.CommonPrefix(stored, fresh)
	line = 1 + bytes.Count(stored[:start], []byte("\n"))
	skipped := max(0, line-1-diffContext)
	before, cutBefore := window(stored, skipped)
	after, cutAfter := window(fresh, skipped)
	// The edits were made from this very text, so they fit it.
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), diffContext)
	hunks, cut := unified.Hunks, cutBefore || cutAfter
	if cut && len(hunks) > 1 {
		hunks = hunks[:len(hunks)-1] // it may be the work of the cut
	}
	var out []string
	for len(hunks) > 0 && len(out) < diffLines {
		out = append(out, fmt.Sprintf("@@ line %d", skipped+hunks[0].FromLine))
		out, hunks = appendHunk(out, hunks[0].Lines), hunks[1:]
	}
	if cut {
		out = append(out, "… and perhaps more places")
	} else if len(hunks) > 0 {
		out = append(out, fmt.Sprintf("… and %d more places", len(hunks)))
	}
	return string(textform.Reveal([]byte(strings.Join(out, "\n")))), min(line, max(1, bytes.Count(stored, []byte("\n"))))
}

// window returns diffWindow lines of text after the first few, and whether more follow.
func window(text []byte, skip int) (lines string, cut bool) {
	start, end, n := 0, 0, 0
	for line := range bytes.Lines(text) {
		if n++; n > skip+diffWindow {
			break
		}
		if end += len(line); n <= skip {
			start = end
		}
	}
	return string(text[start:end]), end < len(text)
}

func appendHunk(out []string, lines []udiff.Line) []string {
	runs := splitRuns(lines)
	for i, run := range runs {
		if len(out) >= diffLines && run[0].Kind == udiff.Equal {
			return append(out, "…")
		}
		// A removed line and the one added for it are cut at the same column.
		var other []udiff.Line
		sign := "  "
		switch run[0].Kind {
		case udiff.Delete:
			sign, other = "- ", runAt(runs, i+1, udiff.Insert)
		case udiff.Insert:
			sign, other = "+ ", runAt(runs, i-1, udiff.Delete)
		}
		for j, line := range run[:min(len(run), diffRun)] {
			column := 0
			if j < len(other) {
				column = text.CommonPrefix(line.Content, other[j].Content)
			}
			out = append(out, sign+clip(strings.TrimSuffix(line.Content, "\n"), column))
		}
		if len(run) > diffRun {
			out = append(out, fmt.Sprintf("%s… and %d more lines", sign, len(run)-diffRun))
		}
	}
	return out
}

// splitRuns groups neighbouring lines of one kind.
func splitRuns(lines []udiff.Line) (runs [][]udiff.Line) {
	start := 0
	for i := range lines {
		if i+1 == len(lines) || lines[i+1].Kind != lines[i].Kind {
			runs, start = append(runs, lines[start:i+1]), i+1
		}
	}
	return runs
}

func runAt(runs [][]udiff.Line, i int, kind udiff.OpKind) []udiff.Line {
	if i < 0 || i >= len(runs) || runs[i][0].Kind != kind {
		return nil
	}
	return runs[i]
}

// clip cuts a long line down to the part around a column.
func clip(line string, column int) string {
	if len(line) > diffWidth && column > diffWidth/2 {
		line = "…" + line[text.RuneStart(line, column-diffWidth/3):]
	}
	return text.ClipBytes(line, diffWidth)
}
