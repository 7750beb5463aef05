package calls

import (
	"strconv"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

var argumentUndeclared = &contract.Rule{
	ID: "argument-undeclared", Check: contract.CheckCalls, Severity: contract.Warning,
	Reason: "Either the sample call has a typo that the server ignores, or the handler takes an argument that no model is told of.",
	Fix:    "Correct the sample call, or declare the argument in the input schema.",
}

// checkArguments finds the arguments, at any depth, that the input schema does
// not name. A call that is meant to fail may well pass one on purpose.
func checkArguments(call *check.Call) []contract.Finding {
	if call.Tool == nil || call.Tool.Input.Root.Kind() != jsonv.Object || call.Call.WantError {
		return nil
	}
	var findings []contract.Finding
	var visit func(v *jsonv.Value, schemas []*schema.Node, keys []string)
	visit = func(v *jsonv.Value, schemas []*schema.Node, keys []string) {
		if len(schemas) == 0 || len(v.Members())+len(v.Items()) == 0 {
			return
		}
		set := applied.Possibly(schemas...)
		// A nested object that declares nothing is free-form.
		fixed := !set.Open && (len(set.Names) > 0 || set.Closed || len(keys) == 0)
		for _, m := range v.Members() {
			if fixed && !set.Declares(m.Key) {
				place := call.Place(contract.InArguments, append(keys, m.Key)...)
				findings = append(findings, argumentUndeclared.At(place, "argument "+place.Path+" is not in the input schema"+text.Hint(m.Key, set.Names)))
			}
			visit(m.Value, set.Member(m.Key), append(keys, m.Key))
		}
		for i, item := range v.Items() {
			visit(item, set.Item(i), append(keys, strconv.Itoa(i)))
		}
	}
	visit(call.Arguments, []*schema.Node{call.Tool.Input.Node()}, nil)
	return check.Fold(findings)
}
