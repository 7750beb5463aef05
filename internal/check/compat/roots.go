package compat

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

var outputRoot = &rule{
	Rule: contract.Rule{
		ID: "output-root", Check: checkName, Severity: failure,
		Reason: `The root of the output schema does not have "type": "object".`,
		Fix:    "Wrap the value in an object.",
		BySDK: contract.SDKFixes{
			Go:         "Return a struct with the slice or value as a field.",
			TypeScript: "Make outputSchema a z.object, such as z.object({items: z.array(Item)}).",
		},
		Evidence: evidence{
			{Client: typescript, Severity: failure, Effect: "refuses the whole tool list before protocol 2026-07-28", Source: typescript1Source, Date: readDate},
			{Client: spec, Severity: failure, Effect: "forbids it before 2026-07-28", Source: specSource, Date: specDate},
		},
	},
	covers: []string{"output-nullable", "schema-invalid"},
	tool: func(p *pass, t *tool) {
		root := t.output.Root
		if root == nil || isObjectRoot(root) || root.Kind() == jsonv.Object && !p.olderGetsRoot(t.Name) {
			return
		}
		switch declared := root.Get("type"); {
		case root.Kind() != jsonv.Object:
			p.report(t.output.place(), "output schema is %s, not an object", root.Brief()).Fix = nullFix
		case declared == nil:
			p.report(t.output.place(), "output has no type at its root").Fix = `Add "type": "object" to the root.`
		case !slices.ContainsFunc(t.output.Problems(), func(v schema.Violation) bool { return v.Pointer == "/type" }):
			p.report(t.output.place(), "output has type %s at its root", declared.Brief())
		}
	},
}

func isObjectRoot(root *jsonv.Value) bool { return root.Get("type").Text() == "object" }

// olderGetsRoot reports whether an older client gets a tool's output schema with
// a root that is not an object. A modern server may wrap or withhold it, which
// only a capture shows.
func (p *pass) olderGetsRoot(name string) bool {
	if !p.modern() {
		return len(p.Protocols) == 0 || p.Protocols[0] < anyOutputSince || p.Origin != contract.Goldens
	}
	older := p.Previous.Tool(name)
	return older != nil && older.Output.Root != nil && !isObjectRoot(older.Output.Root)
}

var rootCombinator = &rule{
	Rule: contract.Rule{
		ID: "root-combinator", Check: checkName, Severity: failure,
		Reason: "The model APIs want a plain object at the root of an input schema.",
		Fix:    "List all the properties at the root, say in the description which go together, and check that in the handler.",
		BySDK: contract.SDKFixes{
			TypeScript: "Replace the z.union or z.discriminatedUnion with one z.object of optional fields.",
		},
		Evidence: evidence{
			{Client: claude, Severity: failure, Effect: "refuses the request, and Claude Code flattens the schema or skips the tool", Source: claudeCodeSource, Date: "2026-08-22"},
			{Client: openaiStrict, Severity: failure, Effect: "refuses the request", Source: openaiStrictSource, Date: openaiStrictDate},
			{Client: openai, Severity: warning, Effect: "is reported to refuse the request", Source: "langchain-ai/langchainjs#9804", Date: readDate},
			{Client: vscode, Severity: warning, Effect: "silently deletes the keyword", Source: vscodeChatSource, Date: vscodeChatDate},
		},
	},
	covers: []string{"strict-keyword"},
	tool: func(p *pass, t *tool) {
		root := t.input.Root
		unions := present(root, "anyOf", "oneOf", "allOf")
		negation, values, conditions := present(root, "not"), present(root, "enum", "const"), present(root, "if", "then", "else")
		if all := slices.Concat(unions, negation, values, conditions); len(all) > 0 {
			clients := hit{claude: len(unions) > 0, openai: len(all) > len(conditions), vscode: len(all) > len(values)}
			p.reportFor(clients, t.input.place(), "input has %s at its root", strings.Join(all, " and ")).Fault = strings.Join(all, ",")
		}
	},
}

