// Package bpe gives tiktoken-go's token counts without its start-up cost.
//
// An encoding cuts text into pieces, and merges the bytes of each piece into
// tokens. tiktoken-go does the merging. The shortcuts around it are a splitter
// in place of its regular expressions, an index into the embedded vocabulary
// in place of a decoded copy, and a memory of what was already counted.
package bpe

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// An Encoding counts tokens. It is safe for concurrent use.
type Encoding struct {
	name string
	cut  func(text string) int // the length of the first piece

	mu              sync.Mutex
	merger          *merger // nil until the first count
	phrases, pieces memory
}

// The encodings. Each indexes its vocabulary on first use, once in a process.
var (
	O200k  = &Encoding{name: "o200k_base", cut: cutO200k}
	CL100k = &Encoding{name: "cl100k_base", cut: cutCL100k}
)

// Name returns the encoding's usual name.
func (e *Encoding) Name() string { return e.name }

// Count returns the number of tokens that tiktoken-go's EncodeOrdinary gives.
func (e *Encoding) Count(text string) int {
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.merger == nil {
		e.merger = newMerger(openVocabulary(e.name))
	}
	return e.phrases.sum(text, cutPhrase, func(phrase string) int {
		return e.pieces.sum(phrase, e.cut, e.merger.count)
	})
}

const (
	// maxMemory is roughly the most bytes that one memory holds.
	maxMemory = 4 << 20
	// entryCost is roughly the bytes that a map spends on an entry.
	entryCost = 48
	// maxRemembered is the length of the longest text that a memory takes.
	maxRemembered = 16 << 10
)

// A memory holds the counts of texts. When full, it forgets them all.
type memory struct {
	counts map[string]int
	size   int
}

// sum cuts text into parts and adds up their counts. It calls count only for
// the parts that it does not remember.
func (m *memory) sum(text string, cut, count func(string) int) int {
	total := 0
	for text != "" {
		part := text[:cut(text)]
		text = text[len(part):]
		n, ok := m.counts[part]
		if !ok {
			n = count(part)
			m.remember(part, n)
		}
		total += n
	}
	return total
}

func (m *memory) remember(part string, n int) {
	if len(part) > maxRemembered {
		return
	}
	if m.counts == nil || m.size > maxMemory {
		*m = memory{counts: map[string]int{}}
	}
	m.counts[strings.Clone(part)] = n // the part alone, and not the text around it
	m.size += len(part) + entryCost
}
