package compat

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

var typeList = &rule{
	Rule: contract.Rule{
		ID: "type-list", Check: checkName, Severity: failure,
		Reason: "The type of an argument is a list.",
		Fix:    "Give one type, or use anyOf.",
		BySDK: contract.SDKFixes{
			Go:         "Null is inferred for every slice and pointer; core.InputSchemaFor[In]() gives a schema without it.",
			TypeScript: "In zod, write .optional() for .nullable().",
		},
		Evidence: evidence{
			{Client: geminiLegacy, Severity: failure, Effect: "refuses the request", Source: "aoci-spec/aoci-code#61", Date: "2026-09-17"},
		},
	},
	covers: []string{"input-nullable"},
	input: func(p *pass, n node) {
		if types := n.Get("type"); types.Kind() == jsonv.Array {
			p.report(n.place(), "%s has the type %s", n.where(), types.Brief())
		}
	},
}

var enumNotString = &rule{
	Rule: contract.Rule{
		ID: "enum-not-string", Check: checkName, Severity: failure,
		Reason: "An argument has an enum value that is not a string.",
		Fix:    "Use strings, or give a range and name the values in the description.",
		Evidence: evidence{
			{Client: geminiLegacy, Severity: failure, Effect: "refuses the request", Source: geminiAPISource, Date: geminiDate},
		},
	},
	input: func(p *pass, n node) {
		values := n.Get("enum").Items()
		if i := slices.IndexFunc(values, func(v *jsonv.Value) bool { return v.Kind() != jsonv.String }); i >= 0 {
			p.report(n.place(), "%s has %s in its enum", n.where(), values[i].Brief())
		}
	},
}

var legacyKeyword = &rule{
	Rule: contract.Rule{
		ID: "legacy-keyword", Check: checkName, Severity: warning,
		Reason: "The input uses $schema or additionalProperties, which most hosts remove, but not all.",
		Fix:    "Remove the keyword, if the SDK lets you.",
		BySDK: contract.SDKFixes{
			Go:         "go-sdk sets additionalProperties on every struct.",
			TypeScript: "With zod 4, pass `z.object({…}).meta({$schema: undefined})` as inputSchema.",
		},
		Evidence: evidence{
			{Client: geminiLegacy, Severity: warning, Effect: "refuses the request if it gets them", Source: "GetStream/Vision-Agents#513", Date: "2026-04"},
		},
	},
	tool: func(p *pass, t *tool) {
		for _, n := range t.input.used {
			if keywords := present(n.Value, "$schema", "additionalProperties"); keywords != nil {
				p.report(n.place(), "%s uses %s", n.where(), strings.Join(keywords, " and ")).Fault = strings.Join(keywords, ",")
				return // one generator wrote them all
			}
		}
	},
}

var legacyName = &rule{
	Rule: contract.Rule{
		ID: "legacy-name", Check: checkName, Severity: warning,
		Reason: "The name of an argument is not an identifier of at most 64 letters, digits and _.",
		Fix:    "Rename the argument.",
		Evidence: evidence{
			{Client: geminiLegacy, Severity: warning, Effect: "documents that limit, but is not known to enforce it", Source: geminiAPISource, Date: geminiDate},
		},
	},
	input: func(p *pass, n node) {
		if n.isRootProperty() && (len(n.Key) > 64 || strings.ContainsFunc(n.Key, text.NotAlnumOr("_")) || strings.IndexAny(n.Key, "0123456789") == 0) {
			p.report(n.place(), "%s has a name that is not an identifier", n.where())
		}
	},
}

var refSiblings = &rule{
	Rule: contract.Rule{
		ID: "ref-siblings", Check: checkName, Severity: warning,
		Reason: "A $ref in the input has keywords beside it, other than description and default.",
		Fix:    "Move the keywords into the definition, or write the schema in place.",
		Evidence: evidence{
			{Client: geminiLegacy, Severity: warning, Effect: "is reported to refuse the request", Source: "anomalyco/opencode#12295", Date: "2026-02"},
		},
	},
	input: func(p *pass, n node) {
		if n.Get("$ref") != nil && len(n.Members()) > len(present(n.Value, "$ref", "description", "default")) {
			p.report(n.place(), "%s has other keywords beside $ref", n.where())
		}
	},
}
