// Package jsontree holds a JSON value as a tree that keeps the order of its
// members and every digit of its numbers, and is cheap to build and edit.
package jsontree

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	fastjson "github.com/segmentio/encoding/json"
)

// Kind is one of the six kinds of JSON value.
type Kind uint8

// The kinds of JSON value.
const (
	Null Kind = iota
	Boolean
	Number
	String
	Array
	Object
)

// String returns the name that JSON Schema gives the kind.
func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// Value is a JSON value. The zero Value is null.
type Value struct {
	// Key is the value's name, if it is a member of an object.
	Key string
	// Literal is a boolean, number or string as JSON text.
	Literal string
	// Items are an array's elements or an object's members.
	Items []Value
	Kind  Kind
	// Sparse says that the value, as parsed, was or held a null or an empty
	// object. Strip has nothing to do in other values.
	Sparse bool
	// Keep makes Strip keep this member even if it is an empty object.
	Keep bool
}

// NewString returns the JSON string with the given text.
func NewString(text string) Value {
	return Value{Kind: String, Literal: string(appendQuoted(nil, text))}
}

// Text returns the text of a string.
func (v *Value) Text() string { return unquote(v.Literal) }

// Member returns the object's member with the given key, or nil.
func (v *Value) Member(key string) *Value {
	if v.Kind != Object {
		return nil
	}
	for i := range v.Items {
		if v.Items[i].Key == key {
			return &v.Items[i]
		}
	}
	return nil
}

// Clone returns a copy of v that shares nothing with it.
func (v *Value) Clone() Value {
	c := *v
	c.Items = make([]Value, len(v.Items))
	for i := range c.Items {
		c.Items[i] = v.Items[i].Clone()
	}
	return c
}

// Strip removes null members, and members that end up as empty objects, unless
// they are marked Keep. Nothing is removed beneath a verbatim key.
func (v *Value) Strip(verbatim []string) {
	if !v.Sparse {
		return
	}
	kept := 0
	for i := range v.Items {
		if item := &v.Items[i]; item.Sparse && !item.stripWithin(v.Kind, verbatim) {
			continue
		}
		if kept != i {
			v.Items[kept] = v.Items[i]
		}
		kept++
	}
	v.Items = v.Items[:kept]
}

// stripWithin strips an item of an array or object, and reports whether it stays.
func (v *Value) stripWithin(parent Kind, verbatim []string) bool {
	if parent == Object && slices.Contains(verbatim, v.Key) {
		return v.Kind != Null
	}
	v.Strip(verbatim)
	isEmpty := v.Kind == Null || v.Kind == Object && len(v.Items) == 0 && !v.Keep
	return parent == Array || !isEmpty
}

// JSON returns v as compact JSON, without HTML escaping.
func (v *Value) JSON() json.RawMessage { return v.append(make([]byte, 0, v.size())) }

// Unmarshal stores v in target as json.Unmarshal would, except that a number in
// an interface becomes a json.Number.
func (v *Value) Unmarshal(target any) error {
	decoder := json.NewDecoder(bytes.NewReader(v.JSON()))
	decoder.UseNumber()
	return decoder.Decode(target)
}

func (v *Value) append(b []byte) []byte {
	switch v.Kind {
	case Null:
		return append(b, "null"...)
	case Array:
		return append(v.appendItems(append(b, '[')), ']')
	case Object:
		return append(v.appendItems(append(b, '{')), '}')
	default:
		return append(b, v.Literal...)
	}
}

func (v *Value) appendItems(b []byte) []byte {
	for i := range v.Items {
		if i > 0 {
			b = append(b, ',')
		}
		if v.Kind == Object {
			b = append(appendQuoted(b, v.Items[i].Key), ':')
		}
		b = v.Items[i].append(b)
	}
	return b
}

// size estimates the length of v as JSON.
func (v *Value) size() int {
	n := len(v.Key) + len(v.Literal) + len(`"":{},`)
	for i := range v.Items {
		n += v.Items[i].size()
	}
	return n
}

// Identity returns a string that two values share exactly when JSON Schema
// calls them equal: member order and the spelling of numbers do not count.
func (v *Value) Identity() string {
	switch v.Kind {
	case Number:
		return v.Decimal().identity()
	case Array, Object:
		var b strings.Builder
		v.writeIdentity(&b)
		return b.String()
	default:
		return v.Literal
	}
}

func (v *Value) writeIdentity(b *strings.Builder) {
	if v.Kind != Array && v.Kind != Object {
		b.WriteString(v.Identity())
		return
	}
	items := slices.Clone(v.Items)
	slices.SortStableFunc(items, func(x, y Value) int { return strings.Compare(x.Key, y.Key) })
	b.WriteString(v.Kind.String() + "(")
	for _, item := range items {
		b.Write(appendQuoted(nil, item.Key))
		item.writeIdentity(b)
		b.WriteByte(',')
	}
	b.WriteByte(')')
}

func appendQuoted(b []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return fastjson.AppendEscape(b, text, 0)
		}
	}
	return append(append(append(b, '"'), text...), '"')
}

// unquote returns the text of a well-formed JSON string.
func unquote(literal string) string {
	if strings.IndexByte(literal, '\\') < 0 {
		return literal[1 : len(literal)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(literal), &text) // cannot fail: the literal is well formed
	return text
}
