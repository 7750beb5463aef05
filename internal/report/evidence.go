package report

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
)

// longWitness is how many bytes of a witness people are shown.
const longWitness = 1_000

// evidence shows what backs up the items of one row. Where they differ, it
// shows the first, and says whose it is.
func evidence(row []*item, depth int) []block {
	first := row[0]
	blocks := slices.Concat(lines(depth, first.detail), textBlocks(first.texts, depth))
	if first.servers != nil {
		blocks = slices.Insert(blocks, 0, line(paragraph, depth, append([]span{words("Only in ")}, nameList(first.servers, allPlaces)...)...))
	}
	if len(first.edit) > 0 {
		spans := []span(first.edit)
		if slices.ContainsFunc(row, func(it *item) bool { return !slices.Equal(it.edit, first.edit) }) {
			spans = slices.Concat([]span{words("As in ")}, nameList([]string{first.Subject()}, 1), []span{words(": ")}, spans)
		}
		blocks = append(blocks, line(quote, depth, spans...))
	}
	if i := slices.IndexFunc(row, func(it *item) bool { return it.witness != "" }); i >= 0 {
		proven, spans := row[i], []span{words("Witness")}
		if slices.ContainsFunc(row, func(it *item) bool { return it.witness != proven.witness }) {
			spans = append(spans, words(" for "), span{name, proven.Subject()})
		}
		verb := ", now refused: "
		if proven.In == contract.InOutput {
			verb = ", now possible: "
		}
		blocks = append(blocks, line(paragraph, depth, append(spans, words(verb), span{literal, shorten(proven.witness, longWitness)})...))
		if len(proven.witness) > longWitness {
			size := "It takes " + count(len(proven.witness), "byte") + ". For all of it, use "
			blocks = append(blocks, line(paragraph, depth, words(size), span{literal, "-format json"}, words(".")))
		}
	}
	return append(blocks, note(depth, first.acknowledged, span{strong, "Reason:"}, words(" "))...)
}

func advice(reason, fix string, depth int) []block {
	return append(note(depth, reason), note(depth, fix, span{strong, "Fix:"}, words(" "))...)
}

// textBlocks quotes what a model will newly read, whole.
func textBlocks(texts []grade.Text, depth int) (blocks []block) {
	for _, t := range texts {
		spans := []span{words(flatten(t.Text))}
		if t.Path != "" {
			spans = append([]span{{literal, t.Path}, words(": ")}, spans...)
		}
		blocks = append(blocks, line(quote, depth, spans...))
	}
	return blocks
}

// pasteBlocks offers the lines that acknowledge the breaks among items.
func pasteBlocks(items []*item) (blocks []block) {
	items = slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.paste == "" })
	for _, group := range groupBy(items, func(it *item) string { return strings.Join(it.breaksFiles, "\x00") }) {
		var paste []string
		for _, same := range groupBy(group, func(it *item) string { return it.paste }) {
			paste = append(paste, same[0].paste)
		}
		spans := []span{words("If the break is intended, add this line to ")}
		if len(paste) > 1 {
			spans[0].text = "For each break that is intended, add its line to "
		}
		for i, file := range group[0].breaksFiles {
			spans = append(spans, words(some(i, " and ")), span{literal, file})
		}
		tail := ", with your reason:"
		if slices.ContainsFunc(group, func(it *item) bool { return it.repeated }) {
			tail = ", with your reason. A line that was there at the base is for an earlier break, however it is reworded, so keep it and add another:"
		}
		blocks = slices.Concat(blocks, []block{line(paragraph, 0, append(spans, words(tail))...)}, lines(0, strings.Join(paste, "\n")))
	}
	return blocks
}
