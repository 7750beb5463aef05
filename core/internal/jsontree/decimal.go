package jsontree

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
)

// Decimal is the exact value of a JSON number: sign × digits × 10^exponent.
// No operation expands the exponent, so 1e999999999 costs no more than 1.
type Decimal struct {
	sign     int
	digits   string // no zero at either end; empty for zero
	exponent int64
}

// Decimal returns the value of a number.
func (v *Value) Decimal() Decimal {
	d := Decimal{sign: 1}
	mantissa, negative := strings.CutPrefix(v.Literal, "-")
	if negative {
		d.sign = -1
	}
	if e := strings.IndexAny(mantissa, "eE"); e >= 0 {
		d.exponent, _ = strconv.ParseInt(mantissa[e+1:], 10, 48) // saturates when out of range
		mantissa = mantissa[:e]
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return Decimal{}
	}
	d.digits = strings.TrimRight(digits, "0")
	d.exponent += int64(len(digits) - len(d.digits) - len(fraction))
	return d
}

// IsInteger reports whether v is a number with no fractional part, as 1.0 is.
func (v *Value) IsInteger() bool {
	for _, c := range []byte(v.Literal) {
		if c == '.' || c == 'e' || c == 'E' {
			return v.Kind == Number && v.Decimal().exponent >= 0
		}
	}
	return v.Kind == Number
}

// Compare returns -1, 0 or 1 as d is less than, equal to or greater than e.
func (d Decimal) Compare(e Decimal) int {
	if d.sign != e.sign {
		return cmp.Compare(d.sign, e.sign)
	}
	return d.sign * cmp.Or(cmp.Compare(d.magnitude(), e.magnitude()), strings.Compare(d.digits, e.digits))
}

// magnitude is the number of digits before the decimal point.
func (d Decimal) magnitude() int64 { return int64(len(d.digits)) + d.exponent }

// IsMultipleOf reports whether d is a whole multiple of e, which is not zero.
func (d Decimal) IsMultipleOf(e Decimal) bool {
	if d.sign == 0 || d.exponent < e.exponent {
		return d.sign == 0
	}
	divisor, _ := new(big.Int).SetString(e.digits, 10)
	rest, ten, digit := new(big.Int), big.NewInt(10), new(big.Int)
	for _, c := range d.digits {
		rest.Mul(rest, ten).Add(rest, digit.SetInt64(int64(c-'0'))).Mod(rest, divisor)
	}
	scale := new(big.Int).Exp(ten, big.NewInt(d.exponent-e.exponent), divisor)
	return rest.Mul(rest, scale).Mod(rest, divisor).Sign() == 0
}

// Integer spells d in plain digits, if it is an integer of at most maxDigits.
func (d Decimal) Integer(maxDigits int64) (string, bool) {
	switch {
	case d.exponent < 0 || d.magnitude() > maxDigits:
		return "", false
	case d.sign == 0:
		return "0", true
	default:
		return d.signedDigits() + strings.Repeat("0", int(d.exponent)), true
	}
}

func (d Decimal) identity() string { return d.signedDigits() + "e" + strconv.FormatInt(d.exponent, 10) }

func (d Decimal) signedDigits() string {
	if d.sign < 0 {
		return "-" + d.digits
	}
	return d.digits
}
