package jsonv

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// MaxDigits bounds the length and the exponent of a number that is computed
// with. A longer or larger one is kept, but only as text.
const MaxDigits = 1000

// Rat returns the exact value of a number. It returns nil for any other
// value, and for a number past MaxDigits.
func (v *Value) Rat() *big.Rat {
	if v.Kind() != Number || v.Oversized() {
		return nil
	}
	r, _ := new(big.Rat).SetString(v.text)
	return r
}

// Oversized reports whether v is a number past MaxDigits.
func (v *Value) Oversized() bool {
	if v.Kind() != Number {
		return false
	}
	if i := strings.IndexAny(v.text, "eE"); i >= 0 {
		exponent, err := strconv.Atoi(v.text[i+1:])
		if err != nil || exponent > MaxDigits || exponent < -MaxDigits {
			return true
		}
	}
	return len(v.text) > MaxDigits
}

// Equal reports whether a and b are the same value: members may come in any
// order, and 1 is 1.0.
func Equal(a, b *Value) bool {
	if a == b {
		return true
	}
	if a.Kind() != b.Kind() {
		return false
	}
	switch a.kind {
	case Number:
		if a.text == b.text {
			return true
		}
		x, y := a.Rat(), b.Rat()
		return x != nil && y != nil && x.Cmp(y) == 0
	case Array:
		return slices.EqualFunc(a.items, b.items, Equal)
	case Object:
		return len(a.members) == len(b.members) &&
			!slices.ContainsFunc(a.members, func(m Member) bool { return !Equal(m.Value, b.Get(m.Key)) })
	}
	return a.text == b.text
}

// Key returns a string that two values share exactly when they are Equal.
func (v *Value) Key() string { return v.normal().String() }

// normal returns v with its members sorted and its numbers as fractions.
func (v *Value) normal() *Value {
	if r := v.Rat(); r != nil {
		return NewNumber(r.RatString())
	}
	v = v.Map((*Value).normal)
	if v.Kind() == Object { // the copy is only ever printed, so its index may go stale
		slices.SortFunc(v.members, func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
	}
	return v
}
