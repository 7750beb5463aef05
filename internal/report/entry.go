package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
)

// An entry is what a person reads as one thing: every finding of a rule, the
// same change to many tools, or a list such as that of the files written.
type entry struct {
	level level
	// size is how many things the entry stands for.
	size int
	// layout lays the entry out, with each list of places cut at limit.
	layout func(limit int) []block
}

const (
	fewPlaces = 10
	allPlaces = math.MaxInt
	// headlineNames is how many tools a headline names before it counts them.
	headlineNames = 3
	// shortRow is how many bytes of names and of what they say share one line.
	shortRow = 100
)

func fixedEntry(l level, size int, blocks ...block) entry {
	return entry{l, size, func(int) []block { return blocks }}
}

// fold gathers items into entries.
func fold(items []*item) []entry {
	type key struct {
		level         level
		rule, message string
	}
	var entries []entry
	for _, group := range groupBy(items, func(it *item) key {
		if it.check == checkChanges && it.rule.Reason == "" {
			return key{it.level, it.rule.ID, it.message}
		}
		return key{it.level, it.rule.ID, ""}
	}) {
		entries = append(entries, entry{group[0].level, len(group), func(limit int) []block { return layOut(group, limit) }})
	}
	return entries
}

// layOut gives a headline, then the places that share a reason and a fix, with
// those after them.
func layOut(items []*item, limit int) []block {
	first := items[0]
	uniform := !slices.ContainsFunc(items, func(it *item) bool { return it.message != first.message })
	blocks := []block{headlineOf(items, uniform)}

	if len(groupBy(items, (*item).row)) == 1 {
		if names := subjects(items); len(names) > headlineNames {
			blocks = append(blocks, line(paragraph, 1, nameList(names, limit)...))
		}
		return slices.Concat(blocks, evidence(items, 1), advice(first.reason, first.fix, 1))
	}

	groups := groupBy(items, func(it *item) [2]string { return [2]string{it.reason, it.fix} })
	shown := groups[:min(len(groups), limit)]
	said := ""
	for _, group := range shown {
		blocks = append(blocks, rows(group, uniform, limit/len(shown), limit)...)
		reason := group[0].reason
		if reason == said {
			reason = ""
		}
		said = group[0].reason
		blocks = append(blocks, advice(reason, group[0].fix, 1)...)
	}
	return append(blocks, more(groups[len(shown):])...)
}

func headlineOf(items []*item, uniform bool) block {
	first, names := items[0], subjects(items)
	spans := []span{levelWords[first.level].label}
	if first.check == checkChanges && first.rule.Reason != "" {
		spans = append(spans, words("new finding: "))
	}
	switch {
	case !uniform && len(names) == 1:
		spans = append(spans, subjectOf(names, allPlaces, words(count(len(items), "place")))...)
	case !uniform:
		spans = append(spans, span{strong, count(len(items), "place") + " in " + count(len(names), subjectNoun(first))})
	case len(names) > headlineNames:
		spans = slices.Concat(spans, []span{{strong, count(len(names), subjectNoun(first))}, words(": ")}, first.said())
	default:
		spans = append(spans, subjectOf(names, allPlaces, first.said()...)...)
	}
	if first.rule.ID != "" {
		spans = append(spans, words(" "), span{ruleID, first.rule.ID})
	}
	return line(headline, 0, spans...)
}

// said is the item's message, with the path in it set off from the words.
func (it *item) said() []span {
	before, after, found := strings.Cut(it.message+" ", it.Where()+" ")
	if !found || it.Path == "" || it.In == "" {
		return []span{words(it.message)}
	}
	return []span{words(before + string(it.In) + " "), {literal, it.Path}, words(strings.TrimSuffix(" "+after, " "))}
}

// A row is equal for items that differ only in their place and their witness.
type row struct{ message, detail, reason, fix, acknowledged, edit, texts, servers string }

func (it *item) row() row {
	r := row{message: it.message, detail: it.detail, reason: it.reason, fix: it.fix, acknowledged: it.acknowledged, edit: it.edit.key()}
	if it.texts != nil || it.servers != nil {
		r.texts, r.servers = fmt.Sprintf("%q", it.texts), fmt.Sprintf("%q", it.servers)
	}
	return r
}

// rows lists up to limit distinct things that items say, each after the tools
// that it is said of. A uniform message is left to the headline.
func rows(items []*item, uniform bool, limit, nameLimit int) []block {
	var blocks []block
	all := groupBy(sameFields(items), (*item).row)
	shown := all[:min(len(all), limit)]
	quoted := map[grade.Text]bool{}
	for _, row := range shown {
		spans := nameList(subjects(row), nameLimit)
		if !uniform {
			spans = slices.Concat(subjectOf(subjects(row), nameLimit, row[0].said()...), alsoUnder(row))
		}
		shown := evidence(withoutRepeats(row, quoted), 2)
		if uniform && len(shown) == 1 && shown[0].kind == quote && len(spansText(slices.Concat(spans, shown[0].spans), false)) <= shortRow {
			spans, shown = slices.Concat(spans, []span{words(": ")}, shown[0].spans), nil
		}
		blocks = append(append(blocks, line(bullet, 1, spans...)), shown...)
	}
	return append(blocks, more(all[len(shown):])...)
}

// more owns up to the groups that were cut.
func more(cut [][]*item) []block {
	n := 0
	for _, group := range cut {
		n += len(group)
	}
	if n == 0 {
		return nil
	}
	return []block{line(bullet, 1, words("… and "+thousands(n)+" more"))}
}

// subjects returns the distinct tools and calls of items. The server is "".
func subjects(items []*item) []string {
	var names []string
	for _, group := range groupBy(items, (*item).Subject) {
		names = append(names, group[0].Subject())
	}
	return names
}

func subjectNoun(it *item) string {
	if it.In == contract.InArguments || it.In == contract.InResult {
		return "call"
	}
	return "tool"
}

// subjectOf puts names before what is said of them. The server alone goes unnamed.
func subjectOf(names []string, limit int, said ...span) []span {
	if len(names) == 1 && names[0] == "" {
		return said
	}
	return slices.Concat(nameList(names, limit), []span{words(": ")}, said)
}

func nameList(names []string, limit int) []span {
	var spans []span
	for i, n := range names {
		if i == limit && i < len(names)-1 { // one name is shorter than "and 1 more"
			return append(spans, words(" and "+thousands(len(names)-i)+" more"))
		}
		if i > 0 {
			spans = append(spans, words(", "))
		}
		if n == "" {
			spans = append(spans, words("the server"))
		} else {
			spans = append(spans, span{name, n})
		}
	}
	return spans
}
