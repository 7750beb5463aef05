package report

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/review/grade"
)

func diffDocument(diffs []Diff) document {
	d := document{verdictFirst: true}
	for _, diff := range diffs {
		p := page{name: diff.Name, home: diff.Name, breaksFile: diff.BreaksFile, checks: []string{checkChanges}, items: changeItems(diff)}
		if diff.BreaksFile != "" {
			p.home = path.Join(path.Dir(diff.BreaksFile), "server.json")
		}
		p.outcome, p.remarks = cmp.Or(tallyChanges(p.items), "no changes"), join("; ", tokenRemark(diff), bumpRemark(diff))
		p.appendix = tokenEntries(diff)
		d.pages = append(d.pages, p)
	}
	return d.sumUp(tokenRemark(diffs...), bumpRemark(diffs...))
}

// fails is Fails, by default for the breaks that nobody has acknowledged.
func (d Diff) fails(c grade.Change) bool {
	if d.Fails == nil {
		return changeLevel(c) == levelBreaking
	}
	return d.Fails(c)
}

// paste is the line that would acknowledge c, if c needs one and has a place for it.
func (d Diff) paste(c grade.Change) string {
	if d.Paste == nil || d.BreaksFile == "" || changeLevel(c) != levelBreaking {
		return ""
	}
	return oneLine(strings.TrimSuffix(d.Paste(c), "\n"))
}

// bump is the least step of a semantic version that covers the changes.
func bump(diffs ...Diff) string {
	step := "none"
	for _, d := range diffs {
		for _, c := range d.Changes {
			switch {
			case c.Grade == grade.Breaking:
				return "major"
			case c.OldText == c.NewText:
				step = "minor"
			case step == "none":
				step = "patch"
			}
		}
	}
	return step
}

func bumpRemark(diffs ...Diff) string {
	if step := bump(diffs...); step != "none" {
		return "implies a " + step + " release"
	}
	return ""
}

// A shift is the cost of something in two versions.
type shift struct {
	Old   int `json:"old"`
	New   int `json:"new"`
	Delta int `json:"delta"`
}

func (s shift) plus(before, after int) shift {
	return shift{s.Old + before, s.New + after, s.Delta + after - before}
}

type toolShift struct {
	Server string `json:"server"`
	Tool   string `json:"tool"`
	shift
}

// tokenShifts is how costs moved. Its fields are those of the JSON format.
type tokenShifts struct {
	// Comparable is false if two encodings counted, which voids the deltas.
	Comparable bool `json:"comparable"`
	shift
	Instructions shift `json:"instructions"`
	// PerTool has the tools whose cost moved, furthest first.
	PerTool []toolShift `json:"perTool"`
}

func shiftsOf(diffs ...Diff) tokenShifts {
	t := tokenShifts{Comparable: true, PerTool: []toolShift{}}
	for _, d := range diffs {
		if d.Old.Encoding != d.New.Encoding && d.Old.Encoding != "" && d.New.Encoding != "" {
			t.Comparable = false
		}
		t.shift = t.plus(d.Old.Total(), d.New.Total())
		t.Instructions = t.Instructions.plus(d.Old.Instructions, d.New.Instructions)
		tools := slices.AppendSeq(slices.Collect(maps.Keys(d.Old.Tools)), maps.Keys(d.New.Tools))
		slices.Sort(tools)
		for _, tool := range slices.Compact(tools) {
			if s := (shift{}).plus(d.Old.Tools[tool], d.New.Tools[tool]); s.Delta != 0 {
				t.PerTool = append(t.PerTool, toolShift{d.Name, tool, s})
			}
		}
	}
	slices.SortStableFunc(t.PerTool, func(a, b toolShift) int { return max(b.Delta, -b.Delta) - max(a.Delta, -a.Delta) })
	return t
}

func tokenRemark(diffs ...Diff) string {
	switch t := shiftsOf(diffs...); {
	case !t.Comparable:
		return "tokens counted in different encodings"
	case t.Delta > 0:
		return "+" + count(t.Delta, "token")
	default:
		return some(t.Delta, "-"+count(-t.Delta, "token"))
	}
}

func tokenEntries(d Diff) []entry {
	t := shiftsOf(d)
	if !t.Comparable || len(t.PerTool) == 0 && t.Instructions.Delta == 0 {
		return nil
	}
	row := func(s shift, of span) []span {
		return []span{{number, signed(s.Delta)}, {number, thousands(s.Old)}, {number, thousands(s.New)}, of}
	}
	rows := [][]span{
		{{number, "tokens"}, {number, "before"}, {number, "after"}, {}},
		row(t.shift, span{strong, "in all"}),
	}
	if t.Instructions.Delta != 0 {
		rows = append(rows, row(t.Instructions, words("instructions")))
	}
	for _, tool := range t.PerTool {
		rows = append(rows, row(tool.shift, span{name, tool.Tool}))
	}
	return []entry{fixedEntry(levelTokens, len(rows)-1, block{kind: table, rows: rows})}
}
