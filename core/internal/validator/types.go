package validator

import (
	"strings"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// typeSet is the value of a type keyword: a bit for each jsontree.Kind, and one
// for integers.
type typeSet uint8

const (
	nulls    typeSet = 1 << jsontree.Null
	booleans typeSet = 1 << jsontree.Boolean
	numbers  typeSet = 1 << jsontree.Number
	texts    typeSet = 1 << jsontree.String
	arrays   typeSet = 1 << jsontree.Array
	objects  typeSet = 1 << jsontree.Object
	integers         = objects << 1
	anyType          = integers - 1
)

// typeNames are in the order of typeSet's bits.
var typeNames = [...]string{"null", "boolean", "number", "string", "array", "object", "integer"}

func (s typeSet) admits(v *jsontree.Value) bool {
	return s&(1<<v.Kind) != 0 || s&integers != 0 && v.IsInteger()
}

// String names the types in prose: "a string or an integer".
func (s typeSet) String() string {
	var names []string
	for bit, name := range typeNames {
		switch {
		case s&(1<<bit) == 0:
		case name == "null":
			names = append(names, name)
		case strings.ContainsRune("aio", rune(name[0])):
			names = append(names, "an "+name)
		default:
			names = append(names, "a "+name)
		}
	}
	return strings.Join(names, " or ")
}

// mismatch says why s does not admit v.
func (s typeSet) mismatch(v *jsontree.Value) string {
	switch {
	case s == anyType&^nulls:
		return "must not be null"
	case v.Kind == jsontree.Number && s&integers != 0:
		return "must be " + s.String() + ", not a fraction"
	default:
		return "must be " + s.String() + ", not " + typeSet(1<<v.Kind).String()
	}
}
