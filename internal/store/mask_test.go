package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

const (
	uuidA = "81f3c2aa-7d10-4e5b-9c3d-0123456789ab"
	uuidB = "0b9e6f41-52c8-4a77-8e21-ba9876543210"
)

var (
	uuids      = Mask{Preset: "uuid"}
	timestamps = Mask{Preset: "timestamp"}
)

func maskAll(t testing.TB, calls []contract.Call, masks ...Mask) []contract.Call {
	t.Helper()
	masked, findings := ApplyMasks(calls, masks, nil)
	equal(t, "findings", faultLines(findings), nil)
	return masked
}

func faultLines(faults []MaskFault) (lines []string) {
	for _, f := range faults {
		lines = append(lines, fmt.Sprintf("invalid=%t|%s|%s|%s", f.Invalid, f.Subject(), f.In, f.Message))
	}
	return lines
}

func sameGolden(t *testing.T, got contract.Call, want string) {
	t.Helper()
	equal(t, "golden", renderCalls(call("t", string(got.Result))).texts(), renderCalls(call("t", want)).texts())
}

func TestMaskPaths(t *testing.T) {
	const data = `{"id":1,"notes":[{"id":2,"n":3},{"id":4,"n":5}],"labels":{"x":6,"y":7},"a.b":8}`
	for path, changes := range map[string][]string{
		"id":                              {":1", `:"<id-1 as number>"`},
		"$.id":                            {":1", `:"<id-1 as number>"`},
		"structuredContent.id":            {":1", `:"<id-1 as number>"`},
		"content[0].text.id":              {":1", `:"<id-1 as number>"`},
		"notes[].n":                       {":3", `:"<masked as number>"`, ":5", `:"<masked as number>"`},
		"notes[*].id":                     {":2", `:"<id-1 as number>"`, ":4", `:"<id-2 as number>"`},
		"notes[0].id":                     {":2", `:"<id-1 as number>"`},
		"notes.0.id":                      {":2", `:"<id-1 as number>"`},
		"notes[-1].n":                     {":5", `:"<masked as number>"`},
		"**.id":                           {":1", `:"<id-1 as number>"`, ":2", `:"<id-2 as number>"`, ":4", `:"<id-3 as number>"`},
		"$..n":                            {":3", `:"<masked as number>"`, ":5", `:"<masked as number>"`},
		"labels.*":                        {":6", `:"<masked as number>"`, ":7", `:"<masked as number>"`},
		"labels":                          {`{"x":6,"y":7}`, `"<masked as object>"`},
		`["a.b"]`:                         {":8", `:"<masked as number>"`},
		`result.structuredContent["a.b"]`: {":8", `:"<masked as number>"`},
	} {
		t.Run(path, func(t *testing.T) {
			want := strings.NewReplacer(changes...).Replace(data)
			sameGolden(t, maskAll(t, []contract.Call{call("t", result(data))}, Mask{Path: path})[0], result(want))
			if !strings.Contains(path, "structuredContent") {
				sameGolden(t, maskAll(t, []contract.Call{call("t", textResult(data))}, Mask{Path: path})[0], textResult(want))
			}
		})
	}
}

