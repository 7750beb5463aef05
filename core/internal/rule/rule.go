// Package rule compiles a JSON Schema 2020-12 into a form that judges a
// jsontree.Value in one pass.
//
// It exists beside google/jsonschema-go because a tool's caller needs what that
// validator does not give: every problem and not the first, in words that never
// vary and never quote the value, with formats asserted as clients assert them.
// The keywords that track what other keywords evaluated are left to the library.
package rule

import (
	"regexp"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// Schema is a compiled schema. It is safe for concurrent use.
type Schema struct {
	root        *rule
	rules       []*rule // root and every subschema
	hasDefaults bool
}

// rule is a compiled schema or subschema.
type rule struct {
	pointer string // where it is in the document
	source  *jsontree.Value

	never      bool
	types      typeSet
	assertions []assertion
	fallback   *jsontree.Value // the default

	properties    map[string]*rule
	propertyOrder []string
	required      []string
	patterned     []patternRule
	additional    *rule
	names         *rule
	prefix        []*rule
	items         *rule

	// These apply to the same value as the rule itself.
	also       []*rule // $ref and allOf
	choices    []choice
	conditions []condition

	// library judges the keywords in libraryKeywords.
	library *assertion
}

// An assertion is a keyword that needs no subschema.
type assertion struct {
	kinds   typeSet // of the values that it applies to
	holds   func(*jsontree.Value) bool
	message string
}

type patternRule struct {
	pattern *regexp.Regexp
	rule    *rule
}

// A choice is an anyOf or a oneOf.
type choice struct {
	branches  []*rule
	exclusive bool
}

// A condition is an if, and also stands for not, dependentRequired and
// dependentSchemas. Either outcome may be nil.
type condition struct{ when, then, otherwise *rule }

// itemRules appends the rules for item i of v to rules, and reports whether the
// item is a declared property.
func (r *rule) itemRules(rules []*rule, v *jsontree.Value, i int) (_ []*rule, declared bool) {
	if v.Kind == jsontree.Object {
		return r.memberRules(rules, v.Items[i].Key)
	}
	if i < len(r.prefix) {
		return append(rules, r.prefix[i]), false
	}
	return appendRules(rules, r.items), false
}

func (r *rule) memberRules(rules []*rule, key string) (_ []*rule, declared bool) {
	before, property := len(rules), r.properties[key]
	if property != nil {
		rules = append(rules, property)
	}
	for _, p := range r.patterned {
		if p.pattern.MatchString(key) {
			rules = append(rules, p.rule)
		}
	}
	if len(rules) == before {
		rules = appendRules(rules, r.additional)
	}
	return rules, property != nil
}

// alternatives returns the rules that may apply to the same value as r, beside
// those in r.also, which always do.
func (r *rule) alternatives() []*rule {
	var rules []*rule
	for _, c := range r.choices {
		rules = append(rules, c.branches...)
	}
	for _, c := range r.conditions {
		rules = appendRules(rules, c.then, c.otherwise)
	}
	return rules
}

// appendRules appends those of more that are not nil.
func appendRules(rules []*rule, more ...*rule) []*rule {
	for _, r := range more {
		if r != nil {
			rules = append(rules, r)
		}
	}
	return rules
}
