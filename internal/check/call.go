package check

import (
	"fmt"
	"strconv"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A Call is one sample call, parsed.
type Call struct {
	Call contract.Call
	// Arguments are those that were sent. Result is nil if there was none.
	Arguments, Result *jsonv.Value
	// Tool is nil unless the call is to a tool that the server lists.
	Tool *Tool
}

// Complete reports whether the call has a final result, and not an interim one
// such as input_required. One of an unknown type is judged as final.
func (c *Call) Complete() bool {
	resultType := c.Result.Get("resultType").Text()
	return c.Result.Kind() == jsonv.Object && resultType != "input_required" && resultType != "task"
}

// IsError reports whether the result is marked as the tool's own failure.
func (c *Call) IsError() bool { return c.Result.Get("isError").IsTrue() }

// Structured returns the structuredContent of the result, or nil.
func (c *Call) Structured() *jsonv.Value { return c.Result.Get("structuredContent") }

// Output returns the output schema of the tool, or nil.
func (c *Call) Output() *schema.Doc {
	if c.Tool == nil || c.Tool.Output.Root.Kind() != jsonv.Object {
		return nil
	}
	return c.Tool.Output
}

// Texts returns the text of each text block in the result.
func (c *Call) Texts() []string {
	var texts []string
	for _, block := range c.Result.Get("content").Items() {
		if block.Get("type").Text() == "text" {
			texts = append(texts, block.Get("text").Text())
		}
	}
	return texts
}

// Place returns the place that the keys of a JSON Pointer lead to, inside the
// arguments or the result. Its path stands for every item of a list, so that it
// stays the same when the data moves.
func (c *Call) Place(in contract.Part, keys ...string) contract.Place {
	root := c.Result
	if in == contract.InArguments {
		root = c.Arguments
	}
	return contract.Place{Tool: c.Call.Name, Label: c.Call.Label, In: in, Path: root.AnyItemPathTo(keys), Pointer: jsonv.Pointer("/"+string(in), keys...)}
}

// Fold merges the findings of one call that share a rule, a path and a fault, as
// those in the items of a list do. The first is kept, and counts the rest.
func Fold(findings []contract.Finding) []contract.Finding {
	type kind struct {
		rule         *contract.Rule
		where, fault string
	}
	first, repeats := map[kind]int{}, map[int]int{}
	var folded []contract.Finding
	for _, f := range findings {
		k := kind{f.Rule, f.Where(), f.Fault}
		if i, seen := first[k]; seen {
			repeats[i]++
			continue
		}
		first[k] = len(folded)
		folded = append(folded, f)
	}
	for i, n := range repeats {
		folded[i].Message += fmt.Sprintf(" (and %d more there)", n)
	}
	return folded
}

// ExchangePlace returns the place of one of a call's exchanges, given its index
// in the recording or -1. The zero call stands for the server's start.
func ExchangePlace(c contract.Call, e contract.Exchange, index int) contract.Place {
	place := contract.Place{Tool: c.Name, Label: c.Label, In: contract.InUpstream, Path: e.Endpoint()}
	if index >= 0 {
		place.Pointer = "/exchanges/" + strconv.Itoa(index) + "/request"
	}
	return place
}
