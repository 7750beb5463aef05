package compat

import (
	"math/big"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
)

var requiredUndeclared = &rule{
	Rule: contract.Rule{
		ID: "required-undeclared", Check: checkName, Severity: warning,
		Reason: "A schema requires a property that it does not declare. A model cannot know what to send, and VS Code drops the requirement.",
		Fix:    "Declare the property, or take it out of required. It is often left over from a rename.",
	},
	input: checkRequired, output: checkRequired,
}

func checkRequired(p *pass, n node) {
	if kind := n.Get("properties").Kind(); kind != jsonv.Absent && kind != jsonv.Object {
		return // schema-invalid speaks
	}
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
func (n node) fields() *applied.Fields {
	if n.part.fields == nil {
		n.part.fields = applied.Index{}
	}
	return n.part.fields.Around(n.use())
}

var boundsCrossed = &rule{
	Rule: contract.Rule{
		ID: "bounds-crossed", Check: checkName, Severity: warning,
		Reason: "A lower bound is past the upper one, so no value is valid.",
		Fix:    "Correct the bounds.",
	},
	covers: []string{"default-invalid", "enum-invalid"},
	input:  checkBounds, output: checkBounds,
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
		least, most := lower.Rat(), upper.Rat()
		if least == nil || most == nil {
			continue
		}
		openBelow, openAbove := strings.HasPrefix(pair.lower, "exclusive"), strings.HasPrefix(pair.upper, "exclusive")
		if n.hasType("integer") && !n.hasType("number") {
			least, openBelow = nextWhole(least, openBelow), false
		}
		if order := least.Cmp(most); order > 0 || order == 0 && (openBelow || openAbove) {
			p.report(n.place(), "%s has %s %s and %s %s", n.where(), pair.lower, lower.Brief(), pair.upper, upper.Brief()).Fault = pair.lower
			return
		}
	}
}

// nextWhole returns the least integer that keeps to a lower bound.
func nextWhole(bound *big.Rat, exclusive bool) *big.Rat {
	if bound.IsInt() && !exclusive {
		return bound
	}
	floor := new(big.Int).Div(bound.Num(), bound.Denom())
	return new(big.Rat).SetInt(floor.Add(floor, big.NewInt(1)))
}

var emptyOnly = &rule{
	Rule: contract.Rule{
		ID: "object-empty-only", Check: checkName, Severity: warning,
		Reason: "An object declares no property and allows no other, so it admits only {}. That is seldom meant: it is usually a map whose schema was closed.",
		Fix:    "Set additionalProperties to the schema of the values, or declare the properties.",
		BySDK: contract.SDKFixes{
			Go:         "A struct with no exported fields is inferred so.",
			TypeScript: "For a map, write z.record(z.string(), Value) and not z.object({}).",
			Python:     "For a map, write dict[str, Value].",
		},
	},
	input: checkEmptyOnly, output: checkEmptyOnly,
}

func checkEmptyOnly(p *pass, n node) {
	closed := n.Get("additionalProperties").IsFalse() ||
		n.Get("unevaluatedProperties").IsFalse() && isLeaf(n.With("unevaluatedProperties", nil).With("properties", nil))
	if !closed || len(n.Get("properties").Members()) > 0 || !n.hasType("object") || len(n.Get("required").Items()) > 0 {
		return // with a required name, required-undeclared speaks
	}
	// Some APIs use {} as a marker within a larger value, and have no more to say of it.
	marker := n.Get("properties") != nil && present(n.Value, "description", "propertyNames") == nil && !n.isRootProperty()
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
