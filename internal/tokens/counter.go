// Package tokens counts what a server's tools and instructions take of a model's
// context, and finds what is wasted. Package footprint is its public face.
package tokens

import (
	"fmt"

	"github.com/mcpsnap/mcpsnap/internal/tokens/bpe"
)

// A Counter counts the tokens in a text. The functions of this package call it
// from one goroutine at a time, and take nil for o200k_base.
//
// Goldens record which counter took their counts: the result of its method
// Name() string if it has one, and else "custom".
type Counter interface {
	Count(text string) int
}

// A CounterFunc is a function that serves as a [Counter].
type CounterFunc func(text string) int

// Count returns f(text).
func (f CounterFunc) Count(text string) int { return f(text) }

// Encoding returns the counter for "o200k_base", which "" also names, or for
// "cl100k_base". It is safe for concurrent use, and costs nothing until it
// counts. The text of a special token counts as ordinary text.
func Encoding(name string) (Counter, error) {
	switch name {
	case "", bpe.O200k.Name():
		return bpe.O200k, nil
	case bpe.CL100k.Name():
		return bpe.CL100k, nil
	}
	return nil, fmt.Errorf("unknown encoding %q: use %s or %s", name, bpe.O200k.Name(), bpe.CL100k.Name())
}

func orDefault(c Counter) Counter {
	if c == nil {
		return bpe.O200k
	}
	return c
}

func nameOf(c Counter) string {
	if named, ok := c.(interface{ Name() string }); ok {
		return named.Name()
	}
	return "custom"
}

// count spares a counter the empty text, which no client sends.
func count(c Counter, text string) int {
	if text == "" {
		return 0
	}
	return c.Count(text)
}
