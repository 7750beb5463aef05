package compat

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

var refArgument = &rule{
	Rule: contract.Rule{
		ID: "ref-argument", Check: checkName, Severity: warning,
		Reason: "An argument that is an object or a list has only a $ref, and no type of its own.",
		Fix:    "Write the schema in place.",
		BySDK: contract.SDKFixes{
			TypeScript: "zod 4 refers to a schema that has .meta({id}), and zod 3 to one that a tool uses twice: drop the id, or build the schema anew for each use.",
			Python:     "Take the model's fields as arguments of their own.",
			FastMCP:    "fastmcp 3 does that for every model that is not recursive.",
		},
		Evidence: evidence{
			{Client: claude, Severity: warning, Effect: "is reported to send such an argument as a string of JSON in Claude Code", Source: "anthropics/claude-code#18260", Date: "2026-01-15"},
		},
	},
	input: func(p *pass, n node) {
		if !n.isRootProperty() || n.Get("type") != nil || n.Target() == nil || n.recurses() {
			return
		}
		target := n.Target().Value
		structured := slices.ContainsFunc(slices.Concat([]*jsonv.Value{target}, target.Get("anyOf").Items(), target.Get("oneOf").Items()), func(s *jsonv.Value) bool {
			return schema.HasType(s, "object") || schema.HasType(s, "array") || s != target && schema.Ref(s) != nil
		})
		// Python's mcp parses such a string before it validates.
		if structured && p.SDK() != contract.PythonMCP {
			p.report(n.place(), "%s is only a $ref", n.where())
		}
	},
}

var formatUnknown = &rule{
	Rule: contract.Rule{
		ID: "format-unknown", Check: checkName, Severity: warning,
		Reason: "The output schema has a format that validators do not know, so it checks nothing.",
		Fix:    "Remove the format, and say the same with bounds, a pattern or the description.",
		BySDK:  contract.SDKFixes{Python: "pydantic gives Path the format path, and UUID4 uuid4: use str and UUID."},
		Evidence: evidence{
			{Client: typescript, Severity: warning, Effect: "prints a warning for each such field whenever it lists the tools, in v1", Source: typescript1Source, Date: readDate},
		},
	},
	tool: func(p *pass, t *tool) {
		reported := map[string]bool{} // one generator wrote them all
		for _, n := range t.output.used {
			if format := n.Get("format"); format.Kind() == jsonv.String && !ajvKnows(format.Text()) && !reported[format.Text()] {
				reported[format.Text()] = true
				p.report(n.place(), "%s has the format %s", n.where(), format.Brief()).Fault = format.Text()
			}
		}
	},
}

// ajvKnows reports whether ajv-formats has a format.
func ajvKnows(format string) bool {
	return slices.Contains(strictFormats, format) || slices.Contains([]string{
		"iso-time", "iso-date-time", "uri", "uri-reference", "uri-template", "url", "regex", "json-pointer", "json-pointer-uri-fragment",
		"relative-json-pointer", "byte", "int32", "int64", "float", "double", "password", "binary",
	}, format)
}

var propertiesMisplaced = &rule{
	Rule: contract.Rule{
		ID: "properties-on-non-object", Check: checkName, Severity: warning,
		Reason: "An argument has keywords for an object, but a type that is not one, so they mean nothing.",
		Fix:    `Make the type "object", or remove the keywords. On an array they belong inside items.`,
		Evidence: evidence{
			{Client: gemini, Severity: warning, Effect: "has refused every request through some hosts", Source: "anomalyco/opencode#11889", Date: "2026-02-03"},
			{Client: geminiLegacy, Severity: failure, Effect: "refuses the request", Source: "anomalyco/opencode#11889", Date: "2026-02-03"},
		},
	},
	input: func(p *pass, n node) {
		if n.isRoot() || len(n.Get("properties").Members()) == 0 && len(n.Get("required").Items()) == 0 {
			return
		}
		if types := n.Get("type"); types != nil && !n.hasType("object") {
			p.report(n.place(), "%s has type %s, and %s", n.where(), types.Brief(), strings.Join(present(n.Value, "properties", "required"), " and "))
		}
	},
}
