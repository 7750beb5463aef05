// Package gotype knows what encoding/json does with a Go type: the schema of
// the JSON that it reads and writes, and where a value of the type lies in that
// JSON. Encoding and decoding themselves are left to encoding/json.
package gotype

import (
	"encoding"
	"encoding/json"
	"reflect"
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/jsonfields"
)

// Direction says which half of encoding/json a schema describes. The two differ
// above all for a type that has a marshaler or an unmarshaler but not both.
type Direction bool

// The two directions.
const (
	Encoding Direction = false
	Decoding Direction = true
)

// codec is the way in which encoding/json converts a type.
type codec uint8

const (
	byKind codec = iota
	byText       // MarshalText or UnmarshalText
	byJSON       // MarshalJSON or UnmarshalJSON
)

type codecs struct{ encode, decode codec }

var codecsByType sync.Map // reflect.Type → codecs

// codecsOf returns the codecs of an addressable value of type t.
func codecsOf(t reflect.Type) codecs {
	if known, ok := codecsByType.Load(t); ok {
		return known.(codecs)
	}
	p := reflect.PointerTo(t)
	c := codecs{codecOf[json.Marshaler, encoding.TextMarshaler](p), codecOf[json.Unmarshaler, encoding.TextUnmarshaler](p)}
	codecsByType.Store(t, c)
	return c
}

func codecOf[JSON, Text any](t reflect.Type) codec {
	switch {
	case implements[JSON](t):
		return byJSON
	case implements[Text](t):
		return byText
	default:
		return byKind
	}
}

// codec returns the codec that determines the schema of t. UnmarshalJSON says
// nothing of what it takes. It is taken to read what the type's marshaler writes or,
// without one, a string as a string and an object as an object; for another kind,
// such as an integer that reads "5s", anything.
func (d Direction) codec(t reflect.Type) codec {
	c, kind := codecsOf(t), t.Kind()
	switch {
	case d == Decoding && c.decode != byJSON:
		return c.decode
	case d == Encoding, c.encode != byKind:
		return c.encode
	case kind == reflect.String, kind == reflect.Map, kind == reflect.Struct && len(jsonfields.Of(t).List) > 0:
		return byKind
	default:
		return byJSON
	}
}

func implements[I any](t reflect.Type) bool { return t.Implements(reflect.TypeFor[I]()) }

func isSigned(k reflect.Kind) bool   { return reflect.Int <= k && k <= reflect.Int64 }
func isUnsigned(k reflect.Kind) bool { return reflect.Uint <= k && k <= reflect.Uintptr }
func isInteger(k reflect.Kind) bool  { return isSigned(k) || isUnsigned(k) }
func isFloat(k reflect.Kind) bool    { return k == reflect.Float32 || k == reflect.Float64 }

// isBytes reports whether t is written as a base64 string.
func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && codecsOf(t.Elem()).encode == byKind
}

// needsAddress reports whether a value of type t holds a marshaler that
// encoding/json calls only if the value is addressable.
func needsAddress(t reflect.Type) bool {
	if own := codecsOf(t).encode; own != byKind {
		return codecOf[json.Marshaler, encoding.TextMarshaler](t) != own
	}
	if t.Kind() == reflect.Struct {
		for _, f := range jsonfields.Of(t).List {
			if len(f.Via) == 0 && needsAddress(f.Type) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Array && needsAddress(t.Elem())
}
