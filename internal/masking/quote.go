package masking

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A span is a piece of a text, and what is to stand for it.
type span struct {
	start, end int
	part       part
}

// quotes finds masked values in text. The cost does not grow with their number.
type quotes struct {
	parts map[string]part
	// lengths holds the lengths of the values, by their first few bytes.
	lengths map[string][]int
}

func (q *quotes) add(value string, p part) {
	if q.parts == nil {
		q.parts, q.lengths = map[string]part{}, map[string][]int{}
	}
	if old, known := q.parts[value]; known && old.precedence() >= p.precedence() {
		return
	}
	q.parts[value] = p
	if start := value[:minQuotedID]; !slices.Contains(q.lengths[start], len(value)) {
		q.lengths[start] = append(q.lengths[start], len(value))
	}
}

// find appends the places where a string has a value that is not part of a
// longer word. An id counts in any string, and another value only in prose.
func (q *quotes) find(spans []span, n *node) []span {
	s := n.text()
	inWord := func(i int) bool { return i > 0 && i < len(s) && text.IsAlnum(s[i-1]) && text.IsAlnum(s[i]) }
	for i := 0; q.parts != nil && i+minQuotedID <= len(s); i++ {
		if inWord(i) {
			continue
		}
		best := span{start: i, end: i}
		for _, length := range q.lengths[s[i:i+minQuotedID]] {
			if end := i + length; end > best.end && end <= len(s) && !inWord(end) {
				if p, ok := q.parts[s[i:end]]; ok && (n.prose || p.symbol != nil) {
					best.end, best.part = end, p
				}
			}
		}
		if best.end > i {
			spans, i = append(spans, best), best.end-1
		}
	}
	return spans
}
