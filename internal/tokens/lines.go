package tokens

import (
	"maps"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// Lines counts the lines of tokens.tsv: each tool that a model sees, and the
// instructions.
func Lines(s *check.Pass, c Counter) contract.Tokens {
	c = orDefault(c)
	lines := newLines(s, c)
	for _, tool := range forModel(s.Tools) {
		lines.Tools[tool.Name] += count(c, withoutIcons(tool.Value).String()) - filledIn(s, tool)
	}
	return lines
}

// WholeLines is [Lines] as format 1 of the goldens has them, with icons and
// app-only tools.
func WholeLines(s *check.Pass, c Counter) contract.Tokens {
	c = orDefault(c)
	lines := newLines(s, c)
	lines.Whole = true
	for _, tool := range s.Tools {
		lines.Tools[tool.Name] += count(c, tool.String())
	}
	return lines
}

func newLines(s *check.Pass, c Counter) contract.Tokens {
	return contract.Tokens{Encoding: nameOf(c), Tools: make(map[string]int, len(s.Tools)), Instructions: count(c, s.Instructions)}
}

// Steady returns now with the KeyOrder of was, if that is still near enough.
// The order of keys is no part of a contract, so it alone never changes the
// counts, and an edit moves the line only when the total would be half a percent
// off. Two branches then seldom change that line at once.
func Steady(now, was contract.Tokens) contract.Tokens {
	if was.Whole || was.Encoding != now.Encoding {
		return now
	}
	const parts = 200
	drift := max(now.KeyOrder-was.KeyOrder, was.KeyOrder-now.KeyOrder)
	if drift*parts <= now.Total() || now.Instructions == was.Instructions && maps.Equal(now.Tools, was.Tools) {
		now.KeyOrder = was.KeyOrder
	}
	return now
}

// filledIn returns the cost of the hints that a golden shows for a tool and its
// server left out. A golden cannot tell them from hints that were stated at their
// defaults, but its line in tokens.tsv can. Without a line that we can count
// again, all such hints are taken for left out.
func filledIn(s *check.Pass, tool *check.Tool) int {
	if s.Origin != contract.Goldens {
		return 0
	}
	recorded, known := 0, false
	counter := orDefault(nil)
	if s.Tokens != nil {
		if c, err := Encoding(s.Tokens.Encoding); err == nil {
			counter = c
			recorded, known = s.Tokens.Tools[tool.Name]
		}
	}
	entry := withoutIcons(tool.Value)
	shown := count(counter, entry.String())
	most := shown - count(counter, withoutDefaultHints(entry).String())
	if !known {
		return most
	}
	if s.Tokens.Whole {
		shown = count(counter, tool.String())
	}
	return max(0, min(most, shown-recorded))
}

func withoutDefaultHints(tool *jsonv.Value) *jsonv.Value {
	annotations := tool.Get("annotations")
	if annotations.Kind() != jsonv.Object {
		return tool
	}
	for _, hint := range contract.Hints() {
		if v := annotations.Get(hint.Key); v.Kind() == jsonv.Bool && v.IsTrue() == hint.Default {
			annotations = annotations.With(hint.Key, nil)
		}
	}
	if len(annotations.Members()) == 0 {
		annotations = nil
	}
	return tool.With("annotations", annotations)
}
