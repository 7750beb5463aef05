package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// callChanges compares the answers to the sample calls that both sides made,
// and shows the calls that the goldens have lost. It leaves out what the changes
// to the tools have said already.
func callChanges(before, after *contract.Snapshot, toolChanges []Change) []Change {
	removedTools, said := map[string]bool{}, map[contract.Place]bool{}
	for _, c := range toolChanges {
		if c.Rule == toolRemoved.ID {
			removedTools[c.Tool] = true
		} else if c.Grade == Breaking && c.In == contract.InOutput {
			said[contract.Place{Tool: c.Tool, Path: strings.TrimSuffix(structuredKey+"."+c.Path, ".")}] = true
		}
	}
	toRemovedTool := func(c contract.Call) bool { return c.Method == contract.CallTool && removedTools[c.Name] }
	pairs, lost := pairCalls(before, after)
	var changes []Change
	for _, pair := range pairs {
		if !toRemovedTool(pair[1]) {
			changes = append(changes, answerChanges(pair[0], pair[1], before.Format == 1)...)
		}
	}
	for _, c := range lost {
		// A live server makes only the calls of its command line.
		if after.Origin == contract.Goldens && !toRemovedTool(c) {
			changes = append(changes, callRemoved.at(contract.Place{Tool: c.Name, Label: c.Label, In: contract.InResult}, "sample call is gone from the goldens"))
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return said[contract.Place{Tool: c.Tool, Path: c.Path}] })
}

// pairCalls pairs sample calls by their names and labels, then those with a new
// label by their arguments, then those of tools that were renamed.
func pairCalls(before, after *contract.Snapshot) (pairs [][2]contract.Call, lost []contract.Call) {
	formerNames := FormerNames(before.Tools, after.Tools)
	lost, rest := before.Calls, after.Calls
	for _, key := range []func(contract.Call) string{
		func(c contract.Call) string { return c.Name + "\x00" + c.Label },
		func(c contract.Call) string { return c.Name + "\x00" + orAbsent(jsonv.Of(c.Arguments)).Key() },
		func(c contract.Call) string { return cmp.Or(formerNames[c.Name], c.Name) + "\x00" + c.Label },
	} {
		var found [][2]contract.Call
		found, lost, rest = match(lost, rest, func(c contract.Call) string { return string(c.Method) + "\x00" + key(c) }, sameArguments)
		pairs = append(pairs, found...)
	}
	return pairs, lost
}

func sameArguments(a, b contract.Call) bool {
	return jsonv.Equal(orAbsent(jsonv.Of(a.Arguments)), orAbsent(jsonv.Of(b.Arguments)))
}

func sameUpstream(a, b contract.Call) bool {
	// A call that was not recorded before may have had any responses.
	return len(a.Exchanges) == 0 || len(b.Exchanges) == 0 ||
		slices.EqualFunc(a.Exchanges, b.Exchanges, func(x, y contract.Exchange) bool { return jsonv.Equal(jsonv.Of(x.Response), jsonv.Of(y.Response)) })
}

// answerChanges compares two answers. Untyped says that their placeholders have no types.
func answerChanges(a, b contract.Call, untyped bool) []Change {
	place := contract.Place{Tool: b.Name, Label: b.Label, In: contract.InResult, Pointer: "/result"}
	changes := questionChanges(place, a.Questions, b.Questions)
	if a.Shape != b.Shape {
		if b.Shape {
			changes = append(changes, resultChanged.at(place, "sample call now records the shape of its result, and no longer the values"))
		}
		a.Shape, b.Shape = true, true
		shapes := store.ToShapes([]contract.Call{a, b})
		a, b = shapes[0], shapes[1]
	}
	return append(changes, outcomeChanges(place, a, b, untyped)...)
}

