package jsonv

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// Append appends v as compact JSON. Strings are spelt as JavaScript's
// JSON.stringify spells them: HTML and non-ASCII characters stay themselves.
func (v *Value) Append(dst []byte) []byte {
	switch v.Kind() {
	case Absent:
		return dst
	case String:
		return AppendString(dst, v.text)
	case Array:
		dst = append(dst, '[')
		for i, item := range v.items {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = item.Append(dst)
		}
		return append(dst, ']')
	case Object:
		dst = append(dst, '{')
		for i, m := range v.members {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = m.Value.Append(append(AppendString(dst, m.Key), ':'))
		}
		return append(dst, '}')
	}
	return append(dst, v.text...)
}

// Raw returns v as compact JSON, or nil if it is absent.
func (v *Value) Raw() json.RawMessage {
	if v == nil {
		return nil
	}
	size := v.sizeUnescaped()
	return v.Append(make([]byte, 0, size+size/16))
}

// sizeUnescaped is about the length of v as JSON, which spares a buffer its growing.
func (v *Value) sizeUnescaped() int {
	if v == nil {
		return 0
	}
	size := len(v.text) + len(`"",`)
	for _, item := range v.Items() {
		size += item.sizeUnescaped()
	}
	for _, m := range v.Members() {
		size += len(m.Key) + len(`"":`) + m.Value.sizeUnescaped()
	}
	return size
}

// String returns v as compact JSON.
func (v *Value) String() string {
	if kind := v.Kind(); kind == Null || kind == Bool || kind == Number {
		return v.text
	}
	return string(v.Raw())
}

// Brief returns v as compact JSON, cut to a length that suits a message.
func (v *Value) Brief() string { return text.Clip(v.String(), 60) }

// AppendString appends s as a JSON string, spelt as by [Value.Append].
func AppendString(dst []byte, s string) []byte {
	dst = append(slices.Grow(dst, len(s)+len(s)/16+2), '"') // or a long text is copied many times over
	start := 0
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			dst = appendEscape(append(dst, s[start:i]...), c)
			start = i + 1
		}
	}
	return append(append(dst, s[start:]...), '"')
}

func appendEscape(dst []byte, c byte) []byte {
	short := [...]byte{'\b': 'b', '\t': 't', '\n': 'n', '\f': 'f', '\r': 'r', '"': '"', '\\': '\\'}
	if letter := short[c]; letter != 0 {
		return append(dst, '\\', letter)
	}
	return fmt.Appendf(dst, `\u%04x`, c)
}

// Any returns v as encoding/json would decode it with UseNumber.
func (v *Value) Any() any {
	switch v.Kind() {
	case Bool:
		return v.IsTrue()
	case Number:
		return json.Number(v.text)
	case String:
		return v.text
	case Array:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.Any()
		}
		return items
	case Object:
		members := make(map[string]any, len(v.members))
		for _, m := range v.members {
			members[m.Key] = m.Value.Any()
		}
		return members
	}
	return nil
}
