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

// MaxDepth is the deepest nesting of arrays and objects that a Value may have.
// It leaves room for the message around the value within go-sdk's 1,000 levels.
const MaxDepth = 512

// Parse returns the value that data encodes.
func Parse(data []byte) (Value, error) {
	if !json.Valid(data) {
		return Value{}, errors.New("not valid JSON")
	}
	pooled := pool.Get().(*Pooled)
	defer pooled.Release()
	err := pooled.parse(data)
	return pooled.Clone(), err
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
	parser  parser
}

var pool = sync.Pool{New: func() any { return new(Pooled) }}

// MarshalPooled is like Marshal for a value that is needed only briefly.
func MarshalPooled(v any) (*Pooled, error) {
	pooled := pool.Get().(*Pooled)
	encoder := json.NewEncoder(&pooled.encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	if err == nil {
		err = pooled.parse(pooled.encoded.Bytes())
	}
	if err != nil {
		pooled.Release()
		return nil, err
	}
	return pooled, nil
}

// Release returns the memory to the pool. Neither the value nor its items may be used after it.
func (p *Pooled) Release() {
	p.encoded.Reset()
	clear(p.parser.closed)
	p.Value, p.parser = Value{}, parser{open: p.parser.open, closed: p.parser.closed[:0]}
	pool.Put(p)
}

func (p *Pooled) parse(data []byte) error {
	if !utf8.Valid(data) {
		data = bytes.ToValidUTF8(data, []byte("\uFFFD"))
	}
	// These two are written escaped, and can only be inside a string.
	p.parser.text = strings.ReplaceAll(strings.ReplaceAll(string(data), "\u2028", `\u2028`), "\u2029", `\u2029`)
	p.Kind, p.Literal, p.Items = p.parser.value(1)
	p.Sparse = p.parser.gaps > 0
	if p.parser.tooDeep {
		return fmt.Errorf("nested more than %d levels deep", MaxDepth)
	}
	return nil
}

// parser reads JSON that is known to be well formed.
type parser struct {
	text    string
	pos     int
	open    []Value // the items so far of every open array and object
	closed  []Value // the items of all the others
	gaps    int     // the nulls and empty objects so far
	tooDeep bool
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
	first := len(p.open)
	for p.pos++; !p.tooDeep && p.peek() != '}' && p.peek() != ']'; {
		var key string
		if parent == Object {
			key = unquote(p.string())
		}
		gaps := p.gaps
		kind, literal, items := p.value(depth + 1)
		p.open = append(p.open, Value{})
		v := &p.open[len(p.open)-1]
		v.Key, v.Kind, v.Literal, v.Items, v.Sparse = key, kind, literal, items, p.gaps > gaps
	}
	p.pos++
	start := len(p.closed)
	p.closed = append(p.closed, p.open[first:]...)
	items := slices.Clip(p.closed[start:])
	if parent == Object && len(items) == 0 {
		p.gaps++
	}
	clear(p.open[first:])
	p.open = p.open[:first]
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
