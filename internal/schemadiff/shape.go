package schemadiff

import (
	"math"
	"math/big"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// kinds lists the JSON types, in the order in which examples are sought.
var kinds = [...]jsonv.Kind{jsonv.String, jsonv.Number, jsonv.Bool, jsonv.Object, jsonv.Array, jsonv.Null}

// unlimited is the end of a span that has none. No message holds a longer value.
const unlimited = math.MaxInt32 - 1

// A span is a range of counts, with both its ends.
type span struct{ min, max int }

func (s span) holds(n int) bool { return s.min <= n && n <= s.max }

func (s span) within(limits span) span { return span{max(s.min, limits.min), min(s.max, limits.max)} }

// A shape is the values of one JSON type that meet all of some constraints.
type shape struct {
	constraints
	// The rest is worked out on demand.
	label    string
	declared []string
	needed   map[string]*jsonv.Value
	valueSet map[string]bool
	tagSets  map[string]*shape
	admitted []*jsonv.Value
	counted  bool // admitted is set
}

type constraints struct {
	Kind   jsonv.Kind
	source part // where it is written, if anywhere

	listed     bool // by enum or const
	values     []*jsonv.Value
	size       span // in characters, items or properties
	conditions []*condition

	integer   bool // by name; step says what that means
	step      *big.Rat
	low, high bound

	patterns, formats []string

	layers   []*layer
	unique   bool
	required []*jsonv.Value
	keys     []part // of propertyNames
}

// A layer is what one subschema says of the items of an array, or of the
// members of an object. Its rest applies to those that it does not mention.
type layer struct {
	doc                  *schema.Doc
	prefix               []*jsonv.Value
	properties, patterns *jsonv.Value
	rest                 *jsonv.Value
}

func newShape(kind jsonv.Kind) *shape {
	return &shape{constraints: constraints{Kind: kind, size: span{0, unlimited}}}
}

func conditional(kind jsonv.Kind, conditions ...*condition) *shape {
	s := newShape(kind)
	s.conditions = slices.Clip(conditions)
	return s
}

// edited returns a copy of s with some constraints changed.
func (s *shape) edited(edit func(*constraints)) *shape {
	c := &shape{constraints: s.constraints}
	edit(&c.constraints)
	return c
}

// sized returns those values of s whose size is within limits.
func (s *shape) sized(limits span) *shape {
	return s.edited(func(c *constraints) { c.size = c.size.within(limits) })
}

// isPlain reports that s has no constraint but its type.
func (s *shape) isPlain() bool {
	return !s.listed && s.size == span{0, unlimited} && !s.unique &&
		s.step == nil && s.low.Rat == nil && s.high.Rat == nil &&
		len(s.conditions)+len(s.patterns)+len(s.formats)+len(s.layers)+len(s.required)+len(s.keys) == 0
}

// meet returns the values that two shapes of one type share. It gives back one
// of the two where it can, so that a definition stays one shape wherever used.
func (r *reader) meet(a, b *shape) *shape {
	switch {
	case a == b, b.isPlain() && (!a.isPlain() || b.source.Value == nil):
		return a
	case a.isPlain():
		return b
	}
	r.spend(4 + len(a.values) + len(a.required) + len(b.required) + len(a.layers)*len(b.layers) + len(a.conditions)*len(b.conditions))
	s := a.sized(b.size)
	if s.source.Value == nil {
		s.source = b.source
	}
	if a.listed && b.listed {
		s.values = slices.DeleteFunc(slices.Clone(a.values), func(v *jsonv.Value) bool { return !b.lists(v) })
	} else if b.listed {
		s.listed, s.values = true, b.values
	}
	s.integer, s.step = a.integer || b.integer, commonStep(a.step, b.step)
	s.low, s.high = tighter(a.low, b.low, lower), tighter(a.high, b.high, upper)
	s.patterns, s.formats = join(a.patterns, b.patterns), join(a.formats, b.formats)
	s.conditions, s.layers, s.keys = join(a.conditions, b.conditions), join(a.layers, b.layers), join(a.keys, b.keys)
	s.unique, s.required = a.unique || b.unique, slices.Clip(a.required)
	for _, name := range b.required {
		if a.requirement(name.Text()) == nil {
			s.required = append(s.required, name)
		}
	}
	return s
}

// within returns the parts of some shapes that t admits too.
func (r *reader) within(t *term, shapes ...*shape) []*shape {
	var met []*shape
	for _, s := range shapes {
		for _, other := range ofKind(r.liveOf(t), s.Kind) {
			if both := r.meet(s, other); !r.isEmpty(both) {
				met = append(met, both)
			}
		}
	}
	return met
}

// lists reports whether v is among the values of s.
func (s *shape) lists(v *jsonv.Value) bool {
	const scanLimit = 8
	if len(s.values) <= scanLimit {
		return slices.ContainsFunc(s.values, func(w *jsonv.Value) bool { return jsonv.Equal(v, w) })
	}
	if s.valueSet == nil {
		s.valueSet = keySet(s.values)
	}
	return s.valueSet[v.Key()]
}

func keySet(values []*jsonv.Value) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, v := range values {
		set[v.Key()] = true
	}
	return set
}

