package schemadiff

import (
	"slices"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// admits reports whether t takes v. The validator cannot be asked instead: terms
// mix subschemas of both sides, and it costs far more to start.
func (r *reader) admits(t *term, v *jsonv.Value) bool {
	if t == r.anything {
		return true
	}
	// A witness is built from the inside out, and tried again at each level.
	if known := t.lastTried; known.value == v {
		r.spend(known.steps) // which keeps a value that repeats its parts from growing without bound
		return known.admitted
	}
	branches, before := r.formOf(t).branches, r.steps
	admitted := slices.ContainsFunc(branches, func(b branch) bool { return r.fits(b.shape, v) })
	t.lastTried.value, t.lastTried.admitted, t.lastTried.steps = v, admitted, max(before-r.steps, 1)
	return admitted
}

func (r *reader) fitsAny(shapes []*shape, v *jsonv.Value) bool {
	return slices.ContainsFunc(shapes, func(s *shape) bool { return r.fits(s, v) })
}

func (r *reader) fits(s *shape, v *jsonv.Value) bool {
	r.spend(1 + len(v.Text())/256 + len(v.Members())/8)
	return v.Kind() == s.Kind && (!s.listed || s.lists(v)) && r.fitsKind(s, v) &&
		every(s.conditions, func(c *condition) bool { return r.holds(c, v) })
}

func (r *reader) fitsKind(s *shape, v *jsonv.Value) bool {
	switch s.Kind {
	case jsonv.Number:
		return s.fitsNumber(v)
	case jsonv.String:
		return s.size.holds(utf8.RuneCountInString(v.Text())) &&
			every(s.patterns, func(pattern string) bool { return r.matches(pattern, v.Text()) }) &&
			every(s.formats, func(format string) bool { return r.hasFormat(format, v) })
	case jsonv.Array:
		for i, item := range v.Items() {
			if !r.admits(r.item(s, i), item) {
				return false
			}
		}
		return s.size.holds(len(v.Items())) && (!s.unique || len(keySet(v.Items())) == len(v.Items()))
	case jsonv.Object:
		return s.size.holds(len(v.Members())) &&
			every(s.required, func(name *jsonv.Value) bool { return v.Get(name.Text()) != nil }) &&
			every(v.Members(), func(m jsonv.Member) bool {
				return r.admitsKey(s, m.Key) && r.admits(r.member(s, m.Key), m.Value)
			})
	}
	return true
}

func (r *reader) admitsKey(s *shape, name string) bool {
	return len(s.keys) == 0 || r.admits(r.keyTerm(s), jsonv.NewString(name))
}

func (r *reader) matches(source, text string) bool {
	r.spend(4 + len(text)/16)
	var err error
	if r.patterns[source] == nil {
		if r.patterns[source], err = schema.CompilePattern(source); err != nil {
			panic(abandoned("one of its patterns is not a regular expression"))
		}
	}
	matched, err := r.patterns[source].Match(text)
	if err != nil {
		panic(abandoned(err.Error()))
	}
	return matched
}

func (r *reader) hasFormat(format string, v *jsonv.Value) bool {
	if slices.Contains(formatExamples(format), v.Text()) {
		return true
	}
	if r.formats[format] == nil {
		r.formats[format] = schema.New(part{}.made("format", jsonv.NewString(format)).Value)
	}
	return r.validates(part{r.formats[format], r.formats[format].Root}, v)
}

// validates asks the validator about a subschema that is in its doc.
func (r *reader) validates(p part, v *jsonv.Value) bool {
	r.spend(200)
	violations, err := p.doc.ValidateAt(p.Value, v)
	if err != nil {
		panic(abandoned(err.Error()))
	}
	return len(violations) == 0
}

// liveOf returns the branches of t, less those that are seen to admit nothing.
func (r *reader) liveOf(t *term) []branch {
	if !t.liveKnown {
		all := r.formOf(t).branches
		t.live, t.liveKnown = all, true // which is what recursion sees meanwhile
		t.live = slices.DeleteFunc(slices.Clone(all), func(b branch) bool { return r.isEmpty(b.shape) })
	}
	return t.live
}

// isVoid reports that t is seen to admit nothing.
func (r *reader) isVoid(t *term) bool { return len(r.liveOf(t)) == 0 }

// isFree reports that t is seen to admit everything.
func (r *reader) isFree(t *term) bool {
	live := r.liveOf(t)
	return len(live) >= len(kinds) && every(kinds[:], func(kind jsonv.Kind) bool {
		return slices.ContainsFunc(ofKind(live, kind), (*shape).isPlain)
	})
}

// isEmpty reports that s is seen to admit nothing.
func (r *reader) isEmpty(s *shape) bool {
	r.spend(1)
	if s.listed || len(s.conditions) > 0 {
		if values, ok := r.enumerate(s); ok {
			return len(values) == 0
		}
	}
	switch s.Kind {
	case jsonv.Number:
		return s.interval(s.step).isEmpty()
	case jsonv.String:
		if len(s.patterns) > 0 && (len(s.patterns) > 1 || s.size != span{0, unlimited}) {
			return r.noString(s, nil)
		}
	case jsonv.Array:
		if slices.ContainsFunc(s.conditions, func(c *condition) bool {
			return c.counted != nil && c.count.min > 0 && (c.count.min > min(c.count.max, s.size.max) || r.isVoid(c.counted))
		}) {
			return true
		}
	case jsonv.Object:
		if slices.ContainsFunc(s.requiredNames(), func(name string) bool { return r.seenToForbid(s, name) }) {
			return true
		}
	}
	if s.size.min == 0 && len(s.formats) == 0 && len(s.required) <= s.size.max {
		return false
	}
	size := r.extent(s)
	return size.min > size.max
}

// seenToForbid is the opposite of allows, but takes a property that is too hard
// to read for allowed. The object that has it can then still be compared.
func (r *reader) seenToForbid(s *shape, name string) (forbids bool) {
	if t := r.member(s, name); !t.tooHard {
		t.tooHard = r.task(func() { forbids = !r.allows(s, name) }) != "" && t != r.anything
	}
	return forbids
}

// allows reports whether an object may have a property.
func (r *reader) allows(s *shape, name string) bool {
	return !r.isVoid(r.member(s, name)) && r.admitsKey(s, name)
}

// enumerate returns all the values of s, if they are listed or few.
func (r *reader) enumerate(s *shape) ([]*jsonv.Value, bool) {
	if s.counted {
		return s.admitted, true
	}
	values := s.values
	switch {
	case s.listed:
	case slices.ContainsFunc(s.conditions, (*condition).isBroken):
		return nil, false
	case s.Kind == jsonv.Null:
		values = []*jsonv.Value{jsonv.NewNull()}
	case s.Kind == jsonv.Bool:
		values = []*jsonv.Value{jsonv.NewBool(true), jsonv.NewBool(false)}
	case s.Kind == jsonv.Number && s.interval(s.step).isFew(s.step):
		values = slices.Collect(s.numbers())
	default:
		return nil, false
	}
	s.admitted = slices.DeleteFunc(slices.Clone(values), func(v *jsonv.Value) bool { return !r.fits(s, v) })
	s.counted = true
	return s.admitted, true
}

// extent returns the sizes that s allows, given its other keywords too.
func (r *reader) extent(s *shape) span {
	size := s.size
	switch s.Kind {
	case jsonv.String:
		for _, format := range s.formats {
			size = size.within(formatLengths(format))
		}
	case jsonv.Array:
		for i := range s.tupleLength() + 1 {
			if r.isVoid(r.item(s, i)) {
				size.max = min(size.max, i)
			}
		}
		if s.unique && s.tupleLength() == 0 {
			size.max = min(size.max, r.countOf(r.rest(s)))
		}
	case jsonv.Object:
		size.min = max(size.min, len(keySet(s.required)))
		if r.isClosed(s) {
			allowed := slices.DeleteFunc(slices.Clone(s.names()), func(name string) bool { return !r.allows(s, name) })
			size.max = min(size.max, len(allowed))
		}
	}
	return size
}

// countOf returns how many values t admits at most.
func (r *reader) countOf(t *term) int {
	count := 0
	for _, b := range r.liveOf(t) {
		values, ok := r.enumerate(b.shape)
		if !ok {
			return unlimited
		}
		count += len(values)
	}
	return count
}

// isClosed reports that an object has only the properties that it declares.
func (r *reader) isClosed(s *shape) bool { return r.isVoid(r.rest(s)) && len(s.keyPatterns()) == 0 }