func TestMasks(t *testing.T) {
	for name, c := range map[string]struct {
		mask      Mask
		raw, want string
	}{
		"a block":          {Mask{Path: "content[0].text"}, textResult("any"), textResult("<masked>")},
		"_meta":            {Mask{Path: "_meta.took"}, `{"_meta":{"took":3}}`, `{"_meta":{"took":"<masked as number>"}}`},
		"_meta, any depth": {Mask{Path: "**.took"}, `{"_meta":{"took":3}}`, `{"_meta":{"took":"<masked as number>"}}`},
		"data comes first": {Mask{Path: "content"}, result(`{"content":"x"}`), result(`{"content":"<masked>"}`)},
		"a resource":       {Mask{Path: "n"}, `{"contents":[{"text":"{\"n\":1}"}]}`, `{"contents":[{"text":"{\"n\":\"<masked as number>\"}"}]}`},
		"a prompt": {Mask{Path: "n"}, `{"messages":[{"content":{"resource":{"text":"{\"n\":1}"}}}]}`,
			`{"messages":[{"content":{"resource":{"text":"{\"n\":\"<masked as number>\"}"}}}]}`},
		"JSON in data": {Mask{Path: "body.n"}, result(`{"body":"{ \"n\": 1 }","other":"[ 1 ]"}`), result(`{"body":"{\"n\":\"<masked as number>\"}","other":"[ 1 ]"}`)},
		"quoted in prose": {Mask{Path: "id"}, result(`{"id":"n81f3","url":"/n81f3"}`, "Created note n81f3, not n81f3x."),
			result(`{"id":"<id-1>","url":"/<id-1>"}`, "Created note <id-1>, not n81f3x.")},
		"too short to look for": {Mask{Path: "id"}, result(`{"id":1}`, "Created 1 note."), result(`{"id":"<id-1 as number>"}`, "Created 1 note.")},
		"a word, in prose only": {Mask{Path: "host"}, result(`{"host":"falcon","bird":"falcon"}`, "On falcon."),
			result(`{"host":"<masked>","bird":"falcon"}`, "On <masked>.")},
		"a time by path":   {Mask{Path: "*"}, result(`{"id":"2020-01-02T03:04:05Z"}`), result(`{"id":"<timestamp as ISO 8601>"}`)},
		"uuid in any case": {uuids, textResult(uuidA + " x_" + uuidB + " " + strings.ToUpper(uuidA)), textResult("<uuid-1> x_<uuid-2> <uuid-1>")},
		"uuids as keys":    {uuids, result(`{"` + uuidB + `":"z","` + uuidA + `":"a"}`), result(`{"<uuid-1>":"a","<uuid-2>":"z"}`)},
		"times as keys": {timestamps, result(`{"2020-01-02T03:04:05Z":2,"2020-01-02T03:04:06Z":1}`),
			result(`{"<timestamp as ISO 8601>":1,"<timestamp as ISO 8601> (2)":2}`)},
		"a pattern for ids":     {Mask{Pattern: `tok_[a-z0-9]+`}, textResult("tok_b tok_a tok_b"), textResult("<id-1> <id-2> <id-1>")},
		"a prefix for ids":      {Mask{Pattern: `ORD-\d+`}, textResult("ORD-7 ORD-8"), textResult("<id-1> <id-2>")},
		"a pattern for amounts": {Mask{Pattern: `\d+(ms|s)`}, textResult("3ms, 4s"), textResult("<masked>, <masked>")},
		"a named group":         {Mask{Pattern: `job (?P<jobId>\d+)`}, textResult("job 7, job 8"), textResult("job <jobId-1>, job <jobId-2>")},
		"whole numbers":         {Mask{Pattern: `\d{4}`}, result(`[1234,12345]`), result(`["<masked as number>",12345]`)},
		"not the protocol":      {Mask{Pattern: `text`}, textResult("a text"), textResult("a <masked>")},
		"unordered":             {Mask{Unordered: "a"}, result(`{"a":[[2,1],"b","a"],"b":[2,1]}`), result(`{"a":["a","b",[2,1]],"b":[2,1]}`)},
		"unordered items":       {Mask{Unordered: "a[]"}, result(`{"a":["y","x"]}`), result(`{"a":["x","y"]}`)},
		"unordered rows":        {Mask{Unordered: "a[]"}, result(`{"a":[[4,3],[2,1]]}`), result(`{"a":[[3,4],[1,2]]}`)},
		"unordered data":        {Mask{Unordered: "$"}, textResult(`[2,1]`), textResult(`[1,2]`)},
		"unordered lines":       {Mask{Unordered: "content[0].text"}, textResult("b\na\n"), textResult("a\nb\n")},
	} {
		t.Run(name, func(t *testing.T) {
			calls := []contract.Call{call("t", c.raw)}
			sameGolden(t, maskAll(t, calls, c.mask)[0], c.want)
			equal(t, "the caller's result", string(calls[0].Result), c.raw)
		})
	}
}

