package compat

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

var strictOpenObject = &rule{
	Rule: contract.Rule{
		ID: "strict-open-object", Check: checkName, Severity: failure,
		Reason: "An object in the input allows properties that it does not declare.",
		Fix:    `Add "additionalProperties": false, and use a list of pairs in place of a map.`,
		BySDK: contract.SDKFixes{
			Go:         "Use a struct.",
			TypeScript: "Use z.strictObject.",
			Python:     "Give the model `model_config = ConfigDict(extra=\"forbid\")`.",
		},
		Evidence: evidence{
			{Client: openaiStrict, Severity: failure, Effect: "refuses the request", Source: "github/github-mcp-server#376", Date: "2025-05-05"},
			{Client: anthropicStrict, Severity: failure, Effect: "refuses the request", Source: claudeStrictSource, Date: readDate},
		},
	},
	input: func(p *pass, n node) {
		if n.hasType("object") && !n.Get("additionalProperties").IsFalse() {
			p.report(n.place(), "%s does not set additionalProperties to false", n.where())
		}
	},
}

var strictOptional = &rule{
	Rule: contract.Rule{
		ID: "strict-optional", Check: checkName, Severity: failure,
		Reason: "An object in the input has properties that are not required.",
		Fix:    "Require every property, and let those that may be empty admit null.",
		BySDK: contract.SDKFixes{
			Go:         "Use a pointer without omitempty.",
			TypeScript: "In zod, write .nullable() for .optional().",
			Python:     "Write `tag: str | None`, with no default.",
		},
		Evidence: evidence{
			{Client: openaiStrict, Severity: failure, Effect: "refuses the request", Source: openaiStrictSource, Date: openaiStrictDate},
		},
	},
	input: func(p *pass, n node) {
		if names := n.optional(); len(names) > 0 {
			p.report(n.place(), "%s does not require %q", n.where(), names).Fault = strings.Join(names, ",")
		}
	},
}

// optional returns the properties of n that it does not require.
func (n node) optional() []string {
	required := map[string]bool{}
	for _, name := range n.Get("required").Items() {
		required[name.Text()] = true
	}
	var names []string
	for _, m := range n.Get("properties").Members() {
		if !required[m.Key] {
			names = append(names, m.Key)
		}
	}
	return names
}

var strictKeyword = &rule{
	Rule: contract.Rule{
		ID: "strict-keyword", Check: checkName, Severity: failure,
		Reason: "The input uses a part of JSON Schema that constrained decoding lacks.",
		Fix:    "Say it in the description, and check it in the handler. Write anyOf for oneOf.",
		Evidence: evidence{
			{Client: openaiStrict, Severity: failure, Effect: "refuses the request", Source: openaiStrictSource, Date: openaiStrictDate},
			{Client: anthropicStrict, Severity: failure, Effect: "refuses the request", Source: claudeStrictSource, Date: readDate},
		},
	},
	input: func(p *pass, n node) {
		var byOpenAI, byAnthropic []string
		if p.clients.has(openaiStrict) {
			byOpenAI = refusedByOpenAI(n)
		}
		if p.clients.has(anthropicStrict) {
			byAnthropic = refusedByAnthropic(n)
		}
		if all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(byOpenAI, byAnthropic)))); len(all) > 0 {
			p.reportFor(hit{openaiStrict: byOpenAI != nil, anthropicStrict: byAnthropic != nil}, n.place(), "%s uses %s", n.where(), strings.Join(all, ", ")).Fault = strings.Join(all, ",")
		}
	},
}

func refusedByOpenAI(n node) []string {
	refused := present(n.Value, "allOf", "oneOf", "not", "dependentRequired", "dependentSchemas", "if", "then", "else")
	return append(refused, n.formatOutside(strictFormats...)...)
}

// strictFormats are those that both strict modes know.
var strictFormats = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}

func (n node) formatOutside(known ...string) []string {
	if format := n.Get("format"); format != nil && n.hasType("string") && !slices.Contains(known, format.Text()) {
		return []string{"format " + format.Brief()}
	}
	return nil
}

