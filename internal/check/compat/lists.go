package compat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/messages"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

const nullFix = "Leave an optional member out, never null."

var nullBySDK = contract.SDKFixes{
	Go:     "A nil pointer, slice or map marshals as null unless it is tagged omitempty.",
	Python: "A pydantic model writes None as null unless it is dumped with exclude_none=True.",
}

var toolShape = &rule{
	Rule: contract.Rule{
		ID: "tool-shape", Check: checkName, Severity: failure,
		Reason: "A member of the tool is missing, null or of the wrong type.",
		Fix:    "Send the type that the spec gives. " + nullFix,
		BySDK:  nullBySDK,
		Evidence: evidence{
			{Client: typescript, Severity: failure, Effect: "refuses the whole tool list", Source: typescript1Source, Date: readDate},
			{Client: spec, Severity: failure, Effect: "forbids it", Source: specSource, Date: specDate},
		},
	},
	covers: []string{"hint-missing", "hint-unstated", "title-missing"},
	tool: func(p *pass, t *tool) {
		shapeFaults(messages.Tool, t.Value, func(keys []string, fault, message string) {
			place := t.placeOf(keys...)
			p.report(place, "%s: %s", cmp.Or(place.Where(), fmt.Sprintf("entry %d of the tool list", t.index+1)), message).Fault = fault
		})
	},
}

var entryShape = &rule{
	Rule: contract.Rule{
		ID: "entry-shape", Check: checkName, Severity: failure,
		Reason: "A member of a prompt, resource or template is missing, null or of the wrong type.",
		Fix:    "Send the type that the spec gives. " + nullFix,
		BySDK:  nullBySDK,
		Evidence: evidence{
			{Client: spec, Severity: failure, Effect: "forbids it", Source: specSource, Date: specDate},
		},
	},
	server: func(p *pass) {
		for _, e := range p.entries() {
			shapeFaults(e.shape, e.Value, func(keys []string, fault, message string) {
				p.report(e.place(keys), "%s: %s", e.place(keys).Where(), message).Fault = fault
			})
		}
	},
}

// An entry is a prompt, a resource or a template.
type entry struct {
	*jsonv.Value
	in    contract.Part
	index int
	shape messages.Shape
}

func (p *pass) entries() []entry {
	var all []entry
	add := func(in contract.Part, s messages.Shape, list []json.RawMessage) {
		for i, raw := range list {
			all = append(all, entry{jsonv.Of(raw), in, i, s})
		}
	}
	add(contract.InPrompts, messages.Prompt, p.Prompts)
	add(contract.InResources, messages.Resource, p.Resources)
	add(contract.InTemplates, messages.Template, p.Templates)
	return all
}

// place names what the keys of a JSON Pointer lead to after the entry's name.
func (e entry) place(keys []string) contract.Place {
	name := cmp.Or(e.Get("name").Text(), strconv.Itoa(e.index+1))
	named := jsonv.NewObject(jsonv.Member{Key: name, Value: e.Value})
	return contract.Place{In: e.in, Path: named.PathTo(append([]string{name}, keys...))}
}

var tooManyTools = &rule{
	Rule: contract.Rule{
		ID: "too-many-tools", Check: checkName, Severity: failure,
		Reason: "The server alone has more tools than one request to a model can hold.",
		Fix:    "Merge tools, or let users choose a subset.",
		Evidence: evidence{
			{Client: gemini, Severity: failure, Effect: "takes 512 at most", Source: geminiAPISource, Date: geminiDate},
			{Client: openai, Severity: warning, Effect: "has refused more than 128", Source: "zed-industries/zed#42393", Date: "2025-11"},
			{Client: vscode, Severity: warning, Effect: "hides tools in groups past 128", Source: vscodeChatSource, Date: vscodeChatDate},
		},
	},
	server: func(p *pass) {
		if n := len(p.Tools); n > 128 {
			fault := "over-128"
			if n > 512 {
				fault += ",over-512"
			}
			p.reportFor(hit{gemini: n > 512}, contract.Place{In: contract.InServer}, "the server lists %d tools", n).Fault = fault
		}
	},
}

// shapeFaults calls found for each way in which v departs from a shape.
func shapeFaults(shape messages.Shape, v *jsonv.Value, found func(keys []string, fault, message string)) {
	if v == nil {
		found(nil, "unchecked", "is not readable JSON")
		return
	}
	violations, err := shape().Validate(v)
	if err != nil {
		found(nil, "unchecked", err.Error())
	}
	for _, violation := range violations {
		found(jsonv.PointerKeys(violation.Pointer), violation.Fault, violation.Message)
	}
}
