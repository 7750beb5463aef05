package probe

import (
	"math/big"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

const (
	// probeWord is a string that no enum has, and a key that no schema declares.
	probeWord = "mcpsnap_probe"
	// noMatch is a string that few patterns and no format take.
	noMatch = "not valid!"
	// farPosition is an index or an id that is likely to be past the last one.
	farPosition = "9999"
)

// A leniency is the healthy way in which a server might take a value that its
// schema forbids.
type leniency int

const (
	none       leniency = iota
	clamping            // it brings a number within its bounds
	coercing            // it converts the value to the right type
	defaulting          // it treats the argument as left out
	stripping           // it drops the unknown key
)

// A change is another value for a location. Whether the schema allows it is for the
// validator to say.
type change struct {
	value    *jsonv.Value // nil leaves the argument out
	leniency leniency
}

// changes returns the values to try at s, the tamest first. On a tool that may
// write, it leaves booleans alone and picks no other member of an enum.
func (s *location) changes(readOnly bool) []change {
	if s.parent == nil {
		return s.unknownKey()
	}
	var all []change
	add := func(l leniency, values ...*jsonv.Value) {
		for _, v := range values {
			if v != nil {
				all = append(all, change{v, l})
			}
		}
	}
	choices := s.schemas.Choices()
	if !readOnly && (s.schemas.Is("boolean") || s.madeUp && choices != nil) {
		return nil
	}
	if s.madeUp {
		add(none, s.value)
	}
	if s.parent.value.Kind() == jsonv.Object {
		all = append(all, change{nil, when(s.schemas.Get("default") != nil, defaulting)})
	}
	if readOnly {
		for _, choice := range choices[:min(len(choices), maxChoices)] {
			if harmless(choice, s.schemas) {
				add(none, choice)
			}
		}
		if choices == nil {
			add(none, s.unfamiliar()...)
		}
	}
	if choices == nil && (s.schemas.Is("number") || s.schemas.Is("integer")) {
		add(clamping, s.numbers()...)
		add(coercing, s.fraction())
	}
	if choices == nil && s.schemas.Is("string") {
		add(when(!s.required, coercing), jsonv.NewString(""))
		add(none, s.strings()...)
	}
	if s.schemas.Is("array") {
		add(none, s.arrays()...)
	}
	if s.schemas.Is("object") && s.schemas.Required() == nil {
		add(none, jsonv.NewObject())
	}
	add(none, s.outsideEnum())
	add(coercing, s.wrongType())
	add(max(coercing, when(!s.required, defaulting)), jsonv.NewNull())
	return append(all, s.unknownKey()...)
}

// unfamiliar returns allowed values that lead a handler off its usual path: the
// other boolean, a word that matches nothing, and a position past the end. A large
// number of any other kind might be a count or a delay, and is not sent.
func (s *location) unfamiliar() []*jsonv.Value {
	var values []*jsonv.Value
	switch words := text.Words(s.path); s.value.Kind() {
	case jsonv.Bool:
		values = append(values, jsonv.NewBool(!s.value.IsTrue()))
	case jsonv.String:
		if !isAddress(s.value, s.schemas) {
			values = append(values, jsonv.NewString(probeWord))
		}
	case jsonv.Number:
		if len(words) > 0 && (isPosition(words[len(words)-1]) || words[0] == "min") {
			values = append(values, jsonv.NewNumber(farPosition))
		}
	}
	return slices.DeleteFunc(values, func(v *jsonv.Value) bool { return !s.schemas.Accepts(v) })
}

func isPosition(word string) bool {
	switch word {
	case "id", "ids", "index", "idx", "position", "pos", "offset", "skip", "page", "line", "row", "column", "rank":
		return true
	}
	return false
}

func when(condition bool, l leniency) leniency {
	if condition {
		return l
	}
	return none
}

func (s *location) lists(value *jsonv.Value) bool {
	return slices.ContainsFunc(s.schemas.Choices(), func(choice *jsonv.Value) bool { return jsonv.Equal(choice, value) })
}

// outsideEnum returns a value of the enum's own type that the enum lacks.
func (s *location) outsideEnum() *jsonv.Value {
	members := s.schemas.Choices()
	if len(members) == 0 {
		return nil
	}
	if members[0].Kind() != jsonv.Number {
		return jsonv.NewString(probeWord)
	}
	n := big.NewRat(1, 1)
	for s.lists(jsonv.NewDecimal(n)) {
		n.Add(n, big.NewRat(1, 1))
	}
	return jsonv.NewDecimal(n)
}

// wrongType returns a value that the location has no type for. It prefers those
// that no server could convert to what it wants.
func (s *location) wrongType() *jsonv.Value {
	for _, v := range []*jsonv.Value{jsonv.NewString(probeWord), jsonv.NewObject(), jsonv.NewArray()} {
		if !s.schemas.AdmitsType(v) {
			return v
		}
	}
	return nil
}

func (s *location) unknownKey() []change {
	closed := s.schemas.Member(probeWord).Forbidden() || s.schemas.Get("unevaluatedProperties").IsFalse()
	if s.value.Kind() != jsonv.Object || !closed {
		return nil
	}
	return []change{{s.value.With(probeWord, jsonv.NewString(probeWord)), stripping}}
}

// numbers returns those on both sides of each bound, zero and a negative one.
func (s *location) numbers() (values []*jsonv.Value) {
	step := big.NewRat(1, 1)
	if !s.schemas.Is("integer") {
		step = big.NewRat(1, 1000)
	}
	for _, keyword := range [...]string{"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"} {
		bound := s.schemas.Get(keyword).Rat()
		if !withinLimit(bound) {
			continue
		}
		if s.schemas.Is("integer") {
			bound.SetInt(new(big.Int).Quo(bound.Num(), bound.Denom()))
		}
		inside, outside := new(big.Rat).Sub(bound, step), new(big.Rat).Add(bound, step)
		if strings.HasSuffix(keyword, "inimum") {
			inside, outside = outside, inside
		}
		values = append(values, jsonv.NewDecimal(inside), jsonv.NewDecimal(bound), jsonv.NewDecimal(outside))
	}
	if unit := s.schemas.Get("multipleOf").Rat(); withinLimit(unit) {
		values = append(values, jsonv.NewDecimal(unit), jsonv.NewDecimal(new(big.Rat).Add(unit, step)))
	}
	return append(values, jsonv.NewNumber("0"), jsonv.NewNumber("-1"))
}

// fraction returns a number that is not whole, near the location's own.
func (s *location) fraction() *jsonv.Value {
	n := s.value.Rat()
	if !withinLimit(n) {
		n = big.NewRat(1, 1)
	}
	return jsonv.NewDecimal(n.Add(n, big.NewRat(1, 2)))
}

// sizes returns those on both sides of the two bounds, up to a limit.
func (s *location) sizes(least, most string, limit int64) (sizes []int) {
	for outward, keyword := range [...]string{least, most} {
		if n := s.schemas.Get(keyword).Rat(); n != nil && n.IsInt() && n.Sign() > 0 && n.Cmp(big.NewRat(limit, 1)) <= 0 {
			size := int(n.Num().Int64())
			sizes = append(sizes, size, size+2*outward-1)
		}
	}
	return sizes
}

// strings returns the location's text at the edges of its length, and one against
// its pattern or format. An address is never cut or stretched, as it would then
// name another host or person. No text is cut to a part of itself either: that
// could be most of a secret, which reports would no longer recognise.
func (s *location) strings() (values []*jsonv.Value) {
	if !isAddress(s.value, s.schemas) {
		letters := []rune(s.value.Text())
		if len(letters) == 0 || strings.ContainsAny(s.value.Text(), `/\.:*`) { // A path, cut short, is a whole folder.
			letters = []rune{'a'}
		}
		for _, n := range s.sizes("minLength", "maxLength", maxLength) {
			kept := letters
			if n < len(letters) {
				kept = letters[:1]
			}
			values = append(values, jsonv.NewString(string(resize(kept, n))))
		}
	}
	if s.schemas.Get("pattern") != nil || s.schemas.Get("format") != nil {
		values = append(values, jsonv.NewString(noMatch))
	}
	return values
}

// arrays returns the location's list emptied, at the edges of its length, and with
// a repeat where items must differ.
func (s *location) arrays() []*jsonv.Value {
	values := []*jsonv.Value{jsonv.NewArray()}
	items := s.value.Items()
	if len(items) == 0 {
		item := example(s.schemas.Item(0))
		if item == nil {
			return values
		}
		items = []*jsonv.Value{item}
	}
	for _, n := range s.sizes("minItems", "maxItems", maxItems) {
		values = append(values, jsonv.NewArray(resize(items, n)...))
	}
	if s.schemas.Get("uniqueItems").IsTrue() {
		values = append(values, jsonv.NewArray(resize(items, len(items)+1)...))
	}
	return values
}

// resize cuts a list to n elements, or repeats its last one.
func resize[T any](list []T, n int) []T {
	return slices.Concat(list[:min(n, len(list))], slices.Repeat(list[len(list)-1:], max(n-len(list), 0)))
}
