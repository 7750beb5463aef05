package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A block is a piece of a report for people, before it becomes text or
// Markdown. It holds text as it came: escaping is the renderers' job alone.
type block struct {
	kind kind
	// depth is how many bullets the block is nested in.
	depth int
	spans []span
	// rows are those of a table, with its header first.
	rows [][]span
}

type kind int

const (
	paragraph kind = iota
	heading        // depth is its level
	headline       // the first line of an entry
	bullet
	quote
	verbatim // one span, of many lines
	table
	gap // a blank line in text
)

// A span is a stretch of text in one style.
type span struct {
	style style
	text  string
}

type style int

const (
	prose style = iota
	strong
	name    // of a server or a tool
	literal // a value or a path
	ruleID
	link    // to the heading with the same text
	address // a URL of our own choosing
	number  // a cell that aligns right
	bar
	removed
	added
	passMark
	failMark
	// Labels say in text what a heading says in Markdown.
	redLabel
	yellowLabel
	greenLabel
)

func words(text string) span { return span{prose, text} }

func line(k kind, depth int, spans ...span) block {
	return block{kind: k, depth: depth, spans: spans}
}

// lines returns a verbatim block, or nothing for no text.
func lines(depth int, text string) []block {
	if text = strings.TrimRight(text, "\r\n"); text == "" {
		return nil
	}
	return []block{line(verbatim, depth, span{literal, text})}
}

// note returns text as a paragraph after its lead, or nothing for no text. Any
// further lines of it stay verbatim.
func note(depth int, text string, lead ...span) []block {
	if text == "" {
		return nil
	}
	first, rest, _ := strings.Cut(text, "\n")
	return append([]block{line(paragraph, depth, append(lead, words(first))...)}, lines(depth, rest)...)
}

// clip cuts each block to about size bytes, and each table to its first rows.
func clip(blocks []block, size, rows int) []block {
	var clipped []block
	for _, b := range blocks {
		b.spans = clipSpans(b.spans, size)
		more := len(b.rows) - 1 - rows
		b.rows = slices.Clone(b.rows[:min(len(b.rows), 1+rows)])
		for i, row := range b.rows {
			b.rows[i] = nil
			for _, cell := range row {
				b.rows[i] = append(b.rows[i], span{cell.style, shorten(cell.text, size/rows)})
			}
		}
		clipped = append(clipped, b)
		if more > 0 {
			clipped = append(clipped, line(paragraph, b.depth, words("… and "+count(more, "more row"))))
		}
	}
	return clipped
}

func clipSpans(spans []span, size int) []span {
	for i, s := range spans {
		if len(s.text) > size {
			return append(slices.Clone(spans[:i]), span{s.style, shorten(s.text, size)})
		}
		size -= len(s.text)
	}
	return spans
}

// shorten cuts text to at most size bytes and an ellipsis: after a whole line,
// if there is one.
func shorten(s string, size int) string {
	if len(s) > size {
		if end := strings.LastIndexByte(s[:size], '\n'); end > 0 {
			return s[:end+1] + "…"
		}
	}
	return text.ClipBytes(s, size)
}

// thousands writes n as 13,250.
func thousands(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// signed is thousands with a sign on gains too.
func signed(n int) string {
	if n > 0 {
		return "+" + thousands(n)
	}
	return thousands(n)
}

// count writes "1 tool", "2 tools" or "2 lines to paste".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	noun, purpose, _ := strings.Cut(noun, " to ")
	return join(" to ", thousands(n)+" "+noun+"s", purpose)
}

// join is strings.Join without the empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}

// groupBy splits list by key. Groups and their members keep the list's order.
func groupBy[T any, K comparable](list []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, member := range list {
		k := key(member)
		i, ok := index[k]
		if !ok {
			i, index[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], member)
	}
	return groups
}