func TestTimestampForms(t *testing.T) {
	now := time.Date(2031, 3, 4, 17, 6, 7, 890_000_000, time.FixedZone("CET", 3600))
	for layout, form := range map[string]string{
		time.RFC3339: "ISO 8601", time.RFC3339Nano: "ISO 8601", "2006-01-02T15:04:05.000-0700": "ISO 8601", "2006-01-02T15:04Z07:00": "ISO 8601",
		"2006-01-02T15:04": "ISO 8601 without zone", "2006-01-02T15:04:05.000000": "ISO 8601 without zone",
		time.DateTime: "Y-M-D time", "2006-01-02 15:04:05,000": "Y-M-D time", "2006-01-02 15:04:05.999 -0700 MST m=+0.75": "Y-M-D time",
		"2006/01/02 15:04:05": "Y/M/D time", time.RFC1123Z: "HTTP date", time.ANSIC: "Unix date", time.UnixDate: "Unix date",
		"Mon Jan 02 2006 15:04:05 GMT-0700 (Central European Time)": "JavaScript date",
		"1/2/2006, 3:04:05 PM": "M/D/Y time", "3:04:05\u202fPM": "time of day",
	} {
		for _, at := range []time.Time{now, now.UTC()} {
			calls := []contract.Call{call("t", textResult("At "+at.Format(layout)+" GET it."))}
			sameGolden(t, maskAll(t, calls, timestamps)[0], textResult("At <timestamp as "+form+"> GET it."))
			equal(t, layout+" now", masksOf(Unstable(calls, now.Add(time.Minute))), []Mask{timestamps})
			sure := slices.DeleteFunc(Unstable(calls, now.Add(3*time.Hour)), func(u Instability) bool { return u.Suspicion })
			equal(t, layout+" later", masksOf(sure), nil)
			equal(t, layout+" the next day", masksOf(Unstable(calls, now.Add(27*time.Hour))), nil)
		}
	}
	_, findings := ApplyMasks([]contract.Call{call("t", textResult("Due 2031-03-04, 12:30 long, at 10.0.0.1:8080."))}, []Mask{timestamps}, nil)
	equal(t, "findings for near misses", len(findings), 1)
}

func TestIdentityHoldsAcrossCalls(t *testing.T) {
	failed := contract.Call{Name: "fail", Answer: contract.Answer{Error: []byte(`{"code":-1,"message":"no note k7f3a9","data":{"took":3}}`)}}
	calls := []contract.Call{
		call("add", result(`{"id":"k7f3a9"}`)),
		call("get", result(`{"content":"x","request":"`+uuidA+`","note":"k7f3a9"}`)),
		failed,
		call("last", textResult(uuidB)),
	}
	calls[1].Again = &contract.Answer{Result: []byte(result(`{"content":"y","request":"` + uuidB + `","note":"k7f3a9"}`))}
	masked, findings := ApplyMasks(calls, []Mask{uuids, {Path: "content"}, {Path: "took"}}, [][]Mask{{{Path: "id"}}})
	equal(t, "findings", faultLines(findings), nil)
	sameGolden(t, masked[1], result(`{"content":"<masked>","request":"<uuid-1>","note":"<id-1>"}`))
	equalJSON(t, masked[1].Again.Result, string(masked[1].Result))
	equalJSON(t, masked[2].Error, `{"code":-1,"message":"no note <id-1>","data":{"took":"<masked as number>"}}`)
	sameGolden(t, masked[3], textResult("<uuid-2>"))
}

func TestCommonWordsStayInOtherCalls(t *testing.T) {
	calls := []contract.Call{
		call("a", result(`{"state":"in progress","secret":"wJq-xPzKeRt"}`, "Unauthorized")),
		call("b", result(`{}`, "Unauthorized", "wJq-xPzKeRt is in progress.")),
	}
	masked, _ := ApplyMasks(calls, nil, [][]Mask{{{Path: "*"}, {Path: "content[1].text"}}})
	sameGolden(t, masked[1], result(`{}`, "Unauthorized", "<masked> is in progress."))
}

func TestMaskFindings(t *testing.T) {
	calls := []contract.Call{call("a", result(`{"id":"`+uuidA+`","n":1}`)), call("b", `{}`)}
	_, findings := ApplyMasks(calls, []Mask{{Path: "id"}, {Path: "$"}, uuids, timestamps, {Unordered: "n"}}, [][]Mask{{{Pattern: "("}}, {{Path: "id"}}})
	equal(t, "findings", faultLines(findings), []string{
		"invalid=true|a|result|pattern \"(\": error parsing regexp: missing closing ): `(`",
		`invalid=false|||the mask "timestamp" matches nothing`,
		`invalid=false|||the mask "unordered n" matches nothing`,
		`invalid=false|b|result|the mask "path id" matches nothing`,
	})
	hung := contract.Call{Name: "hung", Answer: contract.Answer{Failure: "deadline"}}
	equal(t, "a call without an answer", maskAll(t, []contract.Call{hung}, uuids), []contract.Call{hung})
}

