package textform

import (
	"bytes"
	"sync"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

const (
	// rowWidth is the most bytes that a list of scalars may take on one line.
	rowWidth = 72
	// maxIndent is the level from which a value takes one line. Otherwise the
	// spaces would grow with the square of the depth. Real tools stay under 15.
	maxIndent = 24
)

// Write returns a folded value as indented JSON with a final newline. It fails
// if the value is nested too deeply to be read back.
func Write(v *jsonv.Value) ([]byte, error) {
	w := writers.Get().(*writer)
	*w = writer{out: w.out[:0]}
	w.value(v, 0, 1)
	if w.tooDeep {
		return nil, jsonv.ErrTooDeep
	}
	file := Reveal(append(w.out, '\n'))
	if cap(w.out) <= maxPooled {
		writers.Put(w)
	}
	return file, nil
}

// maxPooled is the largest buffer that is kept for the next file.
const maxPooled = 1 << 20

var writers = sync.Pool{New: func() any { return new(writer) }}

type writer struct {
	out     []byte
	tooDeep bool
}

func (w *writer) value(v *jsonv.Value, indent, depth int) {
	members := v.Members()
	switch {
	case v.Kind() >= jsonv.Array && depth > jsonv.MaxDepth:
		w.tooDeep = true
	case indent >= maxIndent:
		w.tooDeep = w.tooDeep || depth+v.Depth()-1 > jsonv.MaxDepth
		w.out = v.Append(w.out)
	case len(members) == 1 && isWrapper(members[0].Key):
		w.wrapper(members[0], indent, depth)
	case len(members) > 0:
		w.block("{}", len(members), indent, func(i int) {
			w.key(members[i].Key)
			w.value(members[i].Value, indent+1, depth+1)
		})
	case len(v.Items()) == 0:
		w.out = v.Append(w.out)
	case !w.row(v.Items()):
		w.column(v.Items(), indent, depth)
	}
}

// wrapper writes the braces tight around their content, to spare two lines.
func (w *writer) wrapper(m jsonv.Member, indent, depth int) {
	w.out = append(w.out, '{')
	w.key(m.Key)
	if m.Key == Lines && depth < jsonv.MaxDepth {
		w.column(m.Value.Items(), indent, depth+1)
	} else {
		w.value(m.Value, indent, depth+1)
	}
	w.out = append(w.out, '}')
}

func (w *writer) key(key string) { w.out = append(jsonv.AppendString(w.out, key), ": "...) }

// row writes a list on one line, if it is short and holds only scalars.
func (w *writer) row(items []*jsonv.Value) bool {
	start := len(w.out)
	separator := "["
	for _, item := range items {
		if item.Kind() < jsonv.Array {
			w.out = item.Append(append(w.out, separator...))
		}
		if item.Kind() >= jsonv.Array || len(w.out)-start >= rowWidth {
			w.out = w.out[:start]
			return false
		}
		separator = ", "
	}
	w.out = append(w.out, ']')
	return true
}

func (w *writer) column(items []*jsonv.Value, indent, depth int) {
	w.block("[]", len(items), indent, func(i int) { w.value(items[i], indent+1, depth+1) })
}

// block writes n entries between two brackets, each on a line of its own.
func (w *writer) block(brackets string, n, indent int, entry func(i int)) {
	w.out = append(w.out, brackets[0])
	for i := range n {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.newline(indent + 1)
		entry(i)
	}
	w.newline(indent)
	w.out = append(w.out, brackets[1])
}

func (w *writer) newline(indent int) {
	w.out = append(w.out, '\n')
	for range indent {
		w.out = append(w.out, ' ', ' ')
	}
}

// Reveal returns a copy of data with JSON escapes for the characters that a
// reader would not see, and U+FFFD for bytes that are not UTF-8.
func Reveal(data []byte) []byte {
	out, done := make([]byte, 0, len(data)), 0
	for i := 0; i < len(data); i++ {
		if c := data[i]; ' ' <= c && c <= '~' || c == '\n' {
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		out = append(out, data[done:i]...)
		if hidden(r) {
			out = text.AppendEscape(out, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
		done = i + size
		i = done - 1
	}
	return append(out, data[done:]...)
}

// hidden reports whether r draws nothing, passes for a space, or changes the
// direction of the text around it.
func hidden(r rune) bool {
	kind := text.Classify(r)
	return kind != text.Visible && kind != text.Noncharacter
}

// ConflictLine returns the line of the first merge marker in text, or 0.
func ConflictLine(text []byte) int {
	n := 0
	for line := range bytes.Lines(text) {
		n++
		if isMarker(string(line[:min(len(line), len(markerStart))])) {
			return n
		}
	}
	return 0
}

const markerStart, markerEnd = "<<<<<<<", ">>>>>>>"

func isMarker(start string) bool { return start == markerStart || start == markerEnd }
