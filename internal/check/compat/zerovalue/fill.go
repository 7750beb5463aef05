package zerovalue

import (
	"encoding/json"
	"net"
	"reflect"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/jsonfields"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// The limits on the values that are made of one type.
const (
	maxLevels  = 16     // of lists, maps and pointers within each other
	maxRepeats = 2      // of one type within itself
	maxFilled  = 10_000 // fields and items in one value
)

// valuesOf returns the zero value of t, and then values with one more level of
// lists, maps and pointers filled in each. The last has no zero left, so that
// it shows what omitempty hides.
func valuesOf(t reflect.Type, doc *schema.Doc) []reflect.Value {
	var values []reflect.Value
	add := func(levels int, nonzero bool) *filler {
		f := &filler{doc: doc, nonzero: nonzero, within: map[reflect.Type]int{}}
		v := reflect.New(t).Elem()
		f.element(v, levels)
		values = append(values, v)
		return f
	}
	for levels := 0; ; levels++ {
		if f := add(levels, false); !f.deeper || f.filled > maxFilled || levels == maxLevels {
			add(levels, true)
			return values
		}
	}
}

// A filler makes one value.
type filler struct {
	doc     *schema.Doc
	nonzero bool                 // scalars are set as well
	within  map[reflect.Type]int // the lists, maps and pointers that are being filled
	filled  int
	deeper  bool // something was left nil for want of levels
}

// fill sets the given number of levels in v, and reports whether v then encodes.
func (f *filler) fill(v reflect.Value, levels int) bool {
	f.filled++
	if marshals(v.Type()) && v.Kind() != reflect.Pointer && v.Kind() != reflect.Interface {
		return f.fillMarshaler(v)
	}
	return f.byKind(v, levels)
}

func (f *filler) byKind(v reflect.Value, levels int) bool {
	ok := true
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range jsonfields.Of(v.Type()).List {
			ok = (f.field(v, field.Index, levels) || field.Omittable()) && ok
		}
	case reflect.Array:
		for i := range min(v.Len(), maxFilled) {
			ok = f.element(v.Index(i), levels) && ok
		}
	case reflect.Pointer, reflect.Slice, reflect.Map:
		f.container(v, levels)
	default:
		if f.nonzero {
			setScalar(v)
		}
	}
	return ok
}

// field fills the field at an index of a struct. Each embedded pointer on the
// way to it takes one level.
func (f *filler) field(v reflect.Value, index []int, levels int) bool {
	for _, i := range index {
		if v.Kind() == reflect.Pointer {
			if levels--; levels < 0 {
				f.deeper = true
				return true
			}
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		// This can be set even if it embeds an unexported type.
		v = reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
	}
	return f.fill(v, levels)
}

// element is fill for the root or for an item. A pointer there is never left
// nil: a handler that has nothing to add adds no item.
func (f *filler) element(v reflect.Value, levels int) bool {
	if v.Kind() != reflect.Pointer {
		return f.fill(v, levels)
	}
	f.container(v, levels+1)
	return !v.IsNil()
}

// container gives a pointer, slice or map one element, if there is one that
// encodes and the limits allow.
func (f *filler) container(v reflect.Value, levels int) {
	t := v.Type()
	if f.within[t] == maxRepeats || f.filled > maxFilled {
		return
	}
	if levels == 0 {
		f.deeper = true
		return
	}
	f.within[t]++
	defer func() { f.within[t]-- }()
	element := reflect.New(t.Elem()).Elem()
	switch {
	case !f.element(element, levels-1):
	case t.Kind() == reflect.Pointer:
		v.Set(element.Addr())
	case t.Kind() == reflect.Slice:
		v.Set(reflect.Append(v, element))
	default:
		if key := reflect.New(t.Key()).Elem(); f.element(key, 0) && key.Comparable() {
			v.Set(reflect.MakeMap(t))
			v.SetMapIndex(key, element)
		}
	}
}

func setScalar(v reflect.Value) {
	switch {
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	case v.CanFloat():
		v.SetFloat(1)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString("1") // which suits a json.Number too
	}
}

// fillMarshaler sets a value that has its own marshaler. That may well refuse a zero,
// which must not hide the faults of other fields, so it is offered others.
func (f *filler) fillMarshaler(v reflect.Value) bool {
	if f.nonzero && setExample(v) || encodes(v) {
		return true
	}
	full := filler{doc: f.doc, nonzero: true, within: f.within, filled: f.filled}
	full.byKind(v, 1)
	f.filled = full.filled
	if encodes(v) {
		return true
	}
	found := false
	f.doc.Walk(func(n *schema.Node) bool {
		for _, value := range schema.Listed(n.Value) {
			found = found || decode(value, v) && encodes(v)
		}
		return !found
	})
	if !found {
		v.SetZero()
	}
	return found
}

// setExample gives a value other than zero to the types with a marshaler for
// which one is known.
func setExample(v reflect.Value) bool {
	switch p := v.Addr().Interface().(type) {
	case *json.RawMessage:
		*p = json.RawMessage(`{"a":1}`)
	case *time.Time:
		*p = time.Unix(0, 0).UTC()
	case *net.IP:
		*p = net.IPv6loopback
	default:
		setScalar(v)
		if v.IsZero() || !encodes(v) {
			v.SetZero()
			return false
		}
	}
	return true
}

func encodes(v reflect.Value) bool {
	_, err := catchPanic(func() (json.RawMessage, error) { return json.Marshal(v.Addr().Interface()) })
	return err == nil
}

func decode(value *jsonv.Value, into reflect.Value) bool {
	_, err := catchPanic(func() (json.RawMessage, error) { return nil, json.Unmarshal(value.Raw(), into.Addr().Interface()) })
	return err == nil
}
