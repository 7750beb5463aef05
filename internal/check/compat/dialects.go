package compat

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

var inputMetaschema = &rule{
	Rule: contract.Rule{
		ID: "input-metaschema", Check: checkName, Severity: failure,
		Reason: "The input schema is valid in its own dialect, but clients read it in theirs, whatever it declares.",
		Fix: "Keep to what draft-07 and 2020-12 share: one schema for items, a number for exclusiveMinimum " +
			"and exclusiveMaximum, and an enum that is not empty and has no repeats.",
		BySDK: contract.SDKFixes{
			TypeScript1: zodTupleFix,
		},
		Evidence: evidence{
			{Client: claude, Severity: failure, Effect: "refuses a tool that is not valid 2020-12", Source: "kintone/mcp-server#547", Date: "2026-08-13"},
			{Client: vscode, Severity: failure, Effect: "leaves out a tool that is not valid draft-07", Source: vscodeServerSource, Date: readDate},
		},
	},
	tool: checkMetaschemas,
}

func checkMetaschemas(p *pass, t *tool) {
	doc := t.input.Doc
	if t.input.used == nil {
		return
	}
	as2020, as07 := map[string]string{}, map[string]string{} // messages by pointer
	if doc.Dialect != schema.Draft2020 && p.clients.has(claude) {
		for _, v := range doc.ProblemsAs(schema.Draft2020) {
			as2020[v.Pointer] = "is not valid in 2020-12: " + v.Message
		}
	}
	// The schema is not judged twice: schema-invalid speaks for one that fails its own dialect.
	doubted := p.clients.has(vscode) && !doc.PlainlyValid(schema.Draft07)
	if len(as2020) == 0 && !doubted || len(doc.Problems()) > 0 {
		return
	}
	if doubted {
		as07 = draft07Problems(doc.Root)
	}
	all := maps.Clone(as07)
	maps.Copy(all, as2020)
	for _, pointer := range slices.Sorted(maps.Keys(all)) {
		place := t.placeOf(jsonv.PointerKeys("/" + t.input.Key + pointer)...)
		p.reportFor(hit{claude: as2020[pointer] != "", vscode: as07[pointer] != ""}, place, "%s %s", place.Where(), all[pointer])
	}
}

var outputDialect = &rule{
	Rule: contract.Rule{
		ID: "output-dialect", Check: checkName, Severity: failure,
		Reason: "The output schema declares a dialect other than 2020-12.",
		Fix:    "Send the schema as 2020-12, which needs no $schema.",
		BySDK: contract.SDKFixes{
			TypeScript1: "The SDK adds draft-07 itself. With zod 4, pass `z.object({…}).meta({$schema: undefined})` as outputSchema. With zod 3 nothing removes it: import from \"zod/v4\", move to SDK v2, or run mcpsnap -accept.",
		},
		Evidence: evidence{
			{Client: typescript, Severity: failure, Effect: "fails every call in v2, unless that is draft-06, draft-07 or 2019-09", Source: typescript2Source, Date: readDate},
			{Client: claude, Severity: warning, Effect: "has failed every call to such a tool in Claude Desktop", Source: "shashankswe2020-ux/whoop-mcp#251", Date: "2026-09-21"},
		},
	},
	covers: []string{"dialect-unknown"},
	tool: func(p *pass, t *tool) {
		declared := t.output.Root.Get("$schema")
		dialect, known := schema.DialectOf(t.output.Root)
		unversioned := strings.Contains(declared.Text(), "json-schema.org/schema")
		unsupported := !known || unversioned || dialect == schema.Draft04
		if declared.Kind() == jsonv.String && (unsupported || dialect != schema.Draft2020) {
			p.reportFor(hit{typescript: unsupported}, t.output.Place(t.Name, "", "/$schema"), "output declares $schema %s", declared.Brief()).Fault = path.Base(path.Dir(declared.Text())) // as in draft-07
		}
	},
}

var outputKeyword = &rule{
	Rule: contract.Rule{
		ID: "output-keyword", Check: checkName, Severity: failure,
		Reason: "The output schema is valid, but Ajv does not compile it.",
		Fix:    "Remove the keyword, or give it the form that JSON Schema 2020-12 has for it.",
		Evidence: evidence{
			{Client: typescript, Severity: failure, Effect: uncompiledEffect, Source: typescript1Source, Date: readDate},
		},
	},
	output: func(p *pass, n node) {
		switch nullable, enum := n.Get("nullable"), n.Get("enum"); {
		case nullable != nil && n.Get("type") == nil:
			p.report(n.place(), "%s has nullable without a type", n.where()).Fault = "nullable-untyped"
		case nullable.IsFalse() && n.hasType("null"):
			p.report(n.place(), "%s has nullable: false beside the type null", n.where()).Fault = "nullable-false"
		case nullable != nil && nullable.Kind() != jsonv.Bool:
			p.report(n.place(), "%s has a nullable that is not a boolean", n.where()).Fault = "nullable-type"
		case enum.Kind() == jsonv.Array && len(enum.Items()) == 0 && n.part.Dialect > schema.Draft07:
			p.report(n.place(), "%s has an empty enum", n.where()).Fault = "enum"
		case n.Get("id") != nil && n.part.Dialect > schema.Draft04:
			p.report(n.place(), "%s has id as a keyword, where $id or a property is meant", n.where()).Fault = "id"
		}
	},
}

const uncompiledEffect = "refuses the whole tool list in v1, and every call to the tool in v2"

var outputTuple = &rule{
	Rule: contract.Rule{
		ID: "output-tuple", Check: checkName, Severity: failure,
		Reason: "Read as draft-07, which has no prefixItems, items holds for the tuple's own positions too, and refuses them.",
		Fix:    "Remove items, and close the tuple with maxItems. Or return an object.",
		BySDK: contract.SDKFixes{
			TypeScript: zodTupleFix,
		},
		Evidence: evidence{
			{Client: typescript, Severity: failure, Effect: "reads every output schema as draft-07 in v1, and fails the call", Source: typescript1Source, Date: readDate},
		},
	},
	output: func(p *pass, n node) {
		items, tuple := n.Get("items"), n.Get("prefixItems").Items()
		switch {
		case items.IsFalse() && len(tuple) > 0:
			p.report(n.place(), "%s has prefixItems with items: false", n.where()).Fault = "closed"
		case slices.ContainsFunc(tuple, func(position *jsonv.Value) bool { return lacksTypeOf(items, position) }):
			p.report(n.place(), "%s has prefixItems with items of another type", n.where()).Fault = "items"
		}
	},
}

// lacksTypeOf reports whether s names types, but not all of those that other names.
func lacksTypeOf(s, other *jsonv.Value) bool {
	return s.Get("type") != nil && slices.ContainsFunc(schema.TypeNames(other), func(name string) bool {
		return !schema.HasType(s, name) && (name != "integer" || !schema.HasType(s, "number"))
	})
}
