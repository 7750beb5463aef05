package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	// MaxDepth is the deepest nesting of arrays and objects that a Value may have.
	// It leaves room for the message around the value within go-sdk's 1,000 levels.
	MaxDepth = 512
	// MaxItems is the most elements and members, at all depths together, that Parse
	// takes. Each costs 64 bytes here, and may cost its sender two.
	MaxItems = 500_000
)

// Parse returns the value that data encodes, which may come from anyone.
func Parse(data []byte) (Value, error) {
	if !json.Valid(data) {
		return Value{}, errors.New("not valid JSON")
	}
	text := normalize(data)
	count := countItems(text)
	if count > MaxItems {
		return Value{}, fmt.Errorf("too large: it holds %d values, and the limit is %d", count, MaxItems)
	}
	return parseInto(text, make([]Value, count))
}

// Marshal returns the value that encoding/json makes of v.
func Marshal(v any) (Value, error) {
	pooled, err := MarshalPooled(v)
	if err != nil {
		return Value{}, err
	}
	defer pooled.Release()
	return pooled.Clone(), nil
}

// A Pooled is a Value in memory that is used again after Release.
type Pooled struct {
	Value
	encoded bytes.Buffer
	space   []Value
}

var pool = sync.Pool{New: func() any { return new(Pooled) }}

// MarshalPooled is like Marshal for a value that is needed only briefly.
func MarshalPooled(v any) (*Pooled, error) {
	p := pool.Get().(*Pooled)
	encoder := json.NewEncoder(&p.encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	if err == nil {
		text := normalize(p.encoded.Bytes())
		// Each item follows one of these marks, and to count them is quicker than to scan.
		count := strings.Count(text, ",") + strings.Count(text, "[") + strings.Count(text, "{")
		if count > cap(p.space) && count > MaxItems/100 {
			count = countItems(text)
		}
		p.space = slices.Grow(p.space, count)[:count]
		p.Value, err = parseInto(text, p.space)
	}
	if err != nil {
		p.Release()
		return nil, err
	}
	return p, nil
}

// Release returns the memory to the pool. Neither the value nor its items may be used after it.
func (p *Pooled) Release() {
	p.encoded.Reset()
	clear(p.space)
	p.Value, p.space = Value{}, p.space[:0]
	pool.Put(p)
}

// normalize returns JSON as valid UTF-8, with the two characters escaped that
// encoding/json always escapes. They can only be inside a string.
func normalize(data []byte) string {
	if !utf8.Valid(data) {
		data = bytes.ToValidUTF8(data, []byte("\uFFFD"))
	}
	return strings.ReplaceAll(strings.ReplaceAll(string(data), "\u2028", `\u2028`), "\u2029", `\u2029`)
}

// countItems counts the elements and members in well-formed JSON.
func countItems(text string) (count int) {
	var last byte // the last byte that was not white space
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c <= ' ' {
			continue
		}
		if last == ',' || last == '[' && c != ']' || last == '{' && c != '}' {
			count++
		}
		last = c
		if c == '"' {
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		}
	}
	return count
}

// parseInto reads well-formed JSON. The space must have room for all of its items.
func parseInto(text string, space []Value) (v Value, err error) {
	p := parser{text: text, space: space, closed: len(space)}
	v.Kind, v.Literal, v.Items = p.value(1)
	v.Sparse = p.gaps > 0
	if p.tooDeep {
		err = fmt.Errorf("nested more than %d levels deep", MaxDepth)
	}
	return v, err
}

// A parser puts all items into one block. The items of arrays and objects that are
// still open are stacked from its front. When one closes, its items move to the
// back, where they stay side by side.
type parser struct {
	text         string
	pos          int
	space        []Value
	open, closed int // space[open:closed] is free
	gaps         int // the nulls and empty objects so far
	tooDeep      bool
}

func (p *parser) value(depth int) (kind Kind, literal string, items []Value) {
	switch p.peek() {
	case '{':
		return Object, "", p.items(Object, depth)
	case '[':
		return Array, "", p.items(Array, depth)
	case '"':
		return String, p.string(), nil
	case 'n':
		p.word()
		p.gaps++
		return Null, "", nil
	case 't', 'f':
		return Boolean, p.word(), nil
	default:
		return Number, p.word(), nil
	}
}

func (p *parser) items(parent Kind, depth int) []Value {
	p.tooDeep = p.tooDeep || depth > MaxDepth
	first := p.open
	for p.pos++; !p.tooDeep && p.peek() != '}' && p.peek() != ']'; {
		var key string
		if parent == Object {
			key = unquote(p.string())
		}
		gaps := p.gaps
		kind, literal, items := p.value(depth + 1)
		v := &p.space[p.open]
		p.open++
		v.Key, v.Kind, v.Literal, v.Items, v.Sparse = key, kind, literal, items, p.gaps > gaps
	}
	p.pos++
	items := slices.Clip(p.space[p.closed-(p.open-first) : p.closed])
	copy(items, p.space[first:p.open])
	p.open, p.closed = first, p.closed-len(items)
	if parent == Object && len(items) == 0 {
		p.gaps++
	}
	return items
}

// peek moves to the next byte that is not a separator, and returns it.
func (p *parser) peek() byte {
	for isSeparator(p.text[p.pos]) {
		p.pos++
	}
	return p.text[p.pos]
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

// word reads a number, true, false or null.
func (p *parser) word() string {
	start := p.pos
	for ; p.pos < len(p.text); p.pos++ {
		if c := p.text[p.pos]; isSeparator(c) || c == '}' || c == ']' {
			break
		}
	}
	return p.text[start:p.pos]
}

// string reads a string, and respells it if it has a choice of spelling, so that
// equal strings have equal literals.
func (p *parser) string() string {
	end, respell := p.pos, false
	for next := p.pos + 1; ; {
		if end < next { // the last quote opened the string, or was escaped
			end = next + strings.IndexByte(p.text[next:], '"')
		}
		escape := strings.IndexByte(p.text[next:end], '\\')
		if escape < 0 {
			break
		}
		next += escape + 2
		respell = respell || strings.IndexByte(`"\nrt`, p.text[next-1]) < 0
	}
	literal := p.text[p.pos : end+1]
	p.pos = end + 1
	if respell {
		return NewString(unquote(literal)).Literal
	}
	return literal
}
