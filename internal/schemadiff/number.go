package schemadiff

import (
	"math/big"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// maxSafeInteger is 2^53-1. JavaScript cannot count past it, so that a bound
// there or beyond shuts out no number in use.
const maxSafeInteger = 1<<53 - 1

// fewNumbers is the most numbers that a range may hold and still be enumerated.
const fewNumbers = 128

// A bound is one end of a range of numbers. Its Rat is nil if there is none.
type bound struct {
	*big.Rat
	exclusive bool
}

// An end is the direction in which a bound shuts numbers out.
type end int

const (
	lower end = -1
	upper end = 1
)

// cuts reports whether b shuts out numbers that other lets in.
func (b bound) cuts(other bound, e end) bool {
	if b.Rat == nil || other.Rat == nil {
		return b.Rat != nil
	}
	order := b.Cmp(other.Rat) * int(e)
	return order < 0 || order == 0 && b.exclusive && !other.exclusive
}

func tighter(a, b bound, e end) bound {
	if b.cuts(a, e) {
		return b
	}
	return a
}

// flipped returns the bound that lets in what b shuts out, from the other end.
func (b bound) flipped() bound { return bound{b.Rat, !b.exclusive} }

// keeping returns the edit that makes a shape keep to b.
func (b bound) keeping(e end) func(*constraints) {
	return func(c *constraints) {
		if e == lower {
			c.low = tighter(c.low, b, e)
		} else {
			c.high = tighter(c.high, b, e)
		}
	}
}

// snapped returns the outermost multiple of step that b lets in, as a bound.
func (b bound) snapped(step *big.Rat, e end) bound {
	if b.Rat == nil || step == nil {
		return b
	}
	signed := new(big.Rat).Mul(step, big.NewRat(int64(e), 1))
	q := new(big.Rat).Quo(b.Rat, signed)
	n := new(big.Int).Div(q.Num(), q.Denom())
	if b.exclusive && q.IsInt() {
		n.Sub(n, big.NewInt(1))
	}
	return bound{Rat: signed.Mul(signed, q.SetInt(n))}
}

// words names the bound by its keyword: "maximum 10".
func (b bound) words(e end) string {
	keyword := "maximum"
	if e == lower {
		keyword = "minimum"
	}
	switch {
	case b.Rat == nil:
		return "no " + keyword
	case b.exclusive:
		keyword = "exclusiveM" + keyword[1:]
	}
	return keyword + " " + jsonv.NewDecimal(b.Rat).Brief()
}

type interval struct{ low, high bound }

// interval returns the bounds of s as they apply to the multiples of step.
func (s *shape) interval(step *big.Rat) interval {
	return interval{s.low.snapped(step, lower), s.high.snapped(step, upper)}
}

func (i interval) at(e end) bound {
	if e == lower {
		return i.low
	}
	return i.high
}

func (i interval) isEmpty() bool {
	if i.low.Rat == nil || i.high.Rat == nil {
		return false
	}
	order := i.low.Cmp(i.high.Rat)
	return order > 0 || order == 0 && (i.low.exclusive || i.high.exclusive)
}

func (i interval) isFew(step *big.Rat) bool {
	if i.low.Rat == nil || i.high.Rat == nil {
		return false
	}
	width := new(big.Rat).Sub(i.high.Rat, i.low.Rat)
	return width.Sign() <= 0 || step != nil && width.Quo(width, step).Cmp(big.NewRat(fewNumbers, 1)) < 0
}

func (i interval) holds(n *big.Rat) bool {
	return !i.low.cuts(bound{Rat: n}, lower) && !i.high.cuts(bound{Rat: n}, upper)
}

// commonStep returns the least common multiple of two steps, where nil is none.
func commonStep(a, b *big.Rat) *big.Rat {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	times := new(big.Rat).Quo(a, b).Denom()
	return new(big.Rat).Mul(a, new(big.Rat).SetInt(times))
}

func isMultiple(n, step *big.Rat) bool {
	return step == nil || n != nil && new(big.Rat).Quo(n, step).IsInt()
}

func (s *shape) fitsNumber(v *jsonv.Value) bool {
	if v.Oversized() {
		panic(abandoned("it holds a number too large to compare"))
	}
	n := v.Rat()
	return interval{s.low, s.high}.holds(n) && isMultiple(n, s.step)
}

// numbers yields values within the bounds and on the step of s, from around 1
// outward. It yields all of them if they are few.
func (s *shape) numbers() values {
	return func(yield func(*jsonv.Value) bool) {
		limits := s.interval(s.step)
		if limits.isEmpty() {
			return
		}
		stride := s.step
		if stride == nil {
			stride = limits.stride()
		}
		grid := interval{limits.low.snapped(stride, lower), limits.high.snapped(stride, upper)}
		if grid.isEmpty() { // a single number, on no round stride
			yield(jsonv.NewDecimal(limits.low.Rat))
			return
		}
		start := tighter(tighter(bound{Rat: stride}, grid.low, lower), grid.high, upper).Rat
		for i := range int64(2 * fewNumbers) {
			offset := big.NewRat((i+1)/2*(i%2*2-1), 1) // 0, 1, -1, 2, -2
			n := offset.Add(start, offset.Mul(offset, stride))
			if grid.holds(n) && !yield(jsonv.NewDecimal(n)) {
				return
			}
		}
	}
}

// stride returns a power of ten that fits several times into the interval.
func (i interval) stride() *big.Rat {
	stride := big.NewRat(1, 1)
	if i.low.Rat != nil && i.high.Rat != nil {
		room := new(big.Rat).Sub(i.high.Rat, i.low.Rat)
		for room.Quo(room, big.NewRat(4, 1)); room.Sign() > 0 && stride.Cmp(room) > 0; {
			stride.Quo(stride, big.NewRat(10, 1))
		}
	}
	return stride
}

// numberShapes compares two shapes of numbers.
func (c *comparer) numberShapes(a, b *shape) []finding {
	steps := finding{Difference: Difference{Kind: Constraint, Text: changed(stepWords(a), stepWords(b))}}
	if a.integer != b.integer {
		steps = typeFinding(typeName(a), typeName(b))
	}
	found := c.differ(steps, a, b, c.offStep)
	if steps.Kind == Type && found != nil { // zod 4 writes the widest bounds as part of the type
		a, b = a.edited(dropUnsafeBounds), b.edited(dropUnsafeBounds)
	}

	// Numbers off the common step are accounted for, so the bounds are compared on it.
	step := commonStep(a.step, b.step)
	x, y := a.interval(step), b.interval(step)
	var was, now []string
	for _, e := range [...]end{lower, upper} {
		if x.at(e).cuts(y.at(e), e) || y.at(e).cuts(x.at(e), e) {
			was, now = append(was, a.interval(nil).at(e).words(e)), append(now, b.interval(nil).at(e).words(e))
		}
	}
	if was == nil {
		return found
	}
	bounds := constraint(changed(strings.Join(was, " and "), strings.Join(now, " and ")))
	for _, f := range c.differ(bounds, a, b, func(from, to *shape) *evidence { return c.outOfBounds(from, to, step) }) {
		source, target := orient(c.role, a, b)
		f.harm = c.outOfBounds(source, target.edited(dropUnsafeBounds), step)
		found = append(found, f)
	}
	return found
}

func dropUnsafeBounds(c *constraints) {
	if !c.low.cuts(bound{Rat: big.NewRat(-maxSafeInteger, 1)}, lower) {
		c.low = bound{}
	}
	if !c.high.cuts(bound{Rat: big.NewRat(maxSafeInteger, 1)}, upper) {
		c.high = bound{}
	}
}

func stepWords(s *shape) string {
	if s.step == nil || s.integer && s.step.Cmp(big.NewRat(1, 1)) == 0 {
		return "no multipleOf"
	}
	return "multipleOf " + jsonv.NewDecimal(s.step).Brief()
}

// offStep returns the numbers of from that are off the step of to. A step is
// a multipleOf, and "integer" is a step of 1.
func (c *comparer) offStep(from, to *shape) *evidence {
	if isMultiple(from.step, to.step) {
		return nil
	}
	onStep := newShape(jsonv.Number)
	onStep.step = to.step
	if from.step == nil && !from.interval(nil).isFew(nil) {
		// Take a stride that is finer than both the step and the range.
		fine := new(big.Rat).Quo(to.step, big.NewRat(2, 1))
		for from.interval(fine).isEmpty() || from.interval(fine).isFew(nil) {
			fine.Quo(fine, big.NewRat(10, 1))
		}
		from = from.edited(func(c *constraints) { c.step = fine })
	}
	return c.outside(from, []*shape{onStep}, true)
}

// outOfBounds returns the numbers of from, on a step, that the bounds of to shut out.
func (c *comparer) outOfBounds(from, to *shape, step *big.Rat) *evidence {
	from = from.edited(func(c *constraints) { c.step = step })
	var all []*evidence
	for _, e := range [...]end{upper, lower} {
		if limit := to.interval(nil).at(e); limit.Rat != nil {
			all = append(all, c.anyValue(from.edited(limit.flipped().keeping(-e))))
		}
	}
	return merge(all...)
}