var propertiesMissing = &rule{
	Rule: contract.Rule{
		ID: "properties-missing", Check: checkName, Severity: warning,
		Reason: "The input schema has no properties member. That is valid MCP, and some hosts add one.",
		Fix:    `Add "properties": {}.`,
		BySDK: contract.SDKFixes{
			Go: "An empty struct and omitempty both lose it: set InputSchema to core.InputSchemaFor[In](), or to a schema with an empty Properties map.",
		},
		Evidence: evidence{
			{Client: openai, Severity: warning, Effect: "refuses the request", Source: "inboxapi/cli#106", Date: "2026-05"},
		},
	},
	tool: func(p *pass, t *tool) {
		if root := t.input.Root; isObjectRoot(root) && present(root, "properties", "anyOf", "oneOf", "allOf") == nil {
			p.report(t.input.place(), "input has no properties member")
		}
	},
}

const anyFix = "Write an object that lists the types that the value can have."

var anyBySDK = contract.SDKFixes{Go: "A field of type any is inferred as true: give it a concrete type, or a schema of its own."}

var booleanProperty = &rule{
	Rule: contract.Rule{
		ID: "boolean-property", Check: checkName, Severity: failure,
		Reason: "The schema of a top-level property is true or false, and not an object.",
		Fix:    anyFix,
		BySDK:  anyBySDK,
		Evidence: evidence{
			{Client: typescript, Severity: failure, Effect: "refuses the whole tool list in v1", Source: "modelcontextprotocol/go-sdk#894", Date: "2026-04-13"},
			{Client: spec, Severity: failure, Effect: "forbids it before 2026-07-28", Source: specSource, Date: specDate},
			{Client: codex, Severity: warning, Effect: "takes the argument for a string", Source: codexSchemaSource, Date: readDate},
		},
	},
	covers: []string{"untyped-field"},
	written: func(p *pass, n node) {
		if n.Kind() != jsonv.Bool || !n.isRootProperty() {
			return
		}
		f := p.reportFor(hit{typescript: p.servesOlder(), spec: p.servesOlder(), codex: !n.inOutput()}, n.place(), "%s has the schema %s", n.where(), n.Value)
		if n.IsFalse() {
			f.Fix = `Remove the property, or write its schema as {"not": {}}.`
		}
	},
}

var inputTooLarge = &rule{
	Rule: contract.Rule{
		ID: "input-too-large", Check: checkName, Severity: warning,
		Reason: "The input schema is over 5,000 bytes, counting only its structure and descriptions.",
		Fix:    "Shorten the descriptions of the arguments, move guidance to the tool's description, or split the tool.",
		Evidence: evidence{
			{Client: codex, Severity: warning, Effect: "drops all its descriptions, then its definitions, deep structure and unions", Source: codexCompactionSource, Date: readDate},
		},
	},
	tool: func(p *pass, t *tool) {
		const limit = 5000
		if len(t.Raw) < limit/2 || t.input.used == nil {
			return
		}
		if size := len(asCodexKeeps(node{t.input.Node(), t.input}).Raw()); size > limit {
			p.report(t.input.place(), "input takes %d bytes, over the limit of %d", size, limit)
		}
	},
}

// asCodexKeeps returns a subschema without the keywords that Codex discards,
// and without unused definitions.
func asCodexKeeps(n node) *jsonv.Value {
	var kept []jsonv.Member
	for _, m := range n.Members() {
		switch m.Key {
		case "type", "description", "enum", "required", "$ref":
			kept = append(kept, m)
		case "const":
			kept = append(kept, jsonv.Member{Key: "enum", Value: jsonv.NewArray(m.Value)})
		case "items", "additionalProperties", "anyOf", "oneOf", "allOf", "properties", "$defs", "definitions":
			kept = append(kept, jsonv.Member{Key: m.Key, Value: heldAsCodexKeeps(n, m)})
		}
	}
	if n.Kind() != jsonv.Object {
		return n.Value
	}
	return jsonv.NewObject(kept...)
}

func heldAsCodexKeeps(n node, keyword jsonv.Member) *jsonv.Value {
	var list []*jsonv.Value
	var named []jsonv.Member
	n.Children(func(child *schema.Node) {
		if held := (node{child, n.part}); child.Keyword == keyword.Key && held.use() != nil {
			list = append(list, asCodexKeeps(held))
			named = append(named, jsonv.Member{Key: child.Key, Value: list[len(list)-1]})
		}
	})
	switch {
	case schema.Holds(keyword.Key) == schema.HoldsMap:
		return jsonv.NewObject(named...)
	case len(list) == 1 && keyword.Value.Kind() != jsonv.Array:
		return list[0]
	}
	return jsonv.NewArray(list...)
}
