package grade

import (
	"cmp"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// callChanges compares the answers to the sample calls that both sides made.
// Which calls there are is the user's choice, and no change to the server.
func callChanges(before, after *contract.Snapshot, toolChanges []Change) []Change {
	gone := map[string]bool{}
	for _, c := range toolChanges {
		gone[c.Tool] = gone[c.Tool] || c.Rule == toolRemoved.ID
	}
	key := func(c contract.Call) string { return string(c.Method) + "\x00" + c.Name + "\x00" + c.Label }
	pairs, _, _ := match(before.Calls, after.Calls, key, sameArguments)
	var changes []Change
	for _, pair := range pairs {
		if b := pair[1]; b.Method != contract.CallTool || !gone[b.Name] {
			changes = append(changes, answerChanges(pair[0], b)...)
		}
	}
	return changes
}

func sameArguments(a, b contract.Call) bool {
	return jsonv.Equal(orAbsent(jsonv.Of(a.Arguments)), orAbsent(jsonv.Of(b.Arguments)))
}

func answerChanges(a, b contract.Call) []Change {
	was, now := answerOf(a), answerOf(b)
	if jsonv.Equal(was, now) {
		return nil
	}
	place := contract.Place{Tool: b.Name, Label: b.Label, In: contract.InResult, Pointer: "/result"}
	switch {
	case !sameArguments(a, b):
		return []Change{resultChanged.at(place, "sample call has other arguments, and another answer")}
	case b.Failed() && !a.Failed():
		return []Change{callFails.at(place, "sample call now fails"+complaint(now))}
	case a.Failed() && !b.Failed():
		return []Change{resultChanged.at(place, "sample call no longer fails")}
	}
	// The text of a result often repeats its data, and says less of where they differ.
	if x, y := was.Get("structuredContent"), now.Get("structuredContent"); !jsonv.Equal(x, y) {
		was, now = jsonv.NewObject().With("structuredContent", x), jsonv.NewObject().With("structuredContent", y)
	}
	keys, x, y := firstDifference(was, now)
	for _, key := range keys {
		place.Pointer = jsonv.Pointer(place.Pointer, key)
	}
	subject := strings.TrimSpace("sample result " + was.PathTo(keys))
	if x.Kind() == jsonv.String && y.Kind() == jsonv.String {
		return resultChanged.prose(place, subject, x.Text(), y.Text())
	}
	return []Change{resultChanged.at(place, subject+" "+step(x, y))}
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

// complaint ends a message with what a failed answer says, if anything.
func complaint(answer *jsonv.Value) string {
	text := cmp.Or(answer.Get("error").Get("message"), answer.Get("content").Child("0").Get("text"))
	if text.Text() == "" {
		return ""
	}
	return ": " + text.Brief()
}
