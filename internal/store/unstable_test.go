package store

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

var someDay = time.Date(2031, 3, 4, 5, 6, 7, 0, time.UTC)

func masksOf(found []Instability) (masks []Mask) {
	for _, instability := range found {
		masks = append(masks, instability.Mask)
	}
	return masks
}

func repeated(first, again string) []contract.Call {
	c := call("t", first)
	c.Again = &contract.Answer{Result: []byte(again)}
	return []contract.Call{c}
}

// advise returns the masks that calls need on top of those that they have, and
// checks that these settle them, unless it is told that none can.
func advise(t testing.TB, calls []contract.Call, have ...Mask) []Mask {
	t.Helper()
	masked, _ := ApplyMasks(calls, have, nil)
	advice := masksOf(Unstable(masked, someDay))
	if len(advice) > 0 && advice[0] == (Mask{}) {
		return advice
	}
	masked, _ = ApplyMasks(calls, append(have, advice...), nil)
	for _, c := range masked {
		if c.Again != nil && !sameAnswer(c.Answer, *c.Again) {
			t.Fatalf("with %q the answers still differ:\n%s\n%s", advice, c.Result, c.Again.Result)
		}
	}
	return advice
}

func TestUnstable(t *testing.T) {
	note := func(id, text string) string { return `{"id":"` + id + `","text":"` + text + `"}` }
	for name, c := range map[string]struct {
		first, again string
		want         []Mask
	}{
		"noise and key order": {`{"ttlMs":1,"structuredContent":{"a":1,"b":2}}`, `{"ttlMs":2,"structuredContent":{"b":2,"a":1}}`, nil},
		"a value":             {result(`{"a":[{"n":1,"m":1}]}`), result(`{"a":[{"n":2,"m":1}]}`), []Mask{{Path: "a[].n"}}},
		"a type":              {result(`{"a":{"n":1},"b":2}`), result(`{"a":{"n":null},"b":2}`), []Mask{{Path: "a"}}},
		"the form of a time":  {result(`{"a":{"t":"2020-01-02T03:04:05Z"}}`), result(`{"a":{"t":"2020-01-02 03:04:05"}}`), []Mask{{Path: "a"}}},
		"an odd key":          {textResult(`{"a.b":1}`), textResult(`{"a.b":2}`), []Mask{{Path: `["a.b"]`}}},
		"a length":            {result(`{"a":["` + uuidA + `"]}`), result(`{"a":["` + uuidB + `",2]}`), []Mask{{Path: "a"}}},
		"order":               {result(`{"a":[1,2],"b":[1,2]}`), result(`{"a":[2,1],"b":[1,2]}`), []Mask{{Unordered: "a"}}},
		"order of the data":   {textResult(`[1,2]`), textResult(`[2,1]`), []Mask{{Unordered: "$"}}},
		"order of lines":      {textResult("a\nb"), textResult("b\na"), []Mask{{Unordered: "content[0].text"}}},
		"order of blocks": {`{"content":[` + textBlock("a") + `,` + textBlock("b") + `]}`, `{"content":[` + textBlock("b") + `,` + textBlock("a") + `]}`,
			[]Mask{{Unordered: "content"}}},
		"inner order": {result(`[{"n":1,"t":[1,2]},{"n":2,"t":[2,1]}]`), result(`[{"n":1,"t":[2,1]},{"n":2,"t":[1,2]}]`), []Mask{{Unordered: "[].t"}}},
		"order and ids": {result(`[` + note("x1", "a") + `,` + note("x2", "b") + `]`), result(`[` + note("x3", "b") + `,` + note("x4", "a") + `]`),
			[]Mask{{Path: "[].id"}, {Unordered: "$"}}},
		"values that swap": {result(`[{"k":1,"n":1},{"k":2,"n":2}]`), result(`[{"k":1,"n":2},{"k":2,"n":1}]`), []Mask{{Path: "[].n"}}},
		"presets": {result(`{"`+uuidA+`":1}`, "At 2020-01-02T03:04:05Z."), result(`{"`+uuidB+`":1}`, "At 2020-01-02T03:04:06Z."),
			[]Mask{uuids, timestamps}},
		"an id in prose too":             {result(note("k7f3a9", "a"), "Note k7f3a9."), result(note("p2c4e1", "a"), "Note p2c4e1."), []Mask{{Path: "id"}}},
		"a word":                         {textResult("Took 12 ms."), textResult("Took 9.5 ms."), []Mask{{Pattern: `\bTook (?P<number>\d+(?:\.\d+)*)`}}},
		"a duration":                     {textResult("Done in 950.5µs."), textResult("Done in 1.2ms."), []Mask{{Pattern: `\bin (?P<duration>(?:[\d.]+(?:[nuµm]?s|m|h))+)`}}},
		"all the prose":                  {textResult("Heads."), textResult("It is tails."), []Mask{{Path: "content[0].text"}}},
		"prose beside data of that name": {result(`{"content":1}`, "a"), result(`{"content":1}`, "b c"), []Mask{{Path: "result.content[1].text"}}},
		"an image":                       {`{"content":[{"type":"image","data":"AA=="}]}`, `{"content":[{"type":"image","data":"AQ=="}]}`, []Mask{{Path: "content[0].data"}}},
		"_meta":                          {`{"_meta":{"took":1}}`, `{"_meta":{"took":2}}`, []Mask{{Path: "_meta.took"}}},
		"a failure":                      {textResult("a"), `{"content":[],"isError":true}`, []Mask{{}}},
		"the clock":                      {textResult("2031-03-04T05:06:00Z"), textResult("2031-03-04T05:06:00Z"), []Mask{timestamps}},
		"the clock as a number": {result(fmt.Sprintf(`{"at":%d}`, someDay.UnixMilli())), result(fmt.Sprintf(`{"at":%d}`, someDay.UnixMilli())),
			[]Mask{{Path: "at"}}},
		"the clock as a number in prose": {textResult(fmt.Sprint("at ", someDay.Unix())), textResult(fmt.Sprint("at ", someDay.Unix())),
			[]Mask{{Pattern: `\b(?P<timestamp>\d{10}(?:\.\d+)?)\b`}}},
		"today's date":        {textResult("Due 2031-03-04."), textResult("Due 2031-03-04."), []Mask{{Pattern: `(?P<date>\d{4}-\d\d-\d\d)`}}},
		"an expiry":           {textResult("2031-03-04T06:06:07Z"), textResult("2031-03-04T06:06:07Z"), []Mask{timestamps}},
		"another date":        {textResult("Due 2031-03-05."), textResult("Due 2031-03-05."), nil},
		"a fixed time and id": {textResult("2020-01-02T03:04:05Z " + uuidA), textResult("2020-01-02T03:04:05Z " + uuidA), nil},
	} {
		t.Run(name, func(t *testing.T) { equal(t, "masks", advise(t, repeated(c.first, c.again)), c.want) })
	}
}

