package compat

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

var booleanSchema = &rule{
	Rule: contract.Rule{
		ID: "boolean-schema", Check: checkName, Severity: warning,
		Reason: "The schema of a nested argument or of a list's items is true or false.",
		Fix:    anyFix,
		BySDK:  anyBySDK,
		Evidence: evidence{
			{Client: codex, Severity: warning, Effect: "takes the value for a string", Source: codexSchemaSource, Date: readDate},
		},
	},
	covers: []string{"untyped-field"},
	input: func(p *pass, n node) {
		if n.Kind() != jsonv.Bool || n.isRootProperty() {
			return
		}
		rewritten := slices.Contains([]string{"properties", "items", "anyOf", "oneOf", "allOf", "$defs", "definitions"}, n.Keyword)
		if closesTuple := n.Keyword == "items" && n.IsFalse(); rewritten && !closesTuple {
			p.report(n.place(), "%s has the schema %s", n.where(), n.Value)
		}
	},
}

const zodTupleFix = "Replace z.tuple with z.array(z.number()).length(2), or with a z.object."

var arrayWithoutItems = &rule{
	Rule: contract.Rule{
		ID: "array-without-items", Check: checkName, Severity: failure,
		Reason: "An argument is an array whose items have no schema.",
		Fix:    `Add "items", even beside prefixItems.`,
		BySDK: contract.SDKFixes{
			MCPGo:      "Pass an option such as mcp.WithStringItems() to mcp.WithArray.",
			TypeScript: zodTupleFix + " With zod 3, z.array(z.any()) loses its items too: name their type.",
			Python:     "Replace tuple[float, float] with `Annotated[list[float], Field(min_length=2, max_length=2)]`, or with a model.",
		},
		Evidence: evidence{
			{Client: vscode, Severity: failure, Effect: "fails every chat request", Source: vscodeChatSource, Date: vscodeChatDate},
			{Client: openai, Severity: warning, Effect: "is reported to refuse the request", Source: "garrytan/gbrain#806", Date: "2026-05"},
			{Client: codex, Severity: warning, Effect: "takes the items for strings", Source: codexSchemaSource, Date: readDate},
			{Client: geminiLegacy, Severity: warning, Effect: "is reported to refuse the request", Source: "anomalyco/opencode#48073", Date: "2026-09"},
		},
	},
	input: func(p *pass, n node) {
		items := n.Get("items")
		if items != nil && !items.IsFalse() || !n.hasType("array") || n.isRoot() {
			return
		}
		// VS Code sees only the plain type, and only along these keywords.
		seen := n.Get("type").Text() == "array" && n.under("properties", "items", "dependencies", "patternProperties",
			"additionalProperties", "anyOf", "allOf", "oneOf", "not", "if", "then", "else", "contains")
		p.reportFor(hit{vscode: seen, openai: items == nil, geminiLegacy: items == nil}, n.place(), "%s is an array with no schema for its items", n.where())
	},
}

var enumEmptyString = &rule{
	Rule: contract.Rule{
		ID: "enum-empty-string", Check: checkName, Severity: warning,
		Reason: "An argument has the empty string among its enum values.",
		Fix:    `Remove "" and make the argument optional, or use a word such as "none".`,
		Evidence: evidence{
			{Client: gemini, Severity: warning, Effect: "has refused every request through some hosts", Source: "sbroenne/mcp-server-excel#607", Date: "2026-04-24"},
		},
	},
	input: func(p *pass, n node) {
		if slices.ContainsFunc(n.Get("enum").Items(), func(v *jsonv.Value) bool { return v.Kind() == jsonv.String && v.Text() == "" }) {
			p.report(n.place(), `%s has "" in its enum`, n.where())
		}
	},
}

var headerInvalid = &rule{
	Rule: contract.Rule{
		ID: "header-invalid", Check: checkName, Severity: failure,
		Reason: "An x-mcp-header annotation breaks the rules for copying an argument into an HTTP header.",
		Fix:    "Give it a unique HTTP token, on a string, integer or boolean that is reached through properties alone.",
		BySDK: contract.SDKFixes{
			Go:         "Use no pointer for that field, since null is then added to its type.",
			TypeScript: "Use .optional() and not .nullable() for that field.",
			Python:     "Drop `| None` from the type of that field.",
		},
		Evidence: evidence{
			{Client: spec, Severity: failure, Effect: "has HTTP clients drop the tool from 2026-07-28", Source: specSource, Date: specDate},
		},
	},
	covers: []string{"input-nullable"},
	tool: func(p *pass, t *tool) {
		taken := map[string]bool{}
		for _, n := range t.input.written {
			if header := n.Get("x-mcp-header"); header != nil {
				if fault, words := headerFault(n, header.Text(), taken); fault != "" {
					p.report(n.place(), "%s has x-mcp-header %s, which %s", n.where(), header.Brief(), words).Fault = fault
				}
				taken[strings.ToLower(header.Text())] = true
			}
		}
	},
}

func headerFault(n node, header string, taken map[string]bool) (fault, words string) {
	switch {
	case n.isRoot() || !n.under("properties"):
		return "nested", "is not on a property that is reached through properties alone"
	case header == "" || strings.ContainsFunc(header, text.NotAlnumOr("!#$%&'*+-.^_`|~")):
		return "token", "is not an HTTP token"
	case !slices.Contains([]string{"string", "integer", "boolean"}, n.Get("type").Text()):
		return "type", "is not on a plain string, integer or boolean"
	case taken[strings.ToLower(header)]:
		return "duplicate", "another property has too"
	}
	return "", ""
}

const bytesFix = "Use a string or a concrete type in place of []byte and json.RawMessage, or build the schema with core.SchemaFor."

var outputBytes = &rule{
	Rule: contract.Rule{
		ID: "output-bytes", Check: checkName, Severity: failure,
		Reason: "go-sdk infers a list of numbers for []byte and json.RawMessage, but they marshal as base64 and as the JSON they hold.",
		Fix:    bytesFix,
		Evidence: evidence{
			{Client: anyClient, Severity: failure, Effect: "gets a validation error whenever the field has a value", Source: "RevylAI/revyl-cli#12", Date: "2026-08-04"},
		},
	},
	covers: []string{"output-nullable"},
	output: reportBytes,
}

var inputBytes = &rule{
	Rule: contract.Rule{
		ID: "input-bytes", Check: checkName, Severity: warning,
		Reason: "go-sdk infers a list of numbers for []byte and json.RawMessage, and so refuses base64 and the JSON that the handler expects.",
		Fix:    bytesFix,
	},
	covers: []string{"input-nullable"},
	input:  reportBytes,
}

// reportBytes recognises the very schema that go-sdk infers for a slice of bytes.
func reportBytes(p *pass, n node) {
	items, types := n.Get("items"), schema.TypeNames(n.Value)
	nullFirst := len(types) == 2 && types[0] == "null" || p.Origin == contract.Goldens && n.hasType("null") // goldens sort types
	if len(items.Members()) == 3 && items.Get("maximum").String() == "255" && items.Get("minimum").String() == "0" &&
		items.Get("type").Text() == "integer" && nullFirst && n.Get("maxItems") == nil {
		p.report(n.place(), "%s is declared as a list of bytes", n.where())
	}
}
