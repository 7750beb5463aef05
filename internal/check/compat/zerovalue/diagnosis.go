package zerovalue

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
)

// A habit is a way in which Go code comes to break a schema. The zero habit is
// no fault.
type habit struct {
	rule *contract.Rule
	// what completes a sentence whose subject is the Go field.
	what string
	fix  string
	// doubtful marks a value that the handler may well never send.
	doubtful bool
}

var (
	nilEmbedded = habit{
		rule: zeroValue, what: "is an embedded pointer, and when it is nil its required fields are not sent",
		fix: "Embed the struct itself, or tag its fields omitempty and take them out of the schema's required list.",
	}
	noField = habit{
		rule: wrongEncoding, what: "has no field for it, but the schema requires it",
		fix: "Add an exported field with that key in its json tag, or take the key out of the schema.",
	}
)

func unencodable(t reflect.Type) habit {
	return habit{
		rule: wrongEncoding, what: fmt.Sprintf("holds a %s, which encoding/json cannot encode", t),
		fix: `Tag that field json:"-", or give it a type that JSON has.`,
	}
}

func misnamed(m member, key string) habit {
	return habit{
		rule: wrongEncoding, what: fmt.Sprintf("is sent as %q, but the schema requires %q", m.field.Key, key),
		fix: fmt.Sprintf("Tag the field json:%q, or rename the property in the schema.", key),
	}
}

func undeclared(m member) habit {
	if embedsStruct(m.field) {
		return habit{
			rule: wrongEncoding, what: "is embedded with a json name, so it is sent as an object of its own, which the schema does not have",
			fix: "Give the field a Go name, or drop the json name: go-sdk infers the fields of every embedded struct as promoted.",
		}
	}
	return habit{
		rule: wrongEncoding, what: "is sent, but the schema forbids it",
		fix: `Add the property to the schema, or tag the field json:"-".`,
	}
}

// sentNull judges a null that the schema refuses.
func sentNull(at spot, s *applied.Set) habit {
	const orOmit = ", or tag the field omitempty and make it optional in the schema."
	h := habit{rule: zeroValue, doubtful: at.nesting > 0}
	switch t := at.value.Type(); {
	case isPlaceholder(at.value, s), at.nesting > 0 && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface || t == rawMessage()):
		return habit{}
	case t == rawMessage():
		h.what, h.fix = "is a json.RawMessage, and a nil one", "Always set it"+orOmit
	case marshals(t):
		h.what, h.fix = "has its own marshaler, and its zero value", "Tag the field omitzero and make it optional in the schema."
		h.doubtful = true
	case t.Kind() == reflect.Map:
		h.what, h.fix = "is a map, and a nil map", fmt.Sprintf("Start it as %s{}", t)+orOmit
	case t.Kind() == reflect.Slice:
		h.what, h.fix = "is a slice, and a nil slice", fmt.Sprintf("Start it as %s{}", t)+orOmit
	case t.Kind() == reflect.Pointer:
		h.what, h.fix = "is a pointer, and a nil pointer", "Drop the pointer"+orOmit
	default:
		h.what, h.fix = "is an interface, and a nil one", "Give it a concrete type"+orOmit
		h.doubtful = true
	}
	h.what += " is sent as null, which the schema refuses"
	return h
}

// leftOut judges a field that is required, and was not sent.
func leftOut(at spot, s *applied.Set) habit {
	switch kind := at.value.Kind(); {
	case isPlaceholder(at.value, s):
		return habit{}
	case at.field.Omittable():
		option := "omitempty"
		if !at.field.OmitEmpty {
			option = "omitzero"
		}
		return habit{
			rule: zeroValue, what: "is tagged " + option + ", so it is not sent when empty, but the schema requires it",
			fix: "Drop " + option + " from the tag, or make the field optional in the schema.",
		}
	case kind == reflect.Pointer:
		return habit{
			rule: zeroValue, what: "is a pointer, and is not sent when nil, but the schema requires it",
			fix: "Drop the pointer, or make the field optional in the schema.", doubtful: true,
		}
	case kind == reflect.Interface || marshals(at.value.Type()):
		return habit{} // The type has no empty value that the handler could mean to send.
	}
	return habit{
		rule: wrongEncoding, what: "is not sent, but the schema requires it",
		fix: "Give the field a key of its own: encoding/json drops all fields that share one.",
	}
}

// isPlaceholder reports whether v is a zero that the handler has to overwrite,
// as the schema would refuse it even if it were spelt out.
func isPlaceholder(v reflect.Value, s *applied.Set) bool {
	var empty *jsonv.Value
	switch {
	case marshals(v.Type()):
		return false
	case v.Kind() == reflect.String:
		empty = jsonv.NewString("")
	case v.Kind() == reflect.Slice:
		empty = jsonv.NewArray()
	case v.Kind() == reflect.Map:
		empty = jsonv.NewObject()
	case v.CanInt() || v.CanUint() || v.CanFloat():
		empty = jsonv.NewNumber("0")
	default:
		return false
	}
	return s.For(empty).AdmitsType(empty) && !s.Accepts(empty)
}

// wrongType judges a value of a JSON type that the schema has no room for.
func wrongType(at spot, sent *jsonv.Value, s *applied.Set) habit {
	const orSchema = ", or set the field's type in the schema to %s."
	refused := fmt.Sprintf("is sent as a JSON %s, which the schema refuses", sent.Kind())
	h := habit{rule: wrongEncoding, what: refused, fix: "Change the Go type" + orSchema}
	switch t := at.value.Type(); {
	case t == rawMessage():
		return ownEncoding(at, sent, s)
	case t == reflect.TypeFor[json.Number]():
		h.what, h.fix = "is a json.Number and "+refused, "Use int64 or float64"+orSchema
	case marshals(t):
		h.what = fmt.Sprintf("is a %s, which has its own marshaler, and %s", t, refused)
	case t.Kind() == reflect.Slice && sent.Kind() == jsonv.String:
		h.what = "is a []byte and is sent as a base64 string, which the schema refuses"
		h.fix = "Encode it yourself into a string field" + orSchema
	case at.field.Quoted && sent.Kind() == jsonv.String:
		h.what, h.fix = "is tagged ,string and "+refused, "Drop the option"+orSchema
	}
	h.fix = fmt.Sprintf(h.fix, sent.Kind())
	return h
}

// ownEncoding judges what a marshaler wrote. What a json.RawMessage holds is up
// to the handler, so only a schema that takes it for bytes is a fault.
func ownEncoding(at spot, sent *jsonv.Value, s *applied.Set) habit {
	if at.value.Type() == rawMessage() {
		if item := s.Item(0); !item.Is("integer") || item.Get("maximum").String() != "255" {
			return habit{}
		}
		return habit{
			rule: wrongEncoding, what: "is a json.RawMessage and is sent as the JSON that it holds, but the schema describes a list of bytes",
			fix: "Use a concrete type or map[string]any, or describe the JSON in the schema.",
		}
	}
	for _, m := range sent.Members() {
		if s.Member(m.Key).Forbidden() {
			return habit{
				rule: wrongEncoding, what: fmt.Sprintf("has its own marshaler, which sends the key %q that the schema forbids", m.Key),
				fix: "Describe what MarshalJSON writes in the schema: one that is inferred has only the struct's fields.",
			}
		}
	}
	return habit{}
}

func rawMessage() reflect.Type { return reflect.TypeFor[json.RawMessage]() }
