// Package annotations checks the hints by which clients decide whether to ask
// before they run a tool.
package annotations

import (
	"cmp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

var (
	hintMissing = &contract.Rule{
		ID: "hint-missing", Check: contract.CheckAnnotations, Severity: contract.Error,
		Reason: "Clients then assume that the tool destroys data and ask before every call, and directories refuse it.",
		Fix:    "State readOnlyHint and, if that is false, destructiveHint, and give the tool a title.",
		BySDK: contract.SDKFixes{
			Go:         "On the mcp.Tool, set `Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}`. DestructiveHint is a pointer, and nil leaves it out.",
			MCPGo:      "Pass mcp.WithReadOnlyHintAnnotation and mcp.WithDestructiveHintAnnotation to mcp.NewTool.",
			TypeScript: "In the config that registerTool takes, add `annotations: {readOnlyHint: true}`, or `annotations: {readOnlyHint: false, destructiveHint: true}`.",
			Python:     "Pass `annotations=ToolAnnotations(readOnlyHint=True)`, or `(readOnlyHint=False, destructiveHint=True)`, to @mcp.tool. The class is in mcp.types.",
		},
	}
	hintContradiction = &contract.Rule{
		ID: "hint-contradiction", Check: contract.CheckAnnotations, Severity: contract.Error,
		Reason: "A client that believes readOnlyHint runs the tool without asking.",
		Fix:    "Set whichever of the two is untrue to false.",
		BySDK:  contract.SDKFixes{MCPGo: "mcp.NewTool sets destructiveHint to true: add mcp.WithDestructiveHintAnnotation(false)."},
	}
	hintUnstated = &contract.Rule{
		ID: "hint-unstated", Check: contract.CheckAnnotations, Severity: contract.Off,
		Reason: "Clients then assume the cautious default: that the tool reaches the open world, or is not safe to repeat.",
		Fix:    "State the hint, as true or false.",
	}
	titleMissing = &contract.Rule{
		ID: "title-missing", Check: contract.CheckAnnotations, Severity: contract.Warning,
		Reason: "Clients then show people the tool's bare name when they ask for approval.",
		Fix:    "Give the tool a title.",
		BySDK: contract.SDKFixes{
			Go:         "Set Title on the mcp.Tool.",
			MCPGo:      "Pass mcp.WithTitleAnnotation to mcp.NewTool.",
			TypeScript: "Add title to the config that registerTool takes.",
			Python:     "Pass title= to @mcp.tool.",
		},
	}
)

// Options adjust the check. The zero value is the default.
type Options struct {
	// Expected, if not nil, has exactly the server's tools, with exactly their annotations.
	Expected map[string]Expected
	// Severities are those that the user has set, by rule ID.
	Severities map[string]contract.Severity
}

// New returns the check.
func New(opts Options) check.Check {
	return check.Check{
		Name:  contract.CheckAnnotations,
		Rules: []*contract.Rule{hintMissing, hintContradiction, hintUnstated, titleMissing, nameContradictsHints, enumContradictsHints, unexpected},
		Run:   opts.run,
	}
}

func (o Options) run(p *check.Pass) []contract.Finding {
	var findings []contract.Finding
	tools := make([]tool, len(p.Tools))
	for i, listed := range p.Tools {
		t := read(listed, p.Origin)
		for _, f := range t.check() {
			if f.Severity = o.severity(f.Rule); f.Severity != contract.Off && !o.impliedByHintMissing(t, f) {
				findings = append(findings, f)
			}
		}
		tools[i], findings = t, append(findings, checkActions(listed)...)
	}
	if o.Expected != nil {
		findings = append(findings, checkTable(tools, o.Expected)...)
	}
	return findings
}

func (o Options) severity(r *contract.Rule) contract.Severity {
	return cmp.Or(o.Severities[r.ID], r.Severity)
}

// impliedByHintMissing reports whether f only repeats that a tool has no
// annotations at all, which is one thing to mend. An error is never dropped.
func (o Options) impliedByHintMissing(t tool, f contract.Finding) bool {
	return t.bare() && f.Rule != hintMissing && f.Severity != contract.Error && o.severity(hintMissing) != contract.Off
}

// A tool is the part of a tool's definition that this check reads.
type tool struct {
	name, title string
	hints       *jsonv.Value
	ownTitle    *jsonv.Value // beside the annotations
}

func read(listed *check.Tool, origin contract.Origin) tool {
	t := tool{name: listed.Name, hints: listed.Get("annotations"), ownTitle: listed.Get("title")}
	t.title = cmp.Or(t.ownTitle.Text(), t.hints.Get("title").Text())
	// In a golden, the destructiveHint of a read-only tool may be a filled-in default.
	if origin == contract.Goldens && t.is(contract.ReadOnlyHint) {
		t.hints = t.hints.With(contract.DestructiveHint.Key, nil)
	}
	return t
}

// bare reports whether the tool has no annotations, or an empty object of them.
func (t tool) bare() bool { return len(t.hints.Members()) == 0 }

func (t tool) states(h contract.Hint) bool { return t.hints.Get(h.Key).Kind() == jsonv.Bool }

// is returns the hint as a client takes it.
func (t tool) is(h contract.Hint) bool { return t.hints.Get(h.Key).BoolOr(h.Default) }

func (t tool) at(key string) contract.Place {
	return contract.Place{Tool: t.name, In: contract.InAnnotations, Path: key, Pointer: "/annotations/" + key}
}

// check reports a member of the wrong type at its own place, where the
// compatibility check has a better finding to put in its stead.
func (t tool) check() []contract.Finding {
	if kind := t.hints.Kind(); kind != jsonv.Absent && kind != jsonv.Object {
		place := contract.Place{Tool: t.name, In: contract.InAnnotations, Pointer: "/annotations"}
		return []contract.Finding{hintMissing.At(place, "annotations are "+t.hints.Brief()+", and so state no hint")}
	}
	findings := t.checkHints()
	if t.title == "" {
		place := t.at("title")
		if t.ownTitle != nil && t.ownTitle.Kind() != jsonv.String {
			place = contract.Place{Tool: t.name, Path: "title", Pointer: "/title"}
		}
		findings = append(findings, titleMissing.At(place, "the tool has no title"))
	}
	return append(findings, t.checkName()...)
}

// contradictory reports whether the tool claims to be both read-only and destructive.
func (t tool) contradictory() bool {
	return t.is(contract.ReadOnlyHint) && t.hints.Get(contract.DestructiveHint.Key).IsTrue()
}

func (t tool) checkHints() []contract.Finding {
	var findings []contract.Finding
	add := func(rule *contract.Rule, key, message string) {
		findings = append(findings, rule.At(t.at(key), message))
	}
	readOnly := t.is(contract.ReadOnlyHint)
	switch destructive := contract.DestructiveHint; {
	case t.bare():
		add(hintMissing, contract.ReadOnlyHint.Key, "the tool has no annotations")
	case !t.states(contract.ReadOnlyHint):
		add(hintMissing, contract.ReadOnlyHint.Key, "annotations do not say whether the tool is read-only")
	case !readOnly && !t.states(destructive):
		add(hintMissing, destructive.Key, "annotations say that the tool writes, but not whether it is destructive")
	case t.contradictory():
		add(hintContradiction, destructive.Key, "annotations call the tool both read-only and destructive")
	}
	// The spec gives idempotentHint a meaning only for a tool that writes.
	if t.states(contract.ReadOnlyHint) && !readOnly && !t.states(contract.IdempotentHint) {
		add(hintUnstated, contract.IdempotentHint.Key, "annotations do not state idempotentHint")
	}
	if !t.states(contract.OpenWorldHint) {
		add(hintUnstated, contract.OpenWorldHint.Key, "annotations do not state openWorldHint")
	}
	return findings
}