// questionChanges compares what the server asked of the client in the course of a call.
func questionChanges(place contract.Place, before, after []contract.Question) []Change {
	place.Pointer = "/questions"
	switch {
	case len(after) > len(before):
		message := fmt.Sprintf("sample call now stops for input more often: %d times, up from %d", len(after), len(before))
		if len(before) == 0 {
			message = "sample call now stops for input, by " + after[0].Method
		}
		return []Change{callNeedsInput.at(place, message)}
	case len(after) < len(before):
		return []Change{resultChanged.at(place, "sample call asks fewer questions")}
	}
	var changes []Change
	for i, now := range after {
		subject := fmt.Sprintf("sample call's question %d", i+1)
		if was := before[i]; was.Method != now.Method {
			changes = append(changes, callNeedsInput.at(place, subject+" is now "+now.Method+", and was "+was.Method))
		} else if x, y := jsonv.Of(was.Params), jsonv.Of(now.Params); !jsonv.Equal(x, y) {
			changes = append(changes, resultChanged.at(place, subject+": "+valueChange("params", x, y)))
		}
	}
	return changes
}

func outcomeChanges(place contract.Place, a, b contract.Call, untyped bool) []Change {
	was, now := answerOf(a), answerOf(b)
	if jsonv.Equal(was, now) {
		return nil
	}
	one := func(rule Rule, message string) []Change { return []Change{rule.at(place, message)} }
	subject := "sample call"
	if !sameArguments(a, b) {
		subject += ", whose arguments were edited too,"
	}
	switch {
	case b.Failed() && !a.Failed():
		return one(callFails, subject+" now fails"+complaint(now))
	case a.Failed() && !b.Failed():
		return one(resultChanged, subject+" no longer fails")
	case needsInput(now) && len(b.Questions) > len(a.Questions):
		return nil // the questions say it
	case needsInput(now) && !needsInput(was):
		return one(callNeedsInput, subject+" now stops for input")
	case needsInput(was) && !needsInput(now):
		return one(resultChanged, subject+" no longer stops for input")
	case !b.Failed() && isEmptied(was, now):
		return one(resultEmptied, subject+" now has a result without content")
	case !sameArguments(a, b):
		return one(resultChanged, "sample call has other arguments, and another answer")
	}
	d := resultDiff{place: place, untyped: untyped, shapes: b.Shape, binding: sameUpstream(a, b) && !needsInput(now)}
	return d.compare(was, now)
}

// answerOf returns how a call ended, as one value.
func answerOf(c contract.Call) *jsonv.Value {
	if result := jsonv.Of(c.Result); result != nil {
		return result
	}
	summary, _, _ := strings.Cut(c.Failure, "\n")
	failure := cmp.Or(jsonv.Of(c.Error), jsonv.NewObject(jsonv.Member{Key: "message", Value: jsonv.NewString(summary)}))
	return jsonv.NewObject(jsonv.Member{Key: "error", Value: failure})
}

func needsInput(answer *jsonv.Value) bool { return answer.Get("resultType").Text() == "input_required" }

// isEmptied reports whether a result has lost all the blocks that a model reads.
// Those that only repeated a list may go with its items.
func isEmptied(was, now *jsonv.Value) bool {
	hasContent := func(result *jsonv.Value) bool {
		blocks := slices.Concat(result.Get("content").Items(), result.Get("contents").Items(), result.Get("messages").Items())
		return slices.ContainsFunc(blocks, func(block *jsonv.Value) bool {
			return block.Get("text") == nil || strings.TrimSpace(block.Get("text").Text()) != ""
		})
	}
	data := now.Get(structuredKey).Members()
	isEmptyList := len(data) == 1 && data[0].Value.String() == "[]"
	return hasContent(was) && !hasContent(now) && !isEmptyList
}

// complaint ends a message with what a failed answer says, if anything.
func complaint(answer *jsonv.Value) string {
	text := cmp.Or(answer.Get("error").Get("message"), answer.Get("content").Child("0").Get("text"))
	if text.Text() == "" {
		return ""
	}
	return ": " + text.Brief()
}
