package calls

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/nullability"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

var (
	resultInvalid = &contract.Rule{
		ID: "result-invalid", Check: contract.CheckCalls, Severity: contract.Error,
		Reason: "The spec requires structuredContent to conform to the output schema. Clients that validate it, formats included, fail the call.",
		Fix:    "Make the result and the output schema agree.",
	}
	resultUnstructured = &contract.Rule{
		ID: "result-unstructured", Check: contract.CheckCalls, Severity: contract.Error,
		Reason: "A tool with an output schema must send structuredContent when it succeeds. The TypeScript SDK fails the call otherwise.",
		Fix:    "Return the data as structuredContent, or remove the output schema.",
		BySDK: contract.SDKFixes{
			MCPGo:      "Return mcp.NewToolResultStructuredOnly(value).",
			TypeScript: "Return {structuredContent: value, content: [{type: \"text\", text: JSON.stringify(value)}]}.",
		},
	}
	resultLarge = &contract.Rule{
		ID: "result-large", Check: contract.CheckCalls, Severity: contract.Warning,
		Reason: "A large result crowds the model's context. Claude Code warns at 10,000 tokens, and by default allows 25,000.",
		Fix:    "Return a page at a time, or fewer fields.",
	}
)

// nullFix is for a result that has null where its schema refuses it.
const nullFix = "Send [] or {} for what is empty, and leave out an optional field that has no value."

var nullBySDK = contract.SDKFixes{
	Go:         "A nil slice, map or pointer marshals as null. Start from an empty slice or map, or tag an optional field omitempty.",
	TypeScript: "Return `value ?? undefined` for an optional field, and `items ?? []` for a list.",
	Python:     nullability.OmitNone,
}

// checkStructure holds a successful result to the tool's output schema.
func checkStructure(call *check.Call, origin contract.Origin) []contract.Finding {
	if call.Result == nil && call.Call.Result != nil {
		_, err := jsonv.Parse(call.Call.Result)
		return unchecked(call.Place(contract.InResult), err)
	}
	if call.Output() == nil || !call.Complete() || call.IsError() {
		return nil
	}
	place := call.Place(contract.InResult, "structuredContent")
	if call.Structured() == nil {
		return []contract.Finding{resultUnstructured.At(place, "the tool has an output schema, but the result has no structuredContent")}
	}
	if origin == contract.Goldens {
		return nil
	}
	violations, err := call.Output().Validate(call.Structured())
	if err != nil {
		return unchecked(place, err)
	}
	var findings []contract.Finding
	pathOf := pathsIn(call)
	add := func(v schema.Violation, path string) {
		f := invalidFinding(call, v)
		f.Path, f.Fault = path, v.Fault
		findings = append(findings, f)
	}
	for _, v := range violations {
		path := pathOf(jsonv.PointerKeys(v.Pointer))
		if v.Missing == nil {
			add(v, path)
		}
		// Each has a finding, so that accepting one excuses no other.
		for _, name := range v.Missing {
			v.Message, v.Fault = fmt.Sprintf("missing property '%s'", name), v.Keyword
			add(v, jsonv.FieldPath(path, name))
		}
	}
	return check.Fold(findings)
}

// pathsIn returns a function that names a place in the structured content. One
// path stands for every item of a list and every entry of a map, so that it
// stays the same when the data moves.
func pathsIn(call *check.Call) func(keys []string) string {
	sets := map[string]*applied.Fields{} // by path
	return func(keys []string) string {
		path, value, schemas := "structuredContent", call.Structured(), []*schema.Node{call.Output().Node()}
		for _, key := range keys {
			if sets[path] == nil {
				sets[path] = applied.Possibly(schemas...)
			}
			switch set := sets[path]; {
			case value.Kind() == jsonv.Array:
				i, _ := strconv.Atoi(key)
				path, schemas = jsonv.AnyItemPath(path), set.Item(i)
			case set.Open && !set.Declares(key):
				path, schemas = jsonv.AnyFieldPath(path), set.Member(key)
			default:
				path, schemas = jsonv.FieldPath(path, key), set.Member(key)
			}
			value = value.Child(key)
		}
		return path
	}
}

// unchecked reports a validation that gave no verdict, which is never a pass.
func unchecked(place contract.Place, cause error) []contract.Finding {
	f := resultInvalid.At(place, fmt.Sprintf("%s could not be checked: %v", place.Where(), cause))
	f.Fault, f.Fix = "unchecked", "Mend the output schema, or keep the result within the limit that is named."
	return []contract.Finding{f}
}

func invalidFinding(call *check.Call, v schema.Violation) contract.Finding {
	keys := jsonv.PointerKeys("/structuredContent" + v.Pointer)
	f := resultInvalid.At(call.Place(contract.InResult, keys...), fmt.Sprintf("result %s: %s", call.Result.PathTo(keys), v.Message))
	if v.Keyword == "type" && strings.HasPrefix(v.Message, "got null") {
		f.Fix, f.BySDK = nullFix, &nullBySDK
	}
	return f
}

// checkSize counts what a model is shown. Clients show it the text or else the
// structured content, so a result costs as much as the larger of the two.
func checkSize(call *check.Call, counter tokens.Counter, limit int) []contract.Finding {
	if call.Call.Method != contract.CallTool || len(call.Call.Result) <= limit {
		return nil // a token takes at least a byte
	}
	var text strings.Builder
	for _, block := range call.Result.Get("content").Items() {
		text.WriteString(cmp.Or(block.Get("text").Text(), block.Get("resource").Get("text").Text()))
	}
	tokens := 0
	for i, shown := range [...]string{text.String(), call.Structured().String()} {
		if len(shown) > max(limit, tokens) && (i == 0 || shown != text.String()) {
			tokens = max(tokens, counter.Count(shown))
		}
	}
	if tokens <= limit {
		return nil
	}
	message := fmt.Sprintf("the result costs %d tokens, over the limit of %d", tokens, limit)
	return []contract.Finding{resultLarge.At(call.Place(contract.InResult), message)}
}
