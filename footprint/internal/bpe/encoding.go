// Package bpe gives tiktoken-go's token counts without its start-up cost.
//
// An encoding cuts text into pieces, and merges the bytes of each piece into
// tokens. tiktoken-go does the merging. The shortcuts around it are a splitter
// in place of its regular expressions, an index into the embedded vocabulary
// in place of a decoded copy, and a memory of the pieces already counted.
package bpe

import (
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	// maxKnown bounds the pieces that an Encoding remembers, to a few megabytes.
	maxKnown = 1 << 16
	// maxWaiting bounds the pieces that are merged in one batch.
	maxWaiting = 1 << 10
)

// An Encoding counts tokens. It is safe for concurrent use.
type Encoding struct {
	name string
	cut  func(text string) int // the length of the first piece

	mu    sync.Mutex
	vocab *vocabulary    // nil until the first count
	known map[string]int // the counts of short pieces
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
	if text == "" {
		return 0
	}
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.vocab == nil {
		e.vocab, e.known = openVocabulary(e.name), map[string]int{}
	}

	total := 0
	waiting := map[string]int{} // how often each piece occurs
	for text != "" {
		piece := text[:e.cut(text)]
		text = text[len(piece):]
		if n, ok := e.known[piece]; ok {
			total += n
			continue
		}
		if waiting[piece]++; len(waiting) == maxWaiting {
			total += e.settle(waiting)
			clear(waiting)
		}
	}
	return total + e.settle(waiting)
}

// settle returns the tokens in new pieces, given how often each one occurs.
func (e *Encoding) settle(waiting map[string]int) int {
	total := 0
	var short []string
	for piece, times := range waiting {
		switch {
		case e.vocab.rank(piece) != noRank:
			e.remember(piece, 1)
			total += times
		case len(piece) <= maxShort:
			short = append(short, piece)
		default:
			total += times * mergeLong(e.vocab, piece)
		}
	}
	for i, n := range mergeShort(e.vocab, short) {
		e.remember(short[i], n)
		total += waiting[short[i]] * n
	}
	return total
}

func (e *Encoding) remember(piece string, tokens int) {
	if len(e.known) == maxKnown {
		clear(e.known)
	}
	e.known[strings.Clone(piece)] = tokens // the piece alone, and not the text around it
}
