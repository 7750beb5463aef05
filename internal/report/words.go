package report

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// An edit is the difference between two texts, word by word: what was removed
// and added, among a little of what stayed.
type edit []span

const (
	// contextTokens is how much stays on each side of a change: about six words and
	// their spaces, or twelve Chinese characters.
	contextTokens = 12
	// contextBytes bounds that for texts with very long words.
	contextBytes = 200
	// selfEvident is the size from which changed words speak without their context.
	selfEvident = 24

	punctuation = ".,;:!?"
)

func diffWords(before, after string) edit {
	if before == after {
		return nil
	}
	a, b, diffs := align(excerpts(before, after))
	var e edit
	at := 0
	for _, d := range passPunctuation(joinNeighbours(diffs, a), a, b) {
		e = e.with(prose, context(a[at:d.Start], len(e) > 0, true))
		e = e.withChange(strings.Join(a[d.Start:d.End], ""), strings.Join(b[d.ReplStart:d.ReplEnd], ""))
		at = d.End
	}
	return e.with(prose, context(a[at:], true, false))
}

// excerpts returns the parts of two texts around their first difference. That is
// more than a report shows, and tokens take many times the size of their text.
func excerpts(before, after string) (a, b string) {
	const most, lead = 256 << 10, 4 << 10
	start := text.RuneStart(before, max(0, text.CommonPrefix(before, after)-lead))
	return text.ClipBytes(before[start:], most), text.ClipBytes(after[start:], most)
}

// align returns the tokens of two texts and where they differ. It compares
// lines, then the words of those that changed. Its time is in proportion to the
// texts, since each search gives up after about a hundred differences, and
// reports the rest as one.
func align(before, after string) (a, b []string, diffs []lcs.Diff) {
	oldLines, newLines := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	tokens := func(lines []string) []string { return tokenize(strings.Join(lines, "")) }
	at := 0
	for _, hunk := range lcs.DiffLines(oldLines, newLines) {
		same := tokens(oldLines[at:hunk.Start])
		i, j := len(a)+len(same), len(b)+len(same)
		a = append(append(a, same...), tokens(oldLines[hunk.Start:hunk.End])...)
		b = append(append(b, same...), tokens(newLines[hunk.ReplStart:hunk.ReplEnd])...)
		for _, d := range lcs.DiffLines(a[i:], b[j:]) {
			diffs = append(diffs, lcs.Diff{Start: i + d.Start, End: i + d.End, ReplStart: j + d.ReplStart, ReplEnd: j + d.ReplEnd})
		}
		at = hunk.End
	}
	same := tokens(oldLines[at:])
	return append(a, same...), append(b, same...), diffs
}

// tokenize splits text into words, the punctuation that ends them, and runs of
// space. In scripts that are written without spaces, each character is a word.
func tokenize(text string) []string {
	var tokens []string
	start, wasSpace, wasAlone := 0, false, false
	for i, r := range text {
		space := unicode.IsSpace(r)
		alone := strings.ContainsRune(punctuation, r) && blank(text[i+1:min(i+2, len(text))]) ||
			r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
		if i > start && (space != wasSpace || alone || wasAlone) {
			tokens, start = append(tokens, text[start:i]), i
		}
		wasSpace, wasAlone = space, alone
	}
	if start < len(text) {
		tokens = append(tokens, text[start:])
	}
	return tokens
}

// joinNeighbours makes one change of those that only space keeps apart, and of
// replacements around a little word that the two texts share by chance.
func joinNeighbours(diffs []lcs.Diff, tokens []string) []lcs.Diff {
	replaces := func(d lcs.Diff) bool { return d.Start < d.End && d.ReplStart < d.ReplEnd }
	var joined []lcs.Diff
	for _, d := range diffs {
		if n := len(joined) - 1; n >= 0 {
			between := strings.Join(tokens[joined[n].End:d.Start], "")
			if blank(between) || len(between) <= len(" the ") && replaces(joined[n]) && replaces(d) {
				joined[n].End, joined[n].ReplEnd = d.End, d.ReplEnd
				continue
			}
		}
		joined = append(joined, d)
	}
	return joined
}