// requirement returns the entry of "required" that names a property, or nil.
func (s *shape) requirement(name string) *jsonv.Value {
	if s.needed == nil && len(s.required) > 0 {
		s.needed = make(map[string]*jsonv.Value, len(s.required))
		for _, entry := range s.required {
			s.needed[entry.Text()] = entry
		}
	}
	return s.needed[name]
}

func (s *shape) requiredNames() []string { return mapped(s.required, (*jsonv.Value).Text) }

// names returns the declared properties, in order.
func (s *shape) names() []string {
	if s.declared == nil {
		for _, l := range s.layers {
			for _, m := range l.properties.Members() {
				s.declared = append(s.declared, m.Key)
			}
		}
		if len(s.layers) > 1 {
			s.declared = distinct(s.declared)
		}
	}
	return s.declared
}

// declaration returns the first subschema that declares a property, if any does.
func (s *shape) declaration(name string) part {
	for _, l := range s.layers {
		if sub := l.properties.Get(name); sub != nil {
			return part{l.doc, sub}
		}
	}
	return part{}
}

// keyPatterns returns the patterns of patternProperties.
func (s *shape) keyPatterns() []string {
	var patterns []string
	for _, l := range s.layers {
		for _, m := range l.patterns.Members() {
			patterns = append(patterns, m.Key)
		}
	}
	return distinct(patterns)
}

// member returns what applies to the property of an object that has a given name.
func (r *reader) member(s *shape, name string) *term {
	r.spend(len(s.layers))
	t := r.anything
	for _, l := range s.layers {
		mentioned := l.properties.Get(name) != nil
		t = t.and(part{l.doc, l.properties.Get(name)})
		for _, m := range l.patterns.Members() {
			if r.matches(m.Key, name) {
				t, mentioned = t.and(part{l.doc, m.Value}), true
			}
		}
		if !mentioned {
			t = t.and(part{l.doc, l.rest})
		}
	}
	return t
}

// item returns what applies to one item of an array.
func (r *reader) item(s *shape, i int) *term {
	t := r.anything
	for _, l := range s.layers {
		if i < len(l.prefix) {
			t = t.and(part{l.doc, l.prefix[i]})
		} else {
			t = t.and(part{l.doc, l.rest})
		}
	}
	return t
}

// rest returns what applies past a tuple, or to a property that nothing mentions.
func (r *reader) rest(s *shape) *term { return r.item(s, unlimited) }

// keyTerm returns what the names of properties must be.
func (r *reader) keyTerm(s *shape) *term {
	t := r.anyString
	for _, p := range s.keys {
		t = t.and(p)
	}
	return t
}

func (s *shape) tupleLength() int {
	n := 0
	for _, l := range s.layers {
		n = max(n, len(l.prefix))
	}
	return n
}
