package schema

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A Violation is one way in which a value breaks a schema.
type Violation struct {
	// Path leads to the value as a person would write it: notes[0].due.
	Path string
	// Pointer is the JSON Pointer to the same value.
	Pointer string
	// Keyword is the one that refused it, such as "type" or "required".
	Keyword string
	// Message says how, without the path: "got null, want array".
	Message string
	// Missing are the properties that "required" asks for in vain.
	Missing []string
	// Fault names the violation in words that do not vary with the data: the
	// keyword, with the type or each property that it refuses, as in "type:null".
	Fault string
}

// violations flattens the library's verdict on value.
func violations(verdict error, value *jsonv.Value) []Violation {
	var failure *jsonschema.ValidationError
	if !errors.As(verdict, &failure) {
		return nil
	}
	printer := message.NewPrinter(language.English)
	var found []Violation
	for _, cause := range causes(failure) {
		keys := cause.InstanceLocation
		v := Violation{Path: value.PathTo(keys), Pointer: jsonv.Pointer("", keys...), Message: describe(cause, printer)}
		if path := cause.ErrorKind.KeywordPath(); len(path) > 0 {
			v.Keyword = path[0]
		}
		if required, ok := cause.ErrorKind.(*kind.Required); ok {
			v.Missing = required.Missing
		}
		v.Fault = faultOf(cmp.Or(v.Keyword, "refused"), cause.ErrorKind)
		found = append(found, v)
	}
	order := func(a, b Violation) int {
		return cmp.Or(strings.Compare(a.Pointer, b.Pointer), strings.Compare(a.Message, b.Message))
	}
	slices.SortFunc(found, order)
	return slices.CompactFunc(found, func(a, b Violation) bool { return order(a, b) == 0 })
}

func faultOf(keyword string, failure jsonschema.ErrorKind) string {
	var subjects []string
	switch k := failure.(type) {
	case *kind.Type:
		subjects = []string{k.Got}
	case *kind.Required:
		subjects = k.Missing
	case *kind.AdditionalProperties:
		subjects = k.Properties
	default:
		return keyword
	}
	return keyword + ":" + strings.Join(subjects, ","+keyword+":")
}

// causes returns the failures that a person would name. Of a union, that is the
// one branch which is meant for the value's type, or else the union itself.
func causes(failure *jsonschema.ValidationError) []*jsonschema.ValidationError {
	switch failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		var all []*jsonschema.ValidationError
		for _, cause := range failure.Causes {
			all = append(all, causes(cause)...)
		}
		return all
	case *kind.AnyOf, *kind.OneOf:
		var meant [][]*jsonschema.ValidationError
		for _, branch := range failure.Causes {
			inner := causes(branch)
			_, wrongType := inner[0].ErrorKind.(*kind.Type)
			if !wrongType || len(inner[0].InstanceLocation) > len(failure.InstanceLocation) {
				meant = append(meant, inner)
			}
		}
		if len(meant) == 1 {
			return meant[0]
		}
	}
	return []*jsonschema.ValidationError{failure}
}

func describe(failure *jsonschema.ValidationError, printer *message.Printer) string {
	switch k := failure.ErrorKind.(type) {
	case *kind.AnyOf:
		return "matches no branch of anyOf"
	case *kind.OneOf:
		if len(k.Subschemas) == 0 {
			return "matches no branch of oneOf"
		}
		return "matches more than one branch of oneOf"
	case *kind.FalseSchema:
		return "is not allowed"
	case *kind.RefCycle:
		return "meets a $ref that leads back to itself"
	case *kind.AdditionalProperties:
		slices.Sort(k.Properties) // they come in the order of a Go map
	}
	const longest = 200
	return text.Clip(failure.ErrorKind.LocalizedString(printer), longest)
}