func TestValidate(t *testing.T) {
	for words, mask := range map[string]Mask{
		"exactly one":                  {},
		"exactly one of path, pattern": {Path: "a", Preset: "uuid"},
		`no ready-made mask "date"`:    {Preset: "date"},
		"is not closed":                {Path: `a["b]`},
		"a name must follow":           {Unordered: "a."},
		"[x] is none of":               {Path: "a[x]"},
		"stands for a whole name":      {Path: "*Id"},
		`expected "." or "["`:          {Path: "a[0]b"},
	} {
		wantError(t, mask.Validate(), words)
	}
	equal(t, "error", Mask{Path: `$.a["b]\"."].[0].**.$ref`}.Validate(), nil)
}

func TestPick(t *testing.T) {
	raw := []byte(result(`{"id":9007199254740993,"notes":[{"id":"a"},{"id":"b"}]}`, "Done."))
	for path, want := range map[string]string{"id": "9007199254740993", "notes[-1]": `{"id":"b"}`, "content[1].text": `"Done."`} {
		equal(t, path, string(must(Pick(raw, path))), want)
	}
	equal(t, "from text", string(must(Pick([]byte(textResult(`[{"id":7}]`)), "[].id"))), "7")
	for path, words := range map[string]string{"notes[].id": "has 2 values at", "ID": "nothing at ID; it has id, notes[].id", "[": "not closed"} {
		_, err := Pick(raw, path)
		wantError(t, err, words)
	}
}

func randomUUID(r *rand.Rand) string {
	return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", r.Uint32(), r.IntN(1<<16), r.IntN(1<<12), r.IntN(1<<12), r.Int64N(1<<48))
}

// randomSession returns the calls of one run over a server whose ids, times and
// order are random. Most of its notes look alike, and differ only in their links.
func randomSession(r *rand.Rand, n int) []contract.Call {
	ids, folders := make([]string, n), []string{randomUUID(r), randomUUID(r), randomUUID(r)}
	for i := range ids {
		ids[i] = fmt.Sprintf("n%07x", r.IntN(1<<16)<<12+i)
	}
	stamp := func() string { return time.Unix(1e9+r.Int64N(2), 0).UTC().Format(time.RFC3339) }
	list := func() string {
		var notes, byID []string
		for i, id := range ids {
			notes = append(notes, fmt.Sprintf(`{"id":%q,"folder":%q,"created":%q,"text":"note %d","tags":[%s]}`,
				id, folders[i%3], stamp(), i/9, strings.Join(shuffled(r, []string{`"a"`, `"b"`}), ",")))
			byID = append(byID, fmt.Sprintf(`%q:{"next":%q}`, id, ids[i-i%3+(i+1)%3]))
		}
		return fmt.Sprintf(`{"notes":[%s],"took":%d,"zLinks":{%s},"requestId":%q}`,
			strings.Join(shuffled(r, notes), ","), r.IntN(2), strings.Join(shuffled(r, byID), ","), randomUUID(r))
	}
	calls := []contract.Call{
		call("add", result(fmt.Sprintf(`{"id":%q,"created":%q,"updated":%q}`, ids[n-1], stamp(), stamp()), "Created note "+ids[n-1]+".")),
		call("list", result(list())),
		call("get", textResult("Note "+ids[4]+" is in "+folders[1]+".")),
		call("relist", textResult(list())),
	}
	if r.IntN(2) == 0 { // an update repeats calls, and a check does not
		calls[1].Again = &contract.Answer{Result: []byte(result(list()))}
		calls[3].Again = &contract.Answer{Result: []byte(textResult(list()))}
	}
	for i, c := range calls {
		calls[i].Result = shuffleKeys(r, jsonv.Of(c.Result)).Raw()
	}
	return calls
}

var sessionMasks = []Mask{uuids, timestamps, {Path: "**.id"}, {Path: "took"}, {Unordered: "notes"}, {Unordered: "notes[].tags"}}

func TestRandomServerGivesOneGolden(t *testing.T) {
	for _, n := range []int{9, 18} {
		var first Files
		for run := range 50 {
			calls := maskAll(t, randomSession(rand.New(rand.NewPCG(uint64(run), 1)), n), sessionMasks...)
			equal(t, "instabilities", Unstable(calls, time.Now()), nil)
			if first == nil {
				first = renderCalls(calls...)
			}
			equal(t, fmt.Sprint("goldens of run ", run), renderCalls(calls...).texts(), first.texts())
		}
	}
}

func BenchmarkMasks(b *testing.B) {
	for _, n := range []int{300, 3000} {
		calls := randomSession(rand.New(rand.NewPCG(1, 1)), n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				ApplyMasks(calls, sessionMasks, nil)
			}
		})
	}
}
