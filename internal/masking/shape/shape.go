// Package shape reduces an answer to its keys and types, for a call whose values
// always differ.
//
// A shape is written as an answer whose every value is masked, and reads back
// from that. All the items of a list merge into one of each type. Where they
// disagree, a key that only some have ends in " (optional)", and a member with
// several types is {"<any of>": [...]}.
package shape

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

const (
	optionalSuffix = " (optional)"
	anyOfKey       = "<any of>"
)

// The names of the forms that hold other values. That of a scalar is its JSON.
const (
	list   = "list"
	object = "object"
	held   = "text that holds JSON"
	null   = "null"
)

// A Shape is the forms that were seen at one place, by name. The items of an
// empty list have none.
type Shape map[string]*form

type form struct {
	inner Shape // of a list's items, or of held JSON

	objects int // how many were merged
	members map[string]*member
}

type member struct {
	shape Shape
	seen  int // in how many of the objects
}

// Of returns the one shape of some answers, each an object of "result" or "error".
func Of(answers ...*jsonv.Value) Shape {
	s := Shape{}
	for _, answer := range answers {
		s.add(answer, "", true)
	}
	return s
}

func (s Shape) form(name string) *form {
	if s[name] == nil {
		s[name] = &form{inner: Shape{}, members: map[string]*member{}}
	}
	return s[name]
}

// add merges the value of a key into s. The envelope is the part of an answer
// that the protocol lays down, whose own words are kept.
func (s Shape) add(v *jsonv.Value, key string, envelope bool) {
	switch {
	case v.Get(anyOfKey) != nil:
		for _, choice := range v.Get(anyOfKey).Items() {
			s.add(choice, key, envelope)
		}
	case v.Kind() == jsonv.Object:
		s.form(object).addObject(v, key == "", envelope)
	case v.Kind() == jsonv.Array:
		items := s.form(list).inner
		for _, item := range v.Items() {
			items.add(item, key, envelope)
		}
	case envelope && slices.Contains([]string{"isError", "resultType", "code", "type", "role"}, key):
		s.form(v.String())
	case envelope && key == "text" && textform.HeldJSON(v.Text()) != nil:
		s.form(held).inner.add(textform.HeldJSON(v.Text()), key, false)
	default:
		s.form(placeholder(v))
	}
}

func (f *form) addObject(v *jsonv.Value, isRoot, envelope bool) {
	f.objects++
	for _, m := range v.Members() {
		key, optional := strings.CutSuffix(m.Key, optionalSuffix)
		if f.members[key] == nil {
			f.members[key] = &member{shape: Shape{}}
		}
		if !optional {
			f.members[key].seen++
		}
		scalar := m.Value.Kind() < jsonv.Array || m.Value.Get(anyOfKey) != nil
		f.members[key].shape.add(m.Value, key, envelope && (isRoot || scalar || slices.Contains(textform.BlockKeys(), key)))
	}
}

// placeholder returns, as JSON, what stands for any value of a scalar's type.
func placeholder(v *jsonv.Value) string {
	switch kind, _, _ := masking.TypeOf(v); kind {
	case jsonv.Null:
		return null
	case jsonv.String:
		return `"<masked>"`
	default:
		return `"<masked as ` + kind.String() + `>"`
	}
}

// Keep adds to s what a recorded shape knows, and one answer cannot disprove:
// the items of a list that is empty today, the keys that are optional, and the
// other types of a value that has one of its recorded types, or null. So s equals
// the recorded shape exactly if its answer fits that.
//
// A list that was empty when it was recorded fits any items. With learn, those
// of s stay, to be recorded; without, they are dropped.
func (s Shape) Keep(recorded Shape, learn bool) {
	fits := true
	for name, f := range s {
		if was := recorded[name]; was != nil {
			f.keep(was, learn)
		} else if name != null {
			fits = false
		}
	}
	for name, was := range recorded {
		if s[name] == nil && (fits || name == null) {
			s[name] = was
		}
	}
}

func (f *form) keep(was *form, learn bool) {
	f.inner.Keep(was.inner, learn)
	if len(was.inner) == 0 && !learn {
		clear(f.inner)
	}
	for key, old := range was.members {
		now := f.members[key]
		if now != nil {
			now.shape.Keep(old.shape, learn)
			old = &member{now.shape, old.seen}
		}
		if old.seen < was.objects {
			f.members[key] = &member{shape: old.shape}
		}
	}
}

// Value returns the shape as an answer.
func (s Shape) Value() *jsonv.Value {
	values := s.values()
	if len(values) == 1 {
		return values[0]
	}
	return jsonv.NewObject(jsonv.Member{Key: anyOfKey, Value: jsonv.NewArray(values...)})
}

func (s Shape) values() (values []*jsonv.Value) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		switch f := s[name]; name {
		case list:
			values = append(values, jsonv.NewArray(f.inner.values()...))
		case held:
			values = append(values, jsonv.NewString(f.inner.Value().String()))
		case object:
			values = append(values, f.object())
		default:
			values = append(values, jsonv.Of([]byte(name)))
		}
	}
	return values
}

func (f *form) object() *jsonv.Value {
	var members []jsonv.Member
	for _, key := range slices.Sorted(maps.Keys(f.members)) {
		m := f.members[key]
		if m.seen < f.objects {
			key += optionalSuffix
		}
		members = append(members, jsonv.Member{Key: key, Value: m.shape.Value()})
	}
	return jsonv.NewObject(members...)
}
