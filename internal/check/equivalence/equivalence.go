// Package equivalence checks that a server's schemas are valid, mean the same on
// each protocol version, and match the Go types behind them.
package equivalence

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

var (
	schemaInvalid = &contract.Rule{
		ID: "schema-invalid", Check: contract.CheckEquivalence, Severity: contract.Error,
		Reason: "A client that compiles the schema refuses the tool, and often the whole list with it.",
		Fix:    "Correct the keyword, or declare in $schema the dialect that the schema is written in. Without one it is 2020-12.",
	}
	dialectUnknown = &contract.Rule{
		ID: "dialect-unknown", Check: contract.CheckEquivalence, Severity: contract.Warning,
		Reason: "A client may refuse a schema whose dialect it does not know. It is checked here as 2020-12.",
		Fix:    "Remove $schema, or set it to https://json-schema.org/draft/2020-12/schema.",
	}
	inputRoot = &contract.Rule{
		ID: "input-root", Check: contract.CheckEquivalence, Severity: contract.Error,
		Reason: `The spec requires an input schema whose root has "type": "object", and strict clients refuse the whole list without it.`,
		Fix:    `Put "type": "object" at the root. A tool without arguments can use {"type": "object", "additionalProperties": false}.`,
		BySDK: contract.SDKFixes{
			TypeScript: "zod-to-json-schema makes an empty schema of any zod 4 type: use z.toJSONSchema, or let registerTool convert it.",
		},
	}
	protocolDrift = &contract.Rule{
		ID: "protocol-drift", Check: contract.CheckEquivalence, Severity: contract.Error,
		Reason: "Clients on the previous protocol version get another contract than the one that the goldens record.",
		Fix:    "Register the same tools and schemas for every version, and on every fresh server.",
	}
	typeDrift = &contract.Rule{
		ID: "type-drift", Check: contract.CheckEquivalence, Severity: contract.Error,
		Reason: "The schema promises something other than what the handler reads or writes.",
		Fix:    "Bring the schema and the Go type into line, or infer the schema from the type.",
	}
	toolMissing = &contract.Rule{
		ID: "tool-missing", Check: contract.CheckEquivalence, Severity: contract.Error,
		Reason: "The test expects a tool that the server does not list.",
		Fix:    "Register the tool, or correct its name in the test.",
	}
	toolUnexpected = &contract.Rule{
		ID: "tool-unexpected", Check: contract.CheckEquivalence, Severity: contract.Error,
		Reason: "The server lists a tool outside the set that the test fixes.",
		Fix:    "Add the tool to the test's set, or stop registering it.",
	}
)

// Options says what the Go code expects of the tools. The zero value expects nothing.
type Options struct {
	// Expected holds the types of tools, by name. Each must be listed.
	Expected map[string]Expected
	// Exact makes any other tool a fault.
	Exact bool
	// Pinned says that only one protocol version was spoken.
	Pinned bool
}

// Expected holds the Go types of one tool. A nil side is not checked.
type Expected struct {
	Input, Output *Type
}

// A Type is the Go type behind one schema.
type Type struct {
	// Name is that of the type, for messages.
	Name string
	// Schemas are direct conversions of the type, of which the advertised schema
	// must match one. If there are none, the tool must have no such schema.
	Schemas []json.RawMessage
}

// New returns the check.
func New(opts Options) check.Check {
	c := check.Check{
		Name:  contract.CheckEquivalence,
		Rules: []*contract.Rule{schemaInvalid, dialectUnknown, inputRoot, protocolDrift, typeDrift, toolMissing, toolUnexpected},
		Run:   opts.run,
	}
	if opts.Pinned {
		c.Skipped = []*contract.Rule{protocolDrift}
	}
	return c
}

func (opts Options) run(p *check.Pass) []contract.Finding {
	var findings []contract.Finding
	for _, tool := range p.Tools {
		if tool.Kind() != jsonv.Object {
			continue // the compatibility check reports it
		}
		expected := opts.Expected[tool.Name]
		for i, part := range check.SchemaParts() {
			doc := schemaOf(tool, part)
			faults := validity(tool.Name, part, doc)
			findings = append(findings, faults...)
			usable := !slices.ContainsFunc(faults, func(f contract.Finding) bool { return f.Rule != dialectUnknown })
			if goType := [...]*Type{expected.Input, expected.Output}[i]; goType != nil && usable {
				findings = append(findings, goType.drift(tool.Name, part, doc)...)
			}
		}
	}
	return slices.Concat(findings, membership(p, opts), versionDrift(p))
}

// schemaOf returns one of a tool's schemas, or nil if it has none.
func schemaOf(tool *check.Tool, part check.SchemaPart) *schema.Doc {
	if doc := tool.Schema(part); doc.Root.Kind() > jsonv.Null {
		return doc
	}
	return nil
}

// validity judges one schema by itself.
func validity(tool string, part check.SchemaPart, doc *schema.Doc) []contract.Finding {
	var findings []contract.Finding
	if part.In == contract.InInput {
		if fault := rootFault(doc); fault != "" {
			findings = append(findings, inputRoot.At(part.Place(tool, "", ""), "input schema "+fault))
		}
	}
	if doc == nil || len(findings) > 0 && doc.Root.Kind() != jsonv.Object {
		return findings
	}
	subject := string(part.In) + " schema "
	if _, known := schema.DialectOf(doc.Root); !known {
		message := subject + "declares the unknown dialect " + doc.Root.Get("$schema").Brief()
		findings = append(findings, dialectUnknown.At(part.Place(tool, "", "/$schema"), message))
	}
	reported := map[string]bool{} // a metaschema can have several words for one keyword
	for _, p := range doc.Problems() {
		if !reported[p.Pointer] {
			reported[p.Pointer] = true
			message := subject + "is not valid " + doc.Dialect.String() + ": " + strings.TrimPrefix(p.Path+": ", ": ") + p.Message
			findings = append(findings, schemaInvalid.At(part.Place(tool, p.Path, p.Pointer), message))
		}
	}
	return findings
}

func rootFault(doc *schema.Doc) string {
	if doc == nil {
		return "is missing"
	}
	switch named := doc.Root.Get("type"); {
	case doc.Root.Kind() != jsonv.Object:
		return "is " + doc.Root.Brief() + ", not an object"
	case named == nil:
		return `has no "type": "object" at its root`
	case named.Text() != "object":
		return "has the root type " + named.Brief() + `, not "object"`
	}
	return ""
}

// membership compares the names of the tools with those expected.
func membership(p *check.Pass, opts Options) []contract.Finding {
	var findings []contract.Finding
	listed := named(p)
	for _, name := range slices.Sorted(maps.Keys(opts.Expected)) {
		if _, ok := listed[name]; !ok {
			findings = append(findings, toolMissing.At(contract.Place{Tool: name}, "the server does not list this tool"))
		}
	}
	if !opts.Exact {
		return findings
	}
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		if _, ok := opts.Expected[name]; !ok {
			findings = append(findings, toolUnexpected.At(contract.Place{Tool: name}, "this tool is not among the expected ones"))
		}
	}
	return findings
}

// named returns the tools that have names.
func named(p *check.Pass) map[string]*check.Tool {
	tools := check.ByName(p.Tools)
	delete(tools, "")
	return tools
}
