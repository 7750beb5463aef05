package jsonv

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"
)

// MaxDepth is the deepest nesting of arrays and objects that Parse takes.
const MaxDepth = 512

// ErrTooDeep is the error for JSON nested deeper than MaxDepth.
var ErrTooDeep = errors.New("JSON is nested deeper than the limit of 512 levels")

// Parse reads one JSON value. Bytes that are not UTF-8 become U+FFFD.
func Parse(data []byte) (*Value, error) { return parse(data, nil) }

// Of is Parse for JSON that was checked when it entered a snapshot. It returns
// nil for anything else, such as no bytes at all.
func Of(data []byte) *Value {
	if len(data) == 0 {
		return nil
	}
	v, _ := Parse(data)
	return v
}

// ParseOffsets is Parse that also tells at which byte each value starts.
func ParseOffsets(data []byte) (*Value, map[*Value]int, error) {
	offsets := map[*Value]int{}
	v, err := parse(data, offsets)
	return v, offsets, err
}

func parse(data []byte, offsets map[*Value]int) (*Value, error) {
	if !utf8.Valid(data) {
		data = []byte(strings.ToValidUTF8(string(data), "\uFFFD"))
	}
	p := parser{tok: json.NewTokenizer(data), src: data, offsets: offsets}
	p.next()
	v := p.value(0)
	switch {
	case p.tooDeep:
		return nil, ErrTooDeep
	case v == nil || len(bytes.Trim(data[p.end:], " \t\r\n")) > 0:
		return nil, syntaxError(data)
	}
	return v, nil
}

// syntaxError has encoding/json put the fault in data into words.
func syntaxError(data []byte) error {
	var syntax *stdjson.SyntaxError
	if !errors.As(stdjson.Unmarshal(data, new(stdjson.RawMessage)), &syntax) {
		return errors.New("invalid JSON")
	}
	line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
	return fmt.Errorf("invalid JSON on line %d: %w", line, syntax)
}

// A parser builds a tree from tokens. Its methods return nil at a fault.
type parser struct {
	tok     *json.Tokenizer
	src     []byte
	token   []byte // the current token, or nil after the last
	end     int    // where token ends in src
	tooDeep bool
	offsets map[*Value]int

	// A tree is a few large allocations, and not one for each value.
	texts   strings.Builder
	values  []Value
	lists   []children
	members []Member
	// The children of the arrays and objects that are still open.
	open []Member
}

func (p *parser) next() {
	p.token = nil
	if p.tok.Next() {
		p.end = len(p.src) - p.tok.Remaining()
		p.token = p.tok.Value
	}
}

// carve takes n elements from a slab, renewing it with about size when spent.
func carve[T any](slab *[]T, n, size int) []T {
	if len(*slab) < n {
		*slab = make([]T, max(n, size))
	}
	part := (*slab)[:n:n]
	*slab = (*slab)[n:]
	return part
}

func (p *parser) slabSize() int { return min(1+(len(p.src)-p.end)/48, 256) }

// value reads the value that starts at the current token, and stops on its last.
func (p *parser) value(depth int) *Value {
	if p.token == nil {
		return nil
	}
	v := &carve(&p.values, 1, p.slabSize())[0]
	if p.offsets != nil {
		p.offsets[v] = p.end - len(p.token)
	}
	switch p.token[0] {
	case '{':
		v.kind = Object
		return p.container(v, "}", depth+1)
	case '[':
		v.kind = Array
		return p.container(v, "]", depth+1)
	case '"':
		v.kind, v.text = String, p.text()
	case 't', 'f':
		v.kind, v.text = Bool, p.keep(p.token)
	case 'n':
		v.kind, v.text = Null, "null"
	case '}', ']', ',', ':':
		return nil
	default:
		v.kind, v.text = Number, p.keep(p.token)
	}
	return v
}

// textSlab is the size of the slabs for texts. A long text has memory of its own.
const textSlab, longText = 16 << 10, 4 << 10

// text returns the content of the current token, which is a string.
func (p *parser) text() string {
	if len(p.token) > longText {
		var long string
		if json.Unmarshal(p.token, &long) == nil { // makes one copy where the tokenizer would need two
			return long
		}
	}
	return p.keep(p.tok.String())
}

// keep copies text into a slab. Slabs are small, so that a name which is taken
// from a huge value does not keep all of that in memory.
func (p *parser) keep(text []byte) string {
	if len(text) > longText {
		return string(text)
	}
	if p.texts.Cap()-p.texts.Len() < len(text) {
		p.texts = strings.Builder{}
		p.texts.Grow(min(textSlab, len(text)+len(p.src)-p.end))
	}
	start := p.texts.Len()
	p.texts.Write(text)
	return p.texts.String()[start:]
}

func (p *parser) container(v *Value, closer string, depth int) *Value {
	if depth > MaxDepth {
		p.tooDeep = true
		return nil
	}
	v.children = &carve(&p.lists, 1, 1+p.slabSize()/2)[0]
	base := len(p.open)
	for p.next(); string(p.token) != closer; p.next() {
		if len(p.open) > base {
			if string(p.token) != "," {
				return nil
			}
			p.next()
		}
		child := p.child(v.kind == Object, depth)
		if child.Value == nil {
			return nil
		}
		p.open = append(p.open, child)
	}
	entries := p.open[base:]
	p.open = p.open[:base]
	if v.kind == Object {
		v.fill(carve(&p.members, len(entries), p.slabSize())[:0], entries)
		return v
	}
	v.items = make([]*Value, len(entries))
	for i, child := range entries {
		v.items[i] = child.Value
	}
	return v
}

func (p *parser) child(keyed bool, depth int) (m Member) {
	if keyed {
		if !bytes.HasPrefix(p.token, []byte(`"`)) {
			return m
		}
		m.Key = p.text()
		p.next()
		if string(p.token) != ":" {
			return m
		}
		p.next()
	}
	m.Value = p.value(depth)
	return m
}
