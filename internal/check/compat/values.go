package compat

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

var nullList = &rule{
	Rule: contract.Rule{
		ID: "null-list", Check: checkName, Severity: warning,
		Reason: "A result with no output schema has null in a field that is named like a list, or is one elsewhere in the result.",
		Fix:    "Send [] for an empty list.",
		BySDK: contract.SDKFixes{
			Go:         "A nil slice marshals as null: start from []T{}, and not from var.",
			TypeScript: "Write `items ?? []`.",
			Python:     "Write `items or []`.",
		},
		Evidence: evidence{
			{Client: anyClient, Severity: warning, Effect: "crashes if it loops over the null", Source: "smart-mcp-proxy/mcpproxy-go#953", Date: "2026-08-04"},
		},
	},
	call: func(p *pass, call *check.Call) {
		if call.Call.Method != contract.CallTool || call.Output() != nil || call.IsError() {
			return
		}
		switch call.Structured().Kind() {
		case jsonv.Object:
			reportNullLists(p, call.Structured(), call.Place(contract.InResult, "structuredContent"))
		case jsonv.Absent:
			for i, block := range call.Result.Get("content").Items() {
				data := jsonv.Of([]byte(block.Get("text").Text()))
				reportNullLists(p, data, call.Place(contract.InResult, "content", strconv.Itoa(i), "text"))
			}
		}
	},
}

// reportNullLists looks through the data that a result holds at the given place.
func reportNullLists(p *pass, data *jsonv.Value, at contract.Place) {
	var nulls []string
	lists := map[string]bool{}
	data.Walk(func(keys []string, v *jsonv.Value) {
		if v.Kind() != jsonv.Null && v.Kind() != jsonv.Array {
			return
		}
		path := data.AnyItemPathTo(keys)
		if v.Kind() == jsonv.Null {
			nulls = append(nulls, path)
		}
		lists[path] = lists[path] || v.Kind() == jsonv.Array || len(keys) == 0 || namesList(keys[len(keys)-1])
	})
	for _, path := range nulls {
		if lists[path] {
			place := at
			if path != "" && path[0] != '[' {
				place.Path += "."
			}
			place.Path += path
			p.report(place, "%s is null where a list seems to belong", place.Where())
		}
	}
}

// namesList guesses from its last word whether a field holds a list.
func namesList(name string) bool {
	name = strings.ToLower(name)
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
	single := ends("ss", "us", "is", "alias", "expires", "_as", "_os", "_ms", "_ts")
	amount := ends("seconds", "minutes", "hours", "days", "bytes", "tokens")
	record := ends("details", "settings", "options", "stats", "params", "credentials")
	return ends("list", "children", "people") || len(name) > 2 && ends("s") && !single && !amount && !record
}

var integerUnsafe = &rule{
	Rule: contract.Rule{
		ID: "integer-unsafe", Check: checkName, Severity: warning,
		Reason: "An integer is past 2^53, where JavaScript numbers lose digits.",
		Fix:    "Send it as a string.",
		BySDK: contract.SDKFixes{
			Go:     "Make the field a string: go-sdk infers an integer in spite of the ,string option.",
			Python: "Declare the field as str, and pass str(value).",
		},
		Evidence: evidence{
			{Client: claude, Severity: warning, Effect: "shows the model another number in Claude Code", Source: "anthropics/claude-code#78762", Date: "2026-08-15"},
			{Client: typescript, Severity: warning, Effect: "rounds it", Source: typescript1Source, Date: readDate},
		},
	},
	input: checkSchemaIntegers, output: checkSchemaIntegers,
	call: func(p *pass, call *check.Call) {
		find := func(in contract.Part, v *jsonv.Value, at ...string) {
			v.Walk(func(keys []string, v *jsonv.Value) {
				if isUnsafe(v) {
					place := call.Place(in, slices.Concat(at, keys)...)
					p.report(place, "%s is %s", place.Where(), v.Brief())
				}
			})
		}
		find(contract.InArguments, call.Arguments)
		find(contract.InResult, call.Structured(), "structuredContent")
	},
}

// checkSchemaIntegers looks at the values that a schema offers. A bound that is
// rounded does no harm.
func checkSchemaIntegers(p *pass, n node) {
	for _, values := range [...][]*jsonv.Value{n.Get("enum").Items(), {n.Get("const"), n.Get("default")}} {
		if i := slices.IndexFunc(values, isUnsafe); i >= 0 {
			p.report(n.place(), "%s offers the value %s", n.where(), values[i].Brief())
			return
		}
	}
}

// isUnsafe reports whether v is written as an integer and lies past 2^53.
func isUnsafe(v *jsonv.Value) bool {
	if v.Kind() != jsonv.Number {
		return false
	}
	const limit = "9007199254740992"
	digits := strings.TrimPrefix(v.String(), "-")
	return (len(digits) > len(limit) || len(digits) == len(limit) && digits > limit) && !strings.ContainsAny(digits, ".eE")
}
