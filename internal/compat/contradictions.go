package compat

import (
	"math/big"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/compat/fields"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

var defaultInvalid = &rule{
	Rule: contract.Rule{
		ID: "default-invalid", Check: check, Severity: warning,
		Reason: "A schema refuses its own default, so a model or client that fills it in makes an invalid call.",
		Fix:    "Correct the default, or remove it. An optional argument needs no default of null.",
	},
	input: checkDefault, output: checkDefault,
}

func checkDefault(p *pass, n node) {
	value := n.Get("default")
	if value == nil {
		return
	}
	// The validator is slow to find its way to many places in one large schema,
	// so a subschema that can stand alone does.
	doc := n.part.alone(n.Value)
	s := doc.Root
	doc.Walk(func(inner *schema.Node) bool {
		if schema.Ref(inner.Value) != nil {
			doc, s = n.part.Doc, n.Value
		}
		return true
	})
	if reason := n.part.refusal(doc, s, value); reason != "" {
		p.report(n.place(), "%s refuses its own default %s: %s", n.where(), value.Brief(), reason)
	}
}

// alone returns a subschema as a schema of its own, in the same dialect.
func (p *part) alone(s *jsonv.Value) *schema.Doc {
	doc := schema.New(s)
	doc.Dialect = p.Dialect
	return doc
}

// refusal says why a subschema of doc refuses a value, if it does. A part that
// once gives no verdict is not asked again: it may have taken until a timeout.
func (p *part) refusal(doc *schema.Doc, s, value *jsonv.Value) string {
	if p.noVerdict {
		return ""
	}
	violations, err := doc.ValidateAt(s, value)
	p.noVerdict = err != nil
	if len(violations) == 0 {
		return ""
	}
	return violations[0].Message
}

var enumInvalid = &rule{
	Rule: contract.Rule{
		ID: "enum-invalid", Check: check, Severity: warning,
		Reason: "A schema offers a value that its other keywords refuse, so a model is invited to make an invalid call.",
		Fix:    "Remove the value, or make the type and the constraints admit it.",
	},
	input: checkEnum, output: checkEnum,
}

func checkEnum(p *pass, n node) {
	values := n.Get("enum").Items()
	if constant := n.Get("const"); constant != nil {
		values = []*jsonv.Value{constant}
	}
	if len(values) == 0 || n.part.OnlyRef(n.Value) {
		return
	}
	// Validating against the enum as well would take time for each pair of values.
	var constraints []jsonv.Member
	for _, m := range n.Members() {
		if schema.Holds(m.Key) == schema.HoldsNone && !strings.HasPrefix(m.Key, "$") && (m.Key != "enum" || len(values) == 1) {
			constraints = append(constraints, m)
		}
	}
	doc := n.part.alone(jsonv.NewObject(constraints...))
	for _, value := range values {
		if reason := n.part.refusal(doc, doc.Root, value); reason != "" {
			p.report(n.place(), "%s refuses its own value %s: %s", n.where(), value.Brief(), reason)
			return
		}
	}
}

var requiredUndeclared = &rule{
	Rule: contract.Rule{
		ID: "required-undeclared", Check: check, Severity: warning,
		Reason: "A schema requires a property that it does not declare. A model cannot know what to send, and VS Code drops the requirement.",
		Fix:    "Declare the property, or take it out of required. It is often left over from a rename.",
	},
	input: checkRequired, output: checkRequired,
}

func checkRequired(p *pass, n node) {
	for _, required := range n.Get("required").Items() {
		name := required.Text()
		if required.Kind() != jsonv.String || n.Get("properties").Get(name) != nil {
			continue
		}
		set := n.fields()
		isMap := set == nil || set.Open && (len(set.Names) == 0 || n.Get("patternProperties") != nil)
		if !isMap && !set.Declares(name) {
			place := n.place()
			place.Path = jsonv.FieldPath(place.Path, name)
			p.report(place, "%s is required, but not declared", place.Where())
		}
	}
}

// fields returns what n and the branches around it declare for one object. It
// returns nil where n only tests for members, and asks for none.
func (n node) fields() *fields.Set {
	top := n.use()
	for ; schema.InPlace(top.Keyword); top = top.Parent {
		if top.Keyword == "not" || top.Keyword == "if" {
			return nil
		}
	}
	if top.Keyword == "contains" {
		return nil
	}
	if n.part.fields == nil {
		n.part.fields = map[*jsonv.Value]*fields.Set{}
	}
	if n.part.fields[top.Value] == nil {
		n.part.fields[top.Value] = fields.Of(top)
	}
	return n.part.fields[top.Value]
}

var boundsCrossed = &rule{
	Rule: contract.Rule{
		ID: "bounds-crossed", Check: check, Severity: warning,
		Reason: "A lower bound is past the upper one, so no value is valid.",
		Fix:    "Correct the bounds.",
	},
	input: checkBounds, output: checkBounds,
}

var boundPairs = [...]struct{ lower, upper string }{
	{"minimum", "maximum"}, {"minimum", "exclusiveMaximum"}, {"exclusiveMinimum", "maximum"}, {"exclusiveMinimum", "exclusiveMaximum"},
	{"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"}, {"minContains", "maxContains"},
}

func checkBounds(p *pass, n node) {
	if !slices.ContainsFunc(n.Members(), func(m jsonv.Member) bool { return m.Value.Kind() == jsonv.Number }) {
		return
	}
	for _, pair := range boundPairs {
		lower, upper := n.Get(pair.lower), n.Get(pair.upper)
		if lower == nil || upper == nil {
			continue
		}
		exclusive := strings.HasPrefix(pair.lower, "exclusive") || strings.HasPrefix(pair.upper, "exclusive")
		if crossed(lower.Rat(), upper.Rat(), exclusive) {
			p.report(n.place(), "%s has %s %s and %s %s", n.where(), pair.lower, lower.Brief(), pair.upper, upper.Brief())
			return
		}
	}
}

func crossed(lower, upper *big.Rat, exclusive bool) bool {
	return lower != nil && upper != nil && (lower.Cmp(upper) > 0 || exclusive && lower.Cmp(upper) == 0)
}

var emptyOnly = &rule{
	Rule: contract.Rule{
		ID: "object-empty-only", Check: check, Severity: warning,
		Reason: "An object declares no property and allows no other, so it admits only {}. That is seldom meant: it is usually a map whose schema was closed.",
		Fix: "Set additionalProperties to the schema of the values, or declare the properties. " +
			"In Go, a struct with no exported fields is inferred so.",
	},
	input: checkEmptyOnly, output: checkEmptyOnly,
}

func checkEmptyOnly(p *pass, n node) {
	if !n.Get("additionalProperties").IsFalse() || len(n.Get("properties").Members()) > 0 || !n.hasType("object") {
		return
	}
	// Some APIs use {} as a marker, and spell that out with nothing more to say.
	marker := n.Get("properties") != nil && present(n.Value, "description", "propertyNames") == nil
	meant := marker || present(n.Value, "patternProperties", "maxProperties") != nil
	if !meant && !n.isEmptyCase() && n.place().Path != "" {
		p.report(n.place(), "%s admits only {}", n.where())
	}
}

// isEmptyCase reports whether n is a branch of a union that has other objects.
func (n node) isEmptyCase() bool {
	if n.Keyword != "anyOf" && n.Keyword != "oneOf" {
		return false
	}
	set := n.fields()
	return set == nil || len(set.Names) > 0
}
