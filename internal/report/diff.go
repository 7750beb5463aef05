package report

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/ledger"
	"github.com/mcpsnap/mcpsnap/internal/review"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

func diffDocument(diffs []review.Diff) document {
	d := document{verdictFirst: true}
	for _, diff := range diffs {
		p := page{name: diff.Name, breaksFile: diff.BreaksFile(), checks: []string{checkChanges}, items: changeItems(diff)}
		p.home.File = cmp.Or(diff.File, diff.Name)
		if diff.Dir != "" {
			p.home.File = path.Join(diff.Dir, store.ServerFile)
		}
		p.outcome, p.remarks = cmp.Or(tallyChanges(p.items), "no changes"), join("; ", tokenRemark(diff), bumpRemark(diff), diff.Note)
		p.total, p.shifts = costShifts(diff)
		d.pages = append(d.pages, p)
	}
	return d.sumUp(tokenRemark(diffs...), bumpRemark(diffs...))
}

// paste is the line that would acknowledge c, if c needs one and d has a place for it.
func paste(d review.Diff, c grade.Change) string {
	if d.Dir == "" || changeLevel(c) != levelBreaking {
		return ""
	}
	return ledger.BreakLine(c)
}

func bumpRemark(diffs ...review.Diff) string {
	if step := review.Bump(diffs...); step != "none" {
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

func shiftsOf(diffs ...review.Diff) tokenShifts {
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

func tokenRemark(diffs ...review.Diff) string {
	switch t := shiftsOf(diffs...); {
	case !t.Comparable:
		return "tokens counted in different encodings"
	case t.Delta > 0:
		return "+" + count(t.Delta, "token")
	default:
		return some(t.Delta, "-"+count(-t.Delta, "token"))
	}
}

// A costShift is a row in the table of tokens.
type costShift struct {
	shift
	of span
}

// costShifts returns how the whole cost moved, and that of each part that did.
func costShifts(d review.Diff) (total shift, parts []costShift) {
	t := shiftsOf(d)
	if !t.Comparable {
		return shift{}, nil
	}
	if t.Instructions.Delta != 0 {
		parts = append(parts, costShift{t.Instructions, words("instructions")})
	}
	for _, tool := range t.PerTool {
		parts = append(parts, costShift{tool.shift, span{name, tool.Tool}})
	}
	return t.shift, parts
}

func tokenEntries(total shift, parts []costShift) []entry {
	if len(parts) == 0 {
		return nil
	}
	size := len(parts)
	// The parts come furthest first, and a long tail of small ones tells a reader nothing.
	if shown := 2 * fewPlaces; len(parts) > shown+1 {
		rest := costShift{of: words(thousands(len(parts)-shown) + " more tools")}
		for _, s := range parts[shown:] {
			rest.shift = rest.plus(s.Old, s.New)
		}
		parts = append(parts[:shown:shown], rest)
	}
	if total != (shift{}) {
		size++
		parts = append([]costShift{{total, span{strong, "in all"}}}, parts...)
	}
	rows := [][]span{{{number, "tokens"}, {number, "before"}, {number, "after"}, {}}}
	for _, s := range parts {
		rows = append(rows, []span{{number, signed(s.Delta)}, {number, thousands(s.Old)}, {number, thousands(s.New)}, s.of})
	}
	return []entry{fixedEntry(levelTokens, size, block{kind: table, rows: rows})}
}
