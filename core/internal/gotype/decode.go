package gotype

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
	"github.com/mcpsnap/mcpsnap/internal/jsonfields"
)

// maxIntegerDigits bounds a big.Int, which takes quadratic time to read.
const maxIntegerDigits = 1000

// Decode stores tree in the value that target points to, as encoding/json would,
// except that keys match by case, 1.0 and 1e2 are integers, and a number in an
// interface is a json.Number. It adds each part that does not fit to the report,
// and stores nothing if the report has any problem, new or old.
func Decode(tree *jsontree.Value, target any, report *jsontree.Report) {
	prepare(tree, reflect.TypeOf(target), report)
	if report.Count() > 0 {
		return
	}
	if err := tree.Unmarshal(target); err != nil {
		report.Add(explain(err))
	}
}

// prepare edits v so that encoding/json reads it as Decode promises, and tries each
// part that can fail on its own: encoding/json would name only the first.
func prepare(v *jsontree.Value, t reflect.Type, report *jsontree.Report) {
	t, err := indirect(t)
	if err != nil {
		report.AddFirst(err.Error())
		return
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[big.Int]():
		if !spellInteger(v, maxIntegerDigits) {
			report.AddFirst(fmt.Sprintf("must be an integer of at most %d digits", maxIntegerDigits))
		}
	case codecsOf(t).decode != byKind:
		tryDecode(v, t, report)
	case kind == reflect.Interface, kind == reflect.Bool && v.Kind == jsontree.Boolean:
	case kind == reflect.String && v.Kind == jsontree.String:
	case isInteger(kind) && v.IsInteger():
		spellInteger(v, len("18446744073709551615")) // a longer one is out of range as it stands
		checkRange(v.Literal, t, report)
	case isFloat(kind) && v.Kind == jsontree.Number:
		if _, err := strconv.ParseFloat(v.Literal, t.Bits()); err != nil {
			report.AddFirst("is out of range")
		}
	case kind == reflect.Struct && v.Kind == jsontree.Object:
		prepareFields(v, jsonfields.Of(t), report)
	case kind == reflect.Map && v.Kind == jsontree.Object,
		(kind == reflect.Slice || kind == reflect.Array) && v.Kind == jsontree.Array:
		prepareItems(v, t, report)
	default:
		tryDecode(v, t, report)
	}
}

// prepareFields drops the members that match no field exactly, or encoding/json would
// store "LIMIT", which the schema did not check, in the field "limit".
func prepareFields(object *jsontree.Value, fields *jsonfields.Fields, report *jsontree.Report) {
	kept := object.Items[:0]
	for i := range object.Items {
		member := &object.Items[i]
		f := fields.ByKey[member.Key]
		if f == nil {
			continue
		}
		report.EnterKey(f.Key, true)
		prepareField(f, member, report)
		report.Leave()
		kept = append(kept, *member)
	}
	object.Items = kept
}

// prepareField is prepare for the value of a field, which may be written inside a string.
func prepareField(f *jsonfields.Field, v *jsontree.Value, report *jsontree.Report) {
	switch t := jsonfields.Pointee(f.Type); {
	case !f.Quoted || v.Kind != jsontree.String || codecsOf(t).decode != byKind:
		prepare(v, f.Type, report)
	case isInteger(t.Kind()):
		checkRange(v.Text(), t, report)
	default:
		if inner, err := jsontree.Parse([]byte(v.Text())); err == nil {
			prepare(&inner, t, report)
		} else {
			report.AddFirst("must hold a value written as JSON")
		}
	}
}

func prepareItems(v *jsontree.Value, t reflect.Type, report *jsontree.Report) {
	if t.Kind() == reflect.Array && len(v.Items) > t.Len() {
		report.AddFirst(fmt.Sprintf("must have at most %d items", t.Len()))
	}
	for i := range v.Items {
		report.Enter(v, i, false)
		if t.Kind() == reflect.Map && t.Key() != reflect.TypeFor[string]() {
			entry := jsontree.Value{Kind: jsontree.Object, Items: []jsontree.Value{{Key: v.Items[i].Key}}}
			if entry.Unmarshal(reflect.New(reflect.MapOf(t.Key(), reflect.TypeFor[any]())).Interface()) != nil {
				report.AddFirst("is not an allowed key")
			}
		}
		prepare(&v.Items[i], t.Elem(), report)
		report.Leave()
	}
}

// spellInteger writes an integer in plain digits, and reports whether it could.
func spellInteger(v *jsontree.Value, maxDigits int) bool {
	if v.Kind != jsontree.Number {
		return false
	}
	digits, ok := v.Decimal().Integer(int64(maxDigits))
	if ok {
		v.Literal = digits
	}
	return ok
}

func checkRange(digits string, t reflect.Type, report *jsontree.Report) {
	unused := 64 - t.Bits()
	if isSigned(t.Kind()) {
		if _, err := strconv.ParseInt(digits, 10, t.Bits()); err != nil {
			report.AddFirst(fmt.Sprintf("must be from %d to %d", int64(math.MinInt64)>>unused, int64(math.MaxInt64)>>unused))
		}
	} else if _, err := strconv.ParseUint(digits, 10, t.Bits()); err != nil {
		report.AddFirst(fmt.Sprintf("must be from 0 to %d", uint64(math.MaxUint64)>>unused))
	}
}

// tryDecode decodes v on its own. An unmarshaler never sees what the schema has refused.
func tryDecode(v *jsontree.Value, t reflect.Type, report *jsontree.Report) {
	if report.Covers() {
		return
	}
	if err := v.Unmarshal(reflect.New(t).Interface()); err != nil {
		report.Add(explain(err))
	}
}

// explain words a decoding error for a caller who knows nothing of Go's types.
func explain(err error) string {
	if mismatch := new(json.UnmarshalTypeError); errors.As(err, &mismatch) {
		return "is of the wrong type"
	}
	return "is not valid: " + err.Error()
}
