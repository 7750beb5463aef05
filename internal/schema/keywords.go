package schema

// A Holding is the way in which a keyword holds subschemas.
type Holding int

// The ways to hold subschemas.
const (
	HoldsNone Holding = iota // the value is data, or the keyword is unknown
	HoldsOne                 // a schema; for "items", a list of them as well
	HoldsList                // a list of schemas
	HoldsMap                 // schemas by name; "dependencies" mixes in lists of names
)

// Holds tells how a keyword holds subschemas, in any dialect.
func Holds(keyword string) Holding {
	switch keyword {
	case "items", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames",
		"not", "if", "then", "else", "contentSchema":
		return HoldsOne
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return HoldsList
	case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
		return HoldsMap
	}
	return HoldsNone
}

// HoldsDefinitions reports whether a keyword's subschemas apply to nothing
// unless a reference names them.
func HoldsDefinitions(keyword string) bool {
	return keyword == "$defs" || keyword == "definitions"
}

// InPlace reports whether a keyword's subschemas apply to the very value that
// their parent applies to, and not to one of its members or items.
func InPlace(keyword string) bool {
	switch keyword {
	case "$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies":
		return true
	}
	return false
}
