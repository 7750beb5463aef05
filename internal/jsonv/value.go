// Package jsonv holds JSON as a client received it: members in their order,
// and numbers with all their digits.
//
// A Value is never changed once built, so trees may share parts and be read
// from several goroutines. Every method takes a nil *Value for an absent one.
package jsonv

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
)

// A Kind is the JSON type of a value.
type Kind uint8

// The kinds. Absent is that of a nil *Value.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String returns the name that JSON Schema gives the kind.
func (k Kind) String() string {
	return [...]string{"absent", "null", "boolean", "number", "string", "array", "object"}[k]
}

// A Value is any JSON value.
type Value struct {
	kind Kind
	text string // a string's content, or the literal of another scalar
	// Only an array or object has children, which keeps the many scalars small.
	*children
}

type children struct {
	items   []*Value
	members []Member
	index   map[string]int // of members, for objects too large to scan
}

// A Member is one entry of an object.
type Member struct {
	Key   string
	Value *Value
}

// scanLimit is the most members that Get searches one by one.
const scanLimit = 24

// NewNull returns null.
func NewNull() *Value { return &Value{kind: Null, text: "null"} }

// NewBool returns true or false.
func NewBool(b bool) *Value { return &Value{kind: Bool, text: strconv.FormatBool(b)} }

// NewNumber returns the number that literal spells in JSON.
func NewNumber(literal string) *Value { return &Value{kind: Number, text: literal} }

// NewDecimal returns a number that has a finite decimal expansion, written out.
func NewDecimal(n *big.Rat) *Value {
	digits, _ := n.FloatPrec()
	return NewNumber(n.FloatString(digits))
}

// NewString returns a string.
func NewString(s string) *Value { return &Value{kind: String, text: s} }

// OptionalString is [NewString], but absent for "".
func OptionalString(s string) *Value {
	if s == "" {
		return nil
	}
	return NewString(s)
}

// NewArray returns an array that keeps the given slice.
func NewArray(items ...*Value) *Value { return newContainer(Array, items) }

func newContainer(kind Kind, items []*Value) *Value {
	both := &struct { // in one allocation
		Value
		children children
	}{children: children{items: items}}
	both.Value = Value{kind: kind, children: &both.children}
	return &both.Value
}

// NewObject returns an object of those members whose value is not nil. A key
// that repeats keeps its first position and its last value, as in JavaScript.
func NewObject(members ...Member) *Value {
	v := newContainer(Object, nil)
	v.fill(make([]Member, 0, len(members)), members)
	return v
}

// fill gives an object its members, stored in room.
func (v *Value) fill(room, members []Member) {
	v.members = room
	if len(members) > scanLimit {
		v.index = make(map[string]int, len(members))
	}
	for _, m := range members {
		if m.Value == nil {
			continue
		}
		if i := v.find(m.Key); i >= 0 {
			v.members[i] = m
			continue
		}
		if v.index != nil {
			v.index[m.Key] = len(v.members)
		}
		v.members = append(v.members, m)
	}
}

func (v *Value) find(key string) int {
	if v.index != nil {
		if i, ok := v.index[key]; ok {
			return i
		}
		return -1
	}
	for i := range v.members {
		if v.members[i].Key == key {
			return i
		}
	}
	return -1
}

// Kind returns the JSON type of v.
func (v *Value) Kind() Kind {
	if v == nil {
		return Absent
	}
	return v.kind
}

// Get returns the member with the given key, or nil.
func (v *Value) Get(key string) *Value {
	if v.Kind() == Object {
		if i := v.find(key); i >= 0 {
			return v.members[i].Value
		}
	}
	return nil
}

// Members returns the members of an object, and nil for any other value.
func (v *Value) Members() []Member {
	if v.Kind() != Object {
		return nil
	}
	return slices.Clip(v.members)
}

// Items returns the items of an array, and nil for any other value.
func (v *Value) Items() []*Value {
	if v.Kind() != Array {
		return nil
	}
	return slices.Clip(v.items)
}

// RawItems returns each item of an array as compact JSON.
func (v *Value) RawItems() (items []json.RawMessage) {
	for _, item := range v.Items() {
		items = append(items, item.Raw())
	}
	return items
}

// Text returns the content of a string, and "" for any other value.
func (v *Value) Text() string {
	if v.Kind() != String {
		return ""
	}
	return v.text
}

// IsTrue reports whether v is true.
func (v *Value) IsTrue() bool { return v.Kind() == Bool && v.text == "true" }

// IsFalse reports whether v is false.
func (v *Value) IsFalse() bool { return v.Kind() == Bool && v.text == "false" }

// BoolOr returns the value of a boolean, and fallback for any other value.
func (v *Value) BoolOr(fallback bool) bool {
	if v.Kind() != Bool {
		return fallback
	}
	return v.IsTrue()
}

// With returns a copy of the object v in which key has the given value, in
// its old position or else last. A nil value removes the key.
func (v *Value) With(key string, value *Value) *Value {
	members := append(v.Members(), Member{key, value})
	if v.Get(key) != nil {
		members[v.find(key)].Value = value
	}
	return NewObject(members...)
}

// Map returns a copy of an array or object with each item or member replaced by
// what change makes of it. Any other value is returned as it is.
func (v *Value) Map(change func(*Value) *Value) *Value {
	switch v.Kind() {
	case Array:
		items := make([]*Value, len(v.items))
		for i, item := range v.items {
			items[i] = change(item)
		}
		return NewArray(items...)
	case Object:
		members := make([]Member, len(v.members))
		for i, m := range v.members {
			members[i] = Member{m.Key, change(m.Value)}
		}
		return NewObject(members...)
	}
	return v
}
