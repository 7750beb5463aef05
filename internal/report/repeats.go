package report

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
)

// sameFields lets one row stand for a field of a type that several tools return.
// A finding at "result[].due" is reworded as one at "due", if another tool has that,
// and keeps "result[]" for [alsoUnder].
func sameFields(items []*item) []*item {
	type field struct{ path, said string }
	fieldAt := func(it *item, path string) field {
		return field{path, strings.Replace(it.message, it.Where(), string(it.In), 1)}
	}
	first := map[field]*item{}
	for _, it := range slices.Backward(items) {
		if it.In == contract.InOutput && it.check != checkChanges && strings.HasPrefix(it.message, it.Where()+" ") {
			first[fieldAt(it, it.Path)] = it
		}
	}
	if len(first) < 2 {
		return items
	}
	items = slices.Clone(items)
	for i, it := range items {
		// The shortest path that ends this one is itself never reworded.
		for dot := strings.LastIndexByte(it.Path, '.'); dot > 0; dot = strings.LastIndexByte(it.Path[:dot], '.') {
			if model := first[fieldAt(it, it.Path[dot+1:])]; model != nil && it.In == contract.InOutput {
				moved := *it
				moved.message, moved.Path, moved.under = model.message, model.Path, it.Path[:dot]
				items[i] = &moved
				break
			}
		}
	}
	return items
}

// alsoUnder names the longer paths that [sameFields] has put in a row.
func alsoUnder(row []*item) (spans []span) {
	nested := slices.DeleteFunc(slices.Clone(row), func(it *item) bool { return it.under == "" })
	for i, same := range groupBy(nested, func(it *item) string { return it.under }) {
		if i == headlineNames {
			return append(spans, words("; and under more)"))
		}
		lead := words("; under ")
		if i == 0 {
			lead = words(" (under ")
		}
		spans = slices.Concat(spans, []span{lead, {literal, same[0].under}, words(" in ")}, nameList(subjects(same), headlineNames))
	}
	if spans == nil {
		return nil
	}
	return append(spans, words(")"))
}

// withoutRepeats returns a row that only names the arguments whose descriptions an
// earlier row of its entry has quoted, and adds its others to those.
func withoutRepeats(row []*item, quoted map[grade.Text]bool) []*item {
	first, repeated := *row[0], []string(nil)
	first.texts = nil
	for _, t := range row[0].texts {
		if t.Path != "" && quoted[t] {
			repeated = append(repeated, t.Path)
		} else {
			first.texts, quoted[t] = append(first.texts, t), true
		}
	}
	if len(repeated) < 2 {
		return row
	}
	first.texts = append(first.texts, grade.Text{Path: strings.Join(repeated, ", "), Text: "as above"})
	return append([]*item{&first}, row[1:]...)
}