// passPunctuation turns "a{+. B+}." into "a.{+ B.+}", so that a sentence that
// came or went is marked whole.
func passPunctuation(diffs []lcs.Diff, a, b []string) []lcs.Diff {
	for i, d := range diffs {
		if d.End == len(a) || !strings.Contains(punctuation, a[d.End]) {
			continue
		}
		if a[d.Start] == a[d.End] && b[d.ReplStart] == a[d.End] {
			diffs[i] = lcs.Diff{Start: d.Start + 1, End: d.End + 1, ReplStart: d.ReplStart + 1, ReplEnd: d.ReplEnd + 1}
		}
	}
	return diffs
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// context returns unchanged tokens on one line, without those that are far
// from the change before them and the change after them.
func context(tokens []string, afterChange, beforeChange bool) string {
	var head, tail []string
	if afterChange {
		head = near(slices.All(tokens))
	}
	if beforeChange {
		tail = near(slices.Backward(tokens))
		slices.Reverse(tail)
	}
	const worthCutting = 4 // tokens
	cut := tokens[len(head):max(len(tokens)-len(tail), len(head))]
	if len(cut) > worthCutting || len(strings.Join(cut, "")) > contextBytes {
		tokens = slices.Concat(head, []string{" ", "…", " "}, tail)
	}
	var b strings.Builder
	for i, token := range tokens {
		atEdge := i == 0 && !afterChange || i == len(tokens)-1 && !beforeChange
		switch {
		case !blank(token):
			b.WriteString(token)
		case !atEdge && (i == 0 || !blank(tokens[i-1])):
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// near returns as many of the first tokens as make a context.
func near(tokens iter.Seq2[int, string]) []string {
	var kept []string
	size := 0
	for _, token := range tokens {
		if size += len(token); len(kept) == contextTokens || size > contextBytes {
			break
		}
		kept = append(kept, token)
	}
	return kept
}

// with adds a span, without doubling a space.
func (e edit) with(s style, text string) edit {
	if last := len(e) - 1; s == prose && last >= 0 && e[last].style == prose && strings.HasSuffix(e[last].text, " ") {
		text = strings.TrimPrefix(text, " ")
	}
	if text == "" {
		return e
	}
	return append(e, span{s, text})
}

// withChange adds a replacement. The space that comes or goes with a word is
// put outside the marks, and a change of spacing alone is made visible.
func (e edit) withChange(before, after string) edit {
	if blank(before) && blank(after) {
		spacing := strings.NewReplacer(" ", "␣", "\t", "⇥", "\n", "↵", "\u00a0", `\u00a0`, "\u202f", `\u202f`, "\u3000", `\u3000`)
		return e.with(removed, spacing.Replace(before)).with(added, spacing.Replace(after))
	}
	const spaces = " \n"
	if strings.TrimLeft(before, spaces) != before || strings.TrimLeft(after, spaces) != after {
		e = e.with(prose, " ")
	}
	e = e.with(removed, flatten(before)).with(added, flatten(after))
	if strings.TrimRight(before, spaces) != before || strings.TrimRight(after, spaces) != after {
		e = e.with(prose, " ")
	}
	return e
}

// flatten puts text on one line, with a mark for each tab and line break.
func flatten(text string) string {
	var kept []string
	for l := range strings.Lines(text) {
		kept = append(kept, strings.ReplaceAll(strings.Trim(l, " \n"), "\t", "⇥"))
	}
	return join(" ↵ ", kept...)
}

// key is equal for edits that a reader would call the same, such as one
// sentence added to many descriptions.
func (e edit) key() string {
	if len(e) == 0 {
		return ""
	}
	changed := slices.DeleteFunc(slices.Clone(e), func(s span) bool { return s.style == prose })
	if slices.ContainsFunc(changed, func(s span) bool { return len(s.text) < selfEvident }) {
		changed = e
	}
	return fmt.Sprintf("%#v", changed)
}
