package store

import (
	"runtime"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// cost returns the bytes that are allocated to advise on, render and compare two results.
func cost(first, again string) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	Unstable(repeated(first, again), someDay)
	Compare(renderCalls(call("t", first)), renderCalls(call("t", again)))
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestDepthCostsLittle(t *testing.T) {
	nested := func(depth int, last string) string {
		return `{"structuredContent":` + strings.Repeat(`{"a":`, depth) + `[` + strings.Repeat("1,", 5000) + last + `]` + strings.Repeat("}", depth+1)
	}
	if shallow, deep := cost(nested(48, "1"), nested(48, "2")), cost(nested(480, "1"), nested(480, "2")); deep > 2*shallow {
		t.Errorf("%d bytes at depth 48, and %d at depth 480", shallow, deep)
	}
	files, back := roundTrip(t, withCalls(call("t", nested(480, "1"))))
	equal(t, "result", string(back.Calls[0].Result), nested(480, "1"))
	equal(t, "the golden is small", len(files["calls/t.json"]) < 2*len(nested(480, "1")), true)
}

func TestATextOfVeryManyLinesStaysOneString(t *testing.T) {
	text := strings.Repeat("x\n", textform.MaxLines)
	fresh := renderCalls(call("t", textResult(text)))
	equal(t, "the golden is small", len(fresh["calls/t.json"]) < 2*len(text), true)

	// Format 1 had no such limit.
	lines := "{\"$lines\": [\n" + strings.Repeat("\"x\",\n", textform.MaxLines) + "\"\"]}"
	stored := fresh.replacing(ServerFile, "2", "1").replacing("calls/t.json", quote(text), lines)
	equal(t, "mismatches", summaries(Compare(stored, fresh)), nil)
	equal(t, "mismatches after a change", len(Compare(stored, renderCalls(call("t", textResult(text+"y"))))), 1)
}

func TestAHugeMismatchStillShowsItsPlace(t *testing.T) {
	text := strings.Repeat("x", maxReparsed)
	found := Compare(renderCalls(call("t", textResult(text+"before"))), renderCalls(call("t", textResult(text+"after"))))
	equal(t, "mismatches", summaries(found), []string{"changed|t|result|calls/t.json:7|calls/t.json differs"})
	equal(t, "the diff has the change", strings.Contains(found[0].Detail, `xbefore"`) && strings.Contains(found[0].Detail, `xafter"`), true)
}
