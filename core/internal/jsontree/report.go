package jsontree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	maxProblems  = 100 // a Report counts the rest
	maxKeyLength = 64  // longer keys are cut in paths
)

// Problem is one thing wrong with a value.
type Problem struct {
	// Path locates the value, as in notes[2].text. It is empty for the root.
	Path string
	// Field is Path with nothing in it that the value's sender chose, as in
	// notes[].labels.*, which makes it safe to log.
	Field   string
	Message string

	order string // Path, with indexes padded so that [2] sorts before [10]
}

// Report collects problems during a walk over a Value.
type Report struct {
	Problems []Problem
	// Omitted counts the problems past the first hundred.
	Omitted int
	steps   []step
}

type step struct {
	key      string
	index    int // -1 for a member
	declared bool
}

// Enter steps into item i of v. A declared key is one that the program chose,
// in a schema or a struct, and not the sender of the value.
func (r *Report) Enter(v *Value, i int, declared bool) {
	if v.Kind == Object {
		r.EnterKey(v.Items[i].Key, declared)
		return
	}
	r.steps = append(r.steps, step{index: i})
}

// EnterKey steps into a member, which need not exist.
func (r *Report) EnterKey(key string, declared bool) {
	r.steps = append(r.steps, step{key: key, index: -1, declared: declared})
}

// Leave undoes the last Enter or EnterKey.
func (r *Report) Leave() { r.steps = r.steps[:len(r.steps)-1] }

// Count returns the number of problems so far.
func (r *Report) Count() int { return len(r.Problems) + r.Omitted }

// Add records a problem with the current value.
func (r *Report) Add(message string) {
	if len(r.Problems) == maxProblems {
		r.Omitted++
		return
	}
	if p := r.problem(message); !slices.Contains(r.Problems, p) {
		r.Problems = append(r.Problems, p)
	}
}

// Covers reports whether the current value or a part of it has a problem already,
// or may have one among those omitted.
func (r *Report) Covers() bool {
	if len(r.Problems) == 0 || len(r.Problems) == maxProblems {
		return len(r.Problems) > 0
	}
	path := r.problem("").Path
	return slices.ContainsFunc(r.Problems, func(p Problem) bool {
		rest, ok := strings.CutPrefix(p.Path, path)
		return ok && (path == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

// AddFirst is like Add, but does nothing if the report covers the current value.
func (r *Report) AddFirst(message string) {
	if !r.Covers() {
		r.Add(message)
	}
}

func (r *Report) problem(message string) Problem {
	var path, field, order []byte
	for _, s := range r.steps {
		if s.index >= 0 {
			path, field, order = fmt.Appendf(path, "[%d]", s.index), append(field, "[]"...), fmt.Appendf(order, "[%19d]", s.index)
			continue
		}
		key := keyStep(s.key)
		path, order = append(path, key...), append(order, key...)
		if !s.declared {
			key = ".*"
		}
		field = append(field, key...)
	}
	return Problem{strings.TrimPrefix(string(path), "."), strings.TrimPrefix(string(field), "."), message, string(order)}
}

// keyStep spells a member's part of a path, quoting all but plain keys.
func keyStep(key string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	if key != "" && len(key) <= maxKeyLength && strings.Trim(key, plain) == "" {
		return "." + key
	}
	return fmt.Sprintf("[%.*q]", maxKeyLength, key)
}

// String lists the problems a line each, in an order that does not depend on
// the order of the value's members.
func (r *Report) String() string {
	var b strings.Builder
	byPath := func(p, q Problem) int { return strings.Compare(p.order, q.order) }
	for _, p := range slices.SortedStableFunc(slices.Values(r.Problems), byPath) {
		fmt.Fprintf(&b, "\n- %s: %s", cmp.Or(p.Path, "(root)"), p.Message)
	}
	if r.Omitted > 0 {
		fmt.Fprintf(&b, "\n- and %d more", r.Omitted)
	}
	return strings.TrimPrefix(b.String(), "\n")
}