func refusedByAnthropic(n node) []string {
	refused := present(n.Value, "oneOf", "not", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "maxItems", "uniqueItems", "contains", "minContains", "maxContains")
	refused = append(refused, n.formatOutside(append([]string{"uri"}, strictFormats...)...)...)
	isContainer := func(v *jsonv.Value) bool { return v.Kind() == jsonv.Object || v.Kind() == jsonv.Array }
	isComposed := func(v *jsonv.Value) bool { return present(v, "$ref", "anyOf", "allOf") != nil }
	least, all, features := n.Get("minItems"), n.Get("allOf").Items(), n.features()
	_, unresolved := n.part.Resolve(n.Value)
	for what, used := range map[string]bool{
		"minItems above 1":                  least != nil && least.String() != "0" && least.String() != "1",
		"an object or list as a value":      slices.ContainsFunc(n.Get("enum").Items(), isContainer) || isContainer(n.Get("const")),
		"anyOf beside type or properties":   n.Get("anyOf") != nil && present(n.Value, "type", "properties") != nil,
		"allOf around $ref or a combinator": len(all) > 1 && slices.ContainsFunc(all, isComposed),
		"a backreference":                   features.Backreference,
		"a word boundary":                   features.WordBoundary,
		"an external $ref":                  errors.Is(unresolved, schema.ErrRemote),
		"recursion":                         n.recurses(),
	} {
		if used {
			refused = append(refused, what)
		}
	}
	return refused
}

// recurses reports whether n refers to a schema on the way to it.
func (n node) recurses() bool {
	target := n.Target()
	for at := n.use(); at != nil && target != nil; at = at.Parent {
		if at.Value == target.Value {
			return true
		}
	}
	return false
}

var strictSize = &rule{
	Rule: contract.Rule{
		ID: "strict-size", Check: checkName, Severity: failure,
		Reason: "The input schema is too large or too deep for constrained decoding.",
		Fix:    "Flatten or split the input, and check long lists of values in the handler.",
		Evidence: evidence{
			{Client: openaiStrict, Severity: failure, Effect: "refuses the request", Source: openaiStrictSource, Date: openaiStrictDate},
		},
	},
	tool: func(p *pass, t *tool) {
		var properties, levels, values, characters, longEnum int
		for _, n := range t.input.used {
			if n.Keyword == "properties" || schema.HoldsDefinitions(n.Keyword) {
				characters += utf8.RuneCountInString(n.Key)
			}
			enum := n.Get("enum").Items()
			properties, values = properties+len(n.Get("properties").Members()), values+len(enum)
			characters += textLength(enum...) + textLength(n.Get("const"))
			if len(enum) > 250 {
				longEnum = max(longEnum, textLength(enum...))
			}
			levels = max(levels, n.level())
		}
		reportExcess(p, t.input.place(), "input", []measure{
			{"properties", properties, 5000},
			{"levels of objects", levels, 10},
			{"enum values", values, 1000},
			{"characters in names and values", characters, 120_000},
			{"characters in one enum of over 250 values", longEnum, 15_000},
		})
	},
}

func textLength(values ...*jsonv.Value) (n int) {
	for _, v := range values {
		n += utf8.RuneCountInString(v.Text())
	}
	return n
}

// level counts the objects on the way to n, through references.
func (n node) level() (objects int) {
	for at := n.use(); at != nil; at = at.Parent {
		if at.Keyword == "properties" {
			objects++
		}
	}
	return objects
}

var strictRequest = &rule{
	Rule: contract.Rule{
		ID: "strict-request", Check: checkName, Severity: failure,
		Reason: "The tools together pass what one request may hold in strict mode.",
		Fix:    "Require more of the arguments, or use strict mode for fewer tools at a time.",
		Evidence: evidence{
			{Client: anthropicStrict, Severity: failure, Effect: "refuses the request", Source: claudeStrictSource, Date: readDate},
		},
	},
	server: func(p *pass) {
		var optional, unions int
		for i, listed := range p.Tools {
			for _, n := range readTool(i, listed).input.used {
				optional += len(n.optional())
				if n.Keyword == "properties" && (n.Get("anyOf") != nil || len(n.Get("type").Items()) > 1) {
					unions++
				}
			}
		}
		reportExcess(p, contract.Place{In: contract.InServer}, "the server", []measure{
			{"tools", len(p.Tools), 20}, {"optional arguments", optional, 24}, {"arguments with a union type", unions, 16},
		})
	},
}

// A measure is how much there is of something, and how much there may be.
type measure struct {
	of           string
	count, limit int
}

func reportExcess(p *pass, place contract.Place, subject string, measures []measure) {
	for _, m := range measures {
		if m.count > m.limit {
			p.report(place, "%s has %d %s, over the limit of %d", subject, m.count, m.of, m.limit).Fault = m.of
		}
	}
}
