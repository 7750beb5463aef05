package store

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking"
)

// The values in one row have one placeholder, and no two rows share theirs.
func TestPlaceholdersKeepTheType(t *testing.T) {
	for placeholder, values := range map[string][]string{
		"<masked>":                  {`"12ms"`, `"12"`, `""`, `"{}"`},
		"<masked as number>":        {`12`, `0`, `-1.5e3`},
		"<masked as null>":          {`null`},
		"<masked as boolean>":       {`true`, `false`},
		"<masked as array>":         {`[]`, `[1]`},
		"<masked as object>":        {`{}`, `{"a":1}`},
		"<masked as ISO 8601 date>": {`"2031-03-04"`},
		"<timestamp as ISO 8601>": {
			`"2031-03-04T17:06:07Z"`, `"2031-03-04T17:06:07.12Z"`, `"2031-03-04T17:06:07.123456789+05:30"`, `"2031-03-04T17:06Z"`,
		},
		"<timestamp as ISO 8601 without zone>": {`"2031-03-04T17:06:07"`, `"2031-03-04T17:06:07.000001"`},
		"<timestamp as HTTP date>":             {`"Tue, 04 Mar 2031 17:06:07 GMT"`, `"Fri, 14 Mar 2031 17:06:07 +0100"`},
		"<timestamp as Unix date>":             {`"Tue Mar  4 17:06:07 2031"`, `"Fri Mar 14 17:06:07 CET 2031"`},
	} {
		for _, value := range values {
			masked := maskAll(t, []contract.Call{call("t", result(`{"v":`+value+`}`))}, Mask{Path: "v"})[0]
			sameGolden(t, masked, result(`{"v":"`+placeholder+`"}`))
			kind, form, ok := masking.TypeOf(jsonv.NewString(placeholder))
			equal(t, "type of "+placeholder, kind, jsonv.Of([]byte(value)).Kind())
			equal(t, "is a time", form != "", strings.Contains(value, "2031"))
			equal(t, "is masked", ok, true)
		}
	}
}

func TestAnIDIsOneWhateverItsType(t *testing.T) {
	calls := []contract.Call{call("t", result(`{"id":123456,"text":"123456"}`, "Note 123456."))}
	sameGolden(t, maskAll(t, calls, Mask{Path: "id"})[0], result(`{"id":"<id-1 as number>","text":"<id-1>"}`, "Note <id-1>."))
}

// The entries here differ only in their ids, and in types that a later call shows.
func TestTypesDoNotMakeOrderFlake(t *testing.T) {
	var first Files
	for run := range 40 {
		r := rand.New(rand.NewPCG(uint64(run), 2))
		var ids, jobs []string
		for _, took := range []string{"null", "1", "2", `"n/a"`, "null"} {
			ids = append(ids, quote(randomUUID(r)))
			jobs = append(jobs, fmt.Sprintf(`{"id":%s,"took":%s}`, ids[len(ids)-1], took))
		}
		list := func(items []string) string { return result(`[` + strings.Join(shuffled(r, items), ",") + `]`) }
		calls := []contract.Call{call("ids", list(ids)), call("jobs", list(jobs)), call("get", textResult(ids[1]))}
		calls[1].Again = &contract.Answer{Result: []byte(list(jobs))}
		calls = maskAll(t, calls[run%2:], uuids, Mask{Path: "[].took"}, Mask{Unordered: "$"})
		equal(t, "the repeat is the same", sameAnswer(calls[1-run%2].Answer, *calls[1-run%2].Again), true)
		if run == 0 {
			first = renderCalls(calls...)
		} else if run%2 == 0 {
			equal(t, "goldens", renderCalls(calls...).texts(), first.texts())
		}
	}
}

func TestProtocolsCountWhereBothSidesKnowThem(t *testing.T) {
	serving := func(name string, versions ...string) Files {
		return must(render(&contract.Snapshot{Name: name, Capabilities: []byte(`{}`), Protocols: versions}))
	}
	both, one, pinned := serving("s", "2026-07-28", "2025-11-25"), serving("s", "2026-07-28"), serving("s")
	equal(t, "read back", must(both.Snapshot()).Protocols, []string{"2026-07-28", "2025-11-25"})
	equal(t, "a version is dropped", summaries(Compare(both, one)), []string{"changed||server|server.json:4|server.json differs in protocols"})
	equal(t, "a pinned check", summaries(Compare(both, pinned)), nil)
	equal(t, "after a pinned update", summaries(Compare(pinned, both)), nil)

	dir := t.TempDir()
	must(update(dir, pinned))
	equal(t, "an update adds them", must(update(dir, both)).Changed, []string{ServerFile})
	must(update(dir, serving("renamed")))
	equal(t, "a pinned update keeps them", onDisk(t, dir), serving("renamed", "2026-07-28", "2025-11-25").texts())
}

// sample2 returns sample with all that format 2 adds.
func sample2(t *testing.T) *contract.Snapshot {
	s := sample()
	s.Protocols = []string{"2026-07-28", "2025-11-25"}
	s.Tokens.Whole, s.Tokens.KeyOrder = false, -2
	s.Startup = []contract.Exchange{{Upstream: "api", Method: "GET", Path: "/health", Request: []byte(`{}`), Response: []byte(`{"status":204}`)}}

	export := call("export", result(`{"id":700123,"at":"2031-03-04T17:06:07.12Z","jobs":[{"took":12},{"took":null},{"took":"never"}]}`,
		"Job 700123 ends Tue, 04 Mar 2031 17:06:07 GMT."))
	export.Questions = []contract.Question{{
		Method: "elicitation/create", Params: []byte(`{"message":"Export all?","requestedSchema":{"type":"object"}}`), Answer: []byte(`{"action":"accept"}`),
	}}
	export.Exchanges = []contract.Exchange{{
		Upstream: "api", Method: "POST", Path: "/exports",
		Request: []byte(`{"json":{"all":true}}`), Response: []byte(`{"status":201,"headers":{"Content-Type":"text/plain"},"text":"started\nok"}`),
	}}
	stats := call("stats", result(`{"days":[{"count":1,"note":"a"},{"count":null}]}`))
	stats.Shape = true
	s.Calls = append(s.Calls, maskAll(t, []contract.Call{export}, timestamps, Mask{Path: "id"}, Mask{Path: "jobs[].took"}, Mask{Unordered: "jobs"})...)
	s.Calls = append(s.Calls, ToShapes([]contract.Call{stats})...)
	return s
}

// The folder is the promise of format 2: it is never regenerated.
func TestFormat2Fixture(t *testing.T) {
	stored := must(load("../../testdata/format2"))
	fresh, back := roundTrip(t, sample2(t))
	equal(t, "files", fresh.texts(), stored.less(AcceptedFile).less(BreaksFile).texts())
	equal(t, "snapshot", must(stored.Snapshot()), back)
	equal(t, "format", back.Format, 2)
	equal(t, "protocols", back.Protocols, sample2(t).Protocols)
	equal(t, "tokens", back.Tokens, sample2(t).Tokens)
}