func TestInstabilitySaysWhatItSaw(t *testing.T) {
	calls := append(repeated(result(`{"n":1}`), result(`{"n":2}`)), call("add", result(`{"id":"`+uuidA+`"}`)))
	equal(t, "instabilities", Unstable(calls, someDay), []Instability{
		{
			Place: contract.Place{Tool: "t", In: contract.InResult, Path: "n"}, Paths: []string{"n"}, Mask: Mask{Path: "n"},
			Message: "result n changed when the call was repeated: 1, then 2",
		},
		{
			Call: 1, Place: contract.Place{Tool: "add", In: contract.InResult, Path: "id"}, Paths: []string{"id"}, Mask: uuids,
			Message: "result id holds a UUID that may be new on every run: " + uuidA, Suspicion: true,
		},
	})
}

func TestWhatTheUserWroteIsStable(t *testing.T) {
	data := `{"id":"` + uuidA + `","at":"2031-03-04T05:06:07Z"}`
	c := call("t", result(data, "00000000-0000-0000-0000-000000000000"))
	c.Arguments = []byte(data)
	equal(t, "instabilities", Unstable([]contract.Call{c}, someDay), nil)
}

func TestErrorsAndFailedRepeats(t *testing.T) {
	refusal := func(message string) contract.Answer {
		return contract.Answer{Error: []byte(`{"code":-1,"message":"` + message + `"}`)}
	}
	again := refusal("b and c")
	c := contract.Call{Name: "t", Answer: refusal("a"), Again: &again}
	equal(t, "masks", advise(t, []contract.Call{c}), []Mask{{Path: "error.message"}})
	for _, again = range []contract.Answer{{Failure: "deadline"}, {Result: []byte(`{}`)}} {
		equal(t, "masks", advise(t, []contract.Call{c}), []Mask{{}})
	}
}

func TestAdviceCompletesAnySetOfMasks(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		calls, have := randomSession(r, 6), shuffled(r, sessionMasks)[:r.IntN(len(sessionMasks))]
		for _, mask := range advise(t, calls, have...) {
			if mask == (Mask{}) || strings.HasPrefix(mask.Path, "result.") {
				t.Fatalf("with %q, the advice is %q", have, mask)
			}
		}
	}
}

func FuzzMasks(f *testing.F) {
	f.Add(result(`{"a":[1,2],"id":"`+uuidA+`"}`, "x 1"), result(`{"a":[2,1],"id":"`+uuidB+`"}`, "x 2"), "**.id")
	f.Add(textResult("a\nb 2020-01-02T03:04:05Z"), textResult(`{"$":"[1]"}`), `a["b"][0].*`)
	f.Add(`{"contents":[{"text":"[{\"k\":1}]"}],"_meta":{"a":1}}`, `{"contents":[{"text":"[]"}],"_meta":{"a":2}}`, "$")
	f.Fuzz(func(t *testing.T, first, again, text string) {
		if jsonv.Of([]byte(first)) == nil || jsonv.Of([]byte(again)) == nil {
			return
		}
		calls := repeated(first, again)
		masked, _ := ApplyMasks(calls, []Mask{{Unordered: text}, {Path: text}, {Pattern: text}, uuids, timestamps}, nil)
		must(jsonv.Parse(masked[0].Result))
		_, _ = Pick([]byte(first), text) // it may fail, but not crash
		advise(t, calls)
	})
}

func BenchmarkUnstable(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	list := func(n int) string {
		notes := make([]string, n)
		for i := range notes {
			notes[i] = fmt.Sprintf(`{"id":%q,"n":%d,"text":"note %d","at":"2020-01-01T00:00:%02dZ"}`, randomUUID(r), r.Int(), i, r.IntN(60))
		}
		return result(`{"notes":[` + strings.Join(shuffled(r, notes), ",") + `]}`)
	}
	for _, n := range []int{300, 3000} {
		calls := repeated(list(n), list(n))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Unstable(calls, someDay)
			}
		})
	}
}
