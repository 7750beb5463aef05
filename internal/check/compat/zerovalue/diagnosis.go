package zerovalue

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
)

// A diagnosis says how a Go field breaks the schema, and how to mend it. The zero
// value stands for no fault.
type diagnosis struct {
	rule *contract.Rule
	// what completes a sentence whose subject is the Go field.
	what string
	fix  string
	// uncertain marks a value that the handler may well never send.
	uncertain bool
}

var (
	nilEmbedded = diagnosis{
		rule: zeroValue, what: "is an embedded pointer, and when it is nil its required fields are not sent",
		fix: "Embed the struct itself, or tag its fields omitempty and take them out of the schema's required list.",
	}
	noField = diagnosis{
		rule: wrongEncoding, what: "has no field for it, but the schema requires it",
		fix: "Add an exported field with that key in its json tag, or take the key out of the schema.",
	}
)

func unencodable(t reflect.Type) diagnosis {
	return diagnosis{
		rule: wrongEncoding, what: fmt.Sprintf("holds a %s, which encoding/json cannot encode", t),
		fix: `Tag that field json:"-", or give it a type that JSON has.`,
	}
}

func misnamed(m member, key string) diagnosis {
	return diagnosis{
		rule: wrongEncoding, what: fmt.Sprintf("is sent as %q, but the schema requires %q", m.field.Key, key),
		fix: fmt.Sprintf("Tag the field json:%q, or rename the property in the schema.", key),
	}
}

func undeclared(m member) diagnosis {
	if embedsStruct(m.field) {
		return diagnosis{
			rule: wrongEncoding, what: "is embedded with a json name, so it is sent as an object of its own, which the schema does not have",
			fix: "Give the field a Go name, or drop the json name: go-sdk infers the fields of every embedded struct as promoted.",
		}
	}
	return diagnosis{
		rule: wrongEncoding, what: "is sent, but the schema forbids it",
		fix: `Add the property to the schema, or tag the field json:"-".`,
	}
}

// sentNull judges a null that the schema refuses.
func sentNull(at location, s *applied.Set) diagnosis {
	const orOmit = ", or tag the field omitempty and make it optional in the schema."
	d := diagnosis{rule: zeroValue, uncertain: at.nesting > 0}
	switch t := at.value.Type(); {
	case isPlaceholder(at.value, s), at.nesting > 0 && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface || t == rawMessage()):
		return diagnosis{}
	case t == rawMessage():
		d.what, d.fix = "is a json.RawMessage, and a nil one", "Always set it"+orOmit
	case marshals(t):
		d.what, d.fix = "has its own marshaler, and its zero value", "Tag the field omitzero and make it optional in the schema."
		d.uncertain = true
	case t.Kind() == reflect.Map:
		d.what, d.fix = "is a map, and a nil map", fmt.Sprintf("Start it as %s{}", t)+orOmit
	case t.Kind() == reflect.Slice:
		d.what, d.fix = "is a slice, and a nil slice", fmt.Sprintf("Start it as %s{}", t)+orOmit
	case t.Kind() == reflect.Pointer:
		d.what, d.fix = "is a pointer, and a nil pointer", "Drop the pointer"+orOmit
	default:
		d.what, d.fix = "is an interface, and a nil one", "Give it a concrete type"+orOmit
		d.uncertain = true
	}
	d.what += " is sent as null, which the schema refuses"
	return d
}

// leftOut judges a field that is required, and was not sent.
func leftOut(at location, s *applied.Set) diagnosis {
	switch kind := at.value.Kind(); {
	case isPlaceholder(at.value, s):
		return diagnosis{}
	case at.field.Omittable():
		option := "omitempty"
		if !at.field.OmitEmpty {
			option = "omitzero"
		}
		return diagnosis{
			rule: zeroValue, what: "is tagged " + option + ", so it is not sent when empty, but the schema requires it",
			fix: "Drop " + option + " from the tag, or make the field optional in the schema.",
		}
	case kind == reflect.Pointer:
		return diagnosis{
			rule: zeroValue, what: "is a pointer, and is not sent when nil, but the schema requires it",
			fix: "Drop the pointer, or make the field optional in the schema.", uncertain: true,
		}
	case kind == reflect.Interface || marshals(at.value.Type()):
		return diagnosis{} // The type has no empty value that the handler could mean to send.
	}
	return diagnosis{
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
func wrongType(at location, sent *jsonv.Value, s *applied.Set) diagnosis {
	const orSchema = ", or set the field's type in the schema to %s."
	refused := fmt.Sprintf("is sent as a JSON %s, which the schema refuses", sent.Kind())
	d := diagnosis{rule: wrongEncoding, what: refused, fix: "Change the Go type" + orSchema}
	switch t := at.value.Type(); {
	case t == rawMessage():
		return ownEncoding(at, sent, s)
	case t == reflect.TypeFor[json.Number]():
		d.what, d.fix = "is a json.Number and "+refused, "Use int64 or float64"+orSchema
	case marshals(t):
		d.what = fmt.Sprintf("is a %s, which has its own marshaler, and %s", t, refused)
	case t.Kind() == reflect.Slice && sent.Kind() == jsonv.String:
		d.what = "is a []byte and is sent as a base64 string, which the schema refuses"
		d.fix = "Encode it yourself into a string field" + orSchema
	case at.field.Quoted && sent.Kind() == jsonv.String:
		d.what, d.fix = "is tagged ,string and "+refused, "Drop the option"+orSchema
	}
	d.fix = fmt.Sprintf(d.fix, sent.Kind())
	return d
}

// ownEncoding judges what a marshaler wrote. What a json.RawMessage holds is up
// to the handler, so only a schema that takes it for bytes is a fault.
func ownEncoding(at location, sent *jsonv.Value, s *applied.Set) diagnosis {
	if at.value.Type() == rawMessage() {
		if item := s.Item(0); !item.Is("integer") || item.Get("maximum").String() != "255" {
			return diagnosis{}
		}
		return diagnosis{
			rule: wrongEncoding, what: "is a json.RawMessage and is sent as the JSON that it holds, but the schema describes a list of bytes",
			fix: "Use a concrete type or map[string]any, or describe the JSON in the schema.",
		}
	}
	for _, m := range sent.Members() {
		if s.Member(m.Key).Forbidden() {
			return diagnosis{
				rule: wrongEncoding, what: fmt.Sprintf("has its own marshaler, which sends the key %q that the schema forbids", m.Key),
				fix: "Describe what MarshalJSON writes in the schema: one that is inferred has only the struct's fields.",
			}
		}
	}
	return diagnosis{}
}

func rawMessage() reflect.Type { return reflect.TypeFor[json.RawMessage]() }
