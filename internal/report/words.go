package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// An edit is the difference between two texts, word by word: what was removed
// and added, among a little of what stayed.
type edit []span

const (
	// contextTokens is how much stays on each side of a change: six words and
	// their spaces, or twelve Chinese characters.
	contextTokens = 12
	// contextBytes bounds that for texts with very long words.
	contextBytes = 200
	// selfEvident is the size from which changed words speak without their context.
	selfEvident = 24
)

// diffWords takes time in proportion to the texts: the search gives up after
// about a hundred differences, and reports the rest as one.
func diffWords(before, after string) edit {
	if before == after {
		return nil
	}
	a, b := tokenize(before), tokenize(after)
	var e edit
	at := 0
	for _, d := range joinNeighbours(lcs.DiffLines(a, b), a) {
		e = e.with(prose, context(a[at:d.Start], at > 0, true))
		e = e.withChange(strings.Join(a[d.Start:d.End], ""), strings.Join(b[d.ReplStart:d.ReplEnd], ""))
		at = d.End
	}
	return e.with(prose, context(a[at:], true, false))
}

// tokenize splits text into words and runs of space. In scripts that are
// written without spaces, each character is a word.
func tokenize(text string) []string {
	var tokens []string
	start, wasSpace, wasAlone := 0, false, false
	for i, r := range text {
		space := unicode.IsSpace(r)
		alone := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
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

// joinNeighbours makes one change of those that only a space keeps apart.
func joinNeighbours(diffs []lcs.Diff, tokens []string) []lcs.Diff {
	var joined []lcs.Diff
	for _, d := range diffs {
		if n := len(joined) - 1; n >= 0 && d.Start == joined[n].End+1 && blank(tokens[d.Start-1]) {
			joined[n].End, joined[n].ReplEnd = d.End, d.ReplEnd
		} else {
			joined = append(joined, d)
		}
	}
	return joined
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
	cut := tokens[min(len(head), len(tokens)):max(len(tokens)-len(tail), len(head))]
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
func near(tokens func(func(int, string) bool)) []string {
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

func (e edit) with(s style, text string) edit {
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
	if strings.HasPrefix(before, " ") || strings.HasPrefix(after, " ") {
		e = e.with(prose, " ")
	}
	flat := func(text string) string { return strings.Trim(strings.ReplaceAll(text, "\n", " ↵ "), " ") }
	e = e.with(removed, flat(before)).with(added, flat(after))
	if strings.HasSuffix(before, " ") || strings.HasSuffix(after, " ") {
		e = e.with(prose, " ")
	}
	return e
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
