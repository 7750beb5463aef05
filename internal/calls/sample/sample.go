// Package sample reads the sample calls of a snapshot for the checks that
// judge them: each call parsed, and joined with the schemas of its tool.
package sample

import (
	"fmt"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

// A Sample is one call, parsed.
type Sample struct {
	Call contract.Call
	// Arguments are those that were sent. Result is nil if there was none.
	Arguments, Result *jsonv.Value
	// Tool is nil unless the call is to a tool that the server lists.
	Tool *Tool
}

// A Tool holds the schemas of a listed tool. One that it lacks is nil.
type Tool struct {
	Input, Output *schema.Doc
}

// All returns the sample calls of s, in order. Calls to one tool share a Tool,
// so that its schemas are compiled once.
func All(s *contract.Snapshot) []*Sample {
	tools := calledTools(s)
	samples := make([]*Sample, len(s.Calls))
	for i, call := range s.Calls {
		arguments := call.Sent
		if arguments == nil {
			arguments = call.Arguments
		}
		samples[i] = &Sample{Call: call, Arguments: jsonv.Of(arguments), Result: jsonv.Of(call.Result)}
		if call.Method == contract.CallTool {
			samples[i].Tool = tools[call.Name]
		}
	}
	return samples
}

func calledTools(s *contract.Snapshot) map[string]*Tool {
	tools := map[string]*Tool{}
	for _, call := range s.Calls {
		tools[call.Name] = nil
	}
	for _, listed := range s.Tools {
		if _, called := tools[listed.Name]; called {
			entry := jsonv.Of(listed.Raw)
			tools[listed.Name] = &Tool{doc(entry.Get("inputSchema")), doc(entry.Get("outputSchema"))}
		}
	}
	return tools
}

func doc(root *jsonv.Value) *schema.Doc {
	if root.Kind() != jsonv.Object {
		return nil
	}
	return schema.New(root)
}

// Complete reports whether the call has a final result, and not an interim one
// such as input_required.
func (s *Sample) Complete() bool {
	resultType := s.Result.Get("resultType").Text()
	return s.Result.Kind() == jsonv.Object && (resultType == "" || resultType == "complete")
}

// IsError reports whether the result is marked as the tool's own failure.
func (s *Sample) IsError() bool { return s.Result.Get("isError").IsTrue() }

// Structured returns the structuredContent of the result, or nil.
func (s *Sample) Structured() *jsonv.Value { return s.Result.Get("structuredContent") }

// Output returns the output schema of the tool, or nil.
func (s *Sample) Output() *schema.Doc {
	if s.Tool == nil {
		return nil
	}
	return s.Tool.Output
}

// Texts returns the text of each text block in the result.
func (s *Sample) Texts() []string {
	var texts []string
	for _, block := range s.Result.Get("content").Items() {
		if block.Get("type").Text() == "text" {
			texts = append(texts, block.Get("text").Text())
		}
	}
	return texts
}

// Place returns the place that the keys of a JSON Pointer lead to, inside the
// arguments or the result. Its path stands for every item of a list, so that it
// stays the same when the data moves.
func (s *Sample) Place(in contract.Part, keys ...string) contract.Place {
	root := s.Result
	if in == contract.InArguments {
		root = s.Arguments
	}
	return contract.Place{Tool: s.Call.Name, Label: s.Call.Label, In: in, Path: Path(root, keys), Pointer: jsonv.Pointer("/"+string(in), keys...)}
}

// Path is [jsonv.Value.PathTo] without the indexes: notes[].due.
func Path(v *jsonv.Value, keys []string) string {
	path := ""
	for _, key := range keys {
		if v.Kind() == jsonv.Array {
			path = jsonv.AnyItemPath(path)
		} else {
			path = jsonv.FieldPath(path, key)
		}
		v = v.Child(key)
	}
	return path
}

// Fold merges the findings of one call that share a rule and a path, as those
// in the items of a list do. The first is kept, and counts the rest.
func Fold(findings []contract.Finding) []contract.Finding {
	type kind struct {
		rule  *contract.Rule
		where string
	}
	first, repeats := map[kind]int{}, map[int]int{}
	var folded []contract.Finding
	for _, f := range findings {
		k := kind{f.Rule, f.Where()}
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
