// Package nullability is the check that finds the fields of schemas that admit null.
package nullability

import (
	"bytes"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

var (
	outputNullable = &contract.Rule{
		ID: "output-nullable", Check: contract.CheckNullability, Severity: contract.Error,
		Reason: "Clients must then handle null; a server that strips nulls fails its own schema.",
		Fix: "If the server means its nulls, put `rules: {output-nullable: off}` in mcpsnap.yaml, or pass -rule output-nullable=off. " +
			"Otherwise take null out of both the schema and the result: leave the field out when it is empty, and send [] for an empty list.",
		BySDK: contract.SDKFixes{
			Go:         "go-sdk" + infersNull + "Set the tool's OutputSchema to core.SchemaFor[Out](), which has no null, and " + omitNil,
			MCPGo:      "mcp-go" + infersNull + "Pass mcp.WithRawOutputSchema a schema without null, and " + omitNil,
			TypeScript: "In zod, write .optional() for .nullable() or .nullish(), and return `value ?? undefined`.",
			Python:     OmitNone,
		},
	}
	nullDefault = &contract.Rule{
		ID: "output-null-default", Check: contract.CheckNullability, Severity: contract.Error,
		Reason: "The schema refuses null, but pydantic sends the field's default of None as null. Each call that leaves the field empty then fails validation.",
		Fix:    "Leave the field out of the result when it is empty, and give it no default in the schema.",
		BySDK: contract.SDKFixes{
			Python:    OmitNone,
			PythonMCP: OmitNone + " mcp sends null for a TypedDict's NotRequired keys too, so make that a BaseModel.",
		},
	}
	inputNullable = &contract.Rule{
		ID: "input-nullable", Check: contract.CheckNullability, Severity: contract.Warning,
		Reason: "A model cannot tell null from leaving the argument out, and some clients refuse a type that is a list.",
		Fix:    "Take null out of the schema and make the argument optional. To clear a field, document a word for it.",
		BySDK: contract.SDKFixes{
			Go:         "go-sdk" + infersNull + "Set the tool's InputSchema to core.InputSchemaFor[In](), which has no null.",
			MCPGo:      "mcp-go" + infersNull + "Declare the argument with mcp.WithArray, mcp.WithString and the like, which add none.",
			TypeScript: "In zod, write .optional() for .nullable() or .nullish().",
			Python:     "Drop `| None` from the type, or make None the default, as in `tag: str | None = None`.",
		},
	}
	untypedField = &contract.Rule{
		ID: "untyped-field", Check: contract.CheckNullability, Severity: contract.Warning,
		Reason: "A field without a type admits anything, null included, and some clients send every such argument as a string.",
		Fix:    "Give the field a type.",
		BySDK: contract.SDKFixes{
			Go:         "Replace any with a concrete type.",
			TypeScript: "Replace z.any() or z.unknown() with a type, or with a z.union of the types that it can have.",
			Python:     "Replace Any, or a bare list, with a type such as `str | int` or `list[str]`.",
		},
	}
)

const (
	infersNull = " infers null for every slice and pointer. "
	omitNil    = `tag those fields omitempty or never leave them nil. A Go test turns the rule off with mcptest.Rule("output-nullable", contract.Off).`
)

// OmitNone says how to keep a field of a pydantic model out of both schema and result.
const OmitNone = "With pydantic 2.12 or later, write `email: str | SkipJsonSchema[None] = Field(default_factory=lambda: None, exclude_if=lambda v: v is None)`; " +
	"SkipJsonSchema is in pydantic.json_schema. Changing only the type is not enough."

// New returns the check.
func New() check.Check {
	return check.Check{
		Name:   contract.CheckNullability,
		Rules:  []*contract.Rule{outputNullable, nullDefault, inputNullable, untypedField},
		Run:    run,
		Covers: map[*contract.Rule][]string{nullDefault: {"default-invalid"}},
	}
}

func run(p *check.Pass) []contract.Finding {
	var findings []contract.Finding
	for _, tool := range p.Tools {
		for _, part := range check.SchemaParts() {
			for _, f := range find(tool.Schema(part)) {
				if part.In == contract.InInput && f.verdict == spelt && f.defaultsToNull() {
					continue
				}
				// What the root of a schema must be is for other checks to say.
				if f.path != "" || f.verdict == spelt && part.In == contract.InOutput {
					findings = append(findings, forReturnedNone(f.finding(tool.Name, part), p))
				}
			}
		}
		findings = append(findings, nullDefaults(p, tool)...)
	}
	return findings
}

// forReturnedNone gives its own fix to a Python tool that returns None, which
// its SDK wraps as the field "result". That field cannot be left out.
func forReturnedNone(f contract.Finding, p *check.Pass) contract.Finding {
	if f.Rule == outputNullable && f.Path == "result" && len(p.Tool(f.Tool).Output.Root.Get("properties").Members()) == 1 && p.SDK().Language() == contract.Python {
		f.Fix = "Take None out of the tool's return type. Return a short confirmation if it has nothing to say, and raise ToolError if it finds nothing. " +
			"If it means its null, pass -rule output-nullable=off."
	}
	return f
}

// nullDefaults finds the output fields that refuse null and have it for a
// default. That is what is left when a pydantic field loses None from its type
// and nothing else. In other languages a default is only a remark.
func nullDefaults(p *check.Pass, tool *check.Tool) (findings []contract.Finding) {
	if !bytes.Contains(tool.Raw, []byte("null")) || tool.Output.Root.Kind() != jsonv.Object {
		return nil
	}
	nulls := judge{tool.Output, map[*jsonv.Value]verdict{}}
	tool.Output.Reach(func(n *schema.Node) bool {
		if n.Keyword == "properties" && n.Get("default").Kind() == jsonv.Null && nulls.of(n.Value) == refused && p.SDK().Language() == contract.Python {
			place := check.OutputPart.Place(tool.Name, n.Path(), n.Pointer())
			findings = append(findings, nullDefault.At(place, place.Where()+" refuses null, but defaults to it"))
		}
		return true
	})
	return findings
}

// defaultsToNull reports whether the field is optional and has null as its
// default. Null and leaving it out then mean the same, which is how Python
// spells an optional argument.
func (f field) defaultsToNull() bool {
	n := f.node
	isName := func(name *jsonv.Value) bool { return name.Text() == n.Key }
	return n.Keyword == "properties" && n.Get("default").Kind() == jsonv.Null && !slices.ContainsFunc(n.Parent.Get("required").Items(), isName)
}

func (f field) finding(tool string, part check.SchemaPart) contract.Finding {
	place := part.Place(tool, f.path, f.node.Pointer())
	if f.verdict == silent {
		return untypedField.At(place, place.Where()+" has no type")
	}
	rule := outputNullable
	if part.In == contract.InInput {
		rule = inputNullable
	}
	return rule.At(place, place.Where()+" admits null")
}

// Paths returns the paths at which a schema names null as allowed.
func Paths(doc *schema.Doc) (paths []string) {
	for _, f := range find(doc) {
		if f.verdict == spelt {
			paths = append(paths, f.path)
		}
	}
	return paths
}
