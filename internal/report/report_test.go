package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/suite"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

var (
	allFormats  = []Format{Text, JSON, Markdown, GitHub, JUnit, SARIF}
	listFormats = allFormats[:3]
)

type writer func(io.Writer, Options) error

func checks(runs ...suite.Result) writer {
	return func(w io.Writer, opts Options) error { return WriteChecks(w, runs, opts) }
}

func diffs(all ...review.Diff) writer {
	return func(w io.Writer, opts Options) error { return WriteDiffs(w, all, opts) }
}

func tokenReport(m tokens.Measurement, waste []tokens.Wasted) writer {
	return func(w io.Writer, opts Options) error {
		return WriteTokens(w, []Footprint{{Encoding: "o200k_base", Cost: m, Waste: waste}}, opts)
	}
}

func (write writer) as(t testing.TB, opts Options) string {
	t.Helper()
	var b strings.Builder
	if err := write(&b, opts); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func (write writer) in(t testing.TB, f Format) string {
	t.Helper()
	return write.as(t, Options{Format: f, Version: "1.2.3"})
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in:\n%s", part, shorten(got, 3000))
		}
	}
}

func TestExactOutput(t *testing.T) {
	rules := []*contract.Rule{mismatch, nullable, itemless}
	for name, test := range map[string]struct {
		write   writer
		formats []Format
	}{
		"check":   {checks(faultyRun()), allFormats},
		"mixed":   {checks(mixedRuns()...), allFormats},
		"diff":    {diffs(releaseDiff()), allFormats},
		"hostile": {diffs(diffOf(hostile)), allFormats},
		"tokens":  {tokenReport(costs()), listFormats},
		"rules":   {func(w io.Writer, o Options) error { return WriteRules(w, rules, o) }, listFormats},
		"rule":    {func(w io.Writer, o Options) error { return WriteRule(w, itemless, o) }, listFormats},
	} {
		for _, f := range test.formats {
			t.Run(name+"/"+string(f), func(t *testing.T) {
				goldie.New(t, goldie.WithNameSuffix("."+string(f))).Assert(t, name, []byte(test.write.in(t, f)))
			})
		}
	}
}

func TestOneLiners(t *testing.T) {
	unchanged, quiet := healthyRun(), review.Diff{Name: "a"}
	unchanged.Written = &store.Written{}
	prose := review.Diff{Name: "b", Changes: []grade.Change{reworded("x", "a", "b")}}
	recounted := review.Diff{Name: "c", Old: contract.Tokens{Encoding: "o200k_base"}, New: contract.Tokens{Encoding: "cl100k_base", Instructions: 9}}
	for want, write := range map[string]writer{
		"ok notes: 5 tools, 1,204 tokens\n":                         checks(healthyRun()),
		"ok notes: 5 tools, 1,204 tokens; goldens: unchanged\n":     checks(unchanged),
		"ok a: no changes\n":                                        diffs(quiet),
		"ok c: no changes; tokens counted in different encodings\n": diffs(recounted),
		"ok 2 servers: 1 to review; implies a patch release\n\nok a: no changes\n\n" +
			"ok b: 1 to review; implies a patch release\n\nreview: x: description changed [description-changed]\n    [-a-]{+b+}\n": diffs(quiet, prose),
	} {
		if got := write.in(t, Text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestGoTestUsesTheSameWords(t *testing.T) {
	r := faultyRun()
	wantAll(t, checks(r).in(t, Text), Changes(r.Changes)+"\n\n"+Findings(r.Findings)+"\n\nFAIL")
	m, _ := costs()
	wantAll(t, strings.Replace(tokenReport(costs()).in(t, Text), " (o200k_base)", "", 1), Costs(m)+"\n\n")
	if got := Findings(nil) + Changes(nil); got != "" {
		t.Errorf("nothing gave %q", got)
	}
}

func TestColorOnlyAdds(t *testing.T) {
	escapes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, write := range []writer{checks(faultyRun()), checks(mixedRuns()...), diffs(releaseDiff()), tokenReport(costs())} {
		colored, plain := write.as(t, Options{Color: true}), write.as(t, Options{})
		if colored == plain || escapes.ReplaceAllString(colored, "") != plain {
			t.Errorf("with colour:\n%s\nwithout:\n%s", colored, plain)
		}
	}
}

func TestFailsDecidesTheVerdict(t *testing.T) {
	lenient, strict := releaseDiff(), review.Diff{Name: "d", Changes: releaseDiff().Changes[:1]}
	lenient.FailOn = review.FailOnNone
	strict.FailOn = review.FailOnAny
	updated := healthyRun()
	updated.Changes, updated.Written = faultyRun().Changes, &store.Written{}
	for f, sign := range map[Format]string{
		Text: "FAIL", JSON: `"ok": false`, Markdown: "❌", GitHub: "::error", JUnit: "<failure", SARIF: `"level": "error"`,
	} {
		wantAll(t, diffs(strict).in(t, f), sign)
		if got := diffs(lenient).in(t, f) + checks(updated).in(t, f); strings.Contains(got, sign) {
			t.Errorf("a passing run has %q:\n%s", sign, got)
		}
	}
}

func TestBump(t *testing.T) {
	prose := reworded("x", "a", "b")
	for want, changes := range map[string][]grade.Change{
		"none":  nil,
		"patch": {prose},
		"minor": {{Grade: grade.Safe}, prose},
		"major": {prose, {Grade: grade.Breaking, Acknowledged: "intended"}},
	} {
		if got := review.Bump(review.Diff{Changes: changes}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyJSONHoldsALongWitness(t *testing.T) {
	long := strings.Repeat("a", 5000)
	write := diffs(review.Diff{Changes: []grade.Change{limitChange("find-notes", `{"q":"`+long+`"}`)}})
	for _, f := range []Format{Text, Markdown, GitHub, JUnit, SARIF} {
		got := write.in(t, f)
		if wantAll(t, got, "aaa…", "It takes 5,008 bytes."); strings.Contains(got, long) {
			t.Errorf("%s holds all of the witness", f)
		}
	}
	wantAll(t, write.in(t, JSON), long)
}

func TestEmptyListsAreNotNull(t *testing.T) {
	for _, write := range []writer{checks(suite.Result{Written: &store.Written{}}), diffs(review.Diff{}), tokenReport(tokens.Measurement{}, nil)} {
		if got := write.in(t, JSON); strings.Contains(got, "null") || !json.Valid([]byte(got)) {
			t.Errorf("got %s", got)
		}
	}
}

// crowd is a run in which one rule trips at n places, each with its own message.
func crowd(n int) suite.Result {
	r := healthyRun()
	for i := range n {
		r.Findings = append(r.Findings, nullable.At(contract.Place{Tool: fmt.Sprint("t", i)}, fmt.Sprintf("output f%d admits null", i)))
	}
	return r
}

func TestOnlyTextCutsPlaces(t *testing.T) {
	r := crowd(40)
	text := checks(r).in(t, Text)
	wantAll(t, text, "error: 40 places in 40 tools [output-nullable]\n", "f9 admits null\n    - … and 30 more\n")
	for _, f := range []Format{Text, Markdown} {
		if n := strings.Count(checks(r).in(t, f), "Fix:"); n != 1 {
			t.Errorf("%s gives the fix %d times", f, n)
		}
	}
	for _, f := range allFormats[1:] {
		wantAll(t, checks(r).in(t, f), "f39 admits null")
	}
	for i := range r.Findings {
		r.Findings[i].Fix = fmt.Sprint("fix number ", i)
	}
	text = checks(r).in(t, Text)
	wantAll(t, text, "Fix: fix number 9\n    - … and 30 more\n")
	if n := strings.Count(text, nullable.Reason); n != 1 {
		t.Errorf("the reason is given %d times", n)
	}
}

func TestSARIFKeepsFailingResultsUnderTheLimit(t *testing.T) {
	d := document{pages: []page{{items: slices.Repeat([]*item{{level: levelWarning}}, sarifResults)}, {items: []*item{failureItem("no start")}}}}
	run := d.sarif("")["runs"].([]object)[0]
	results := run["results"].([]object)
	if len(results) != sarifResults || results[0]["level"] != "error" {
		t.Errorf("got %d results, the first %v", len(results), results[0])
	}
	wantAll(t, fmt.Sprint(run["invocations"]), "Left out 1 result.")
}

type brokenPipe struct{}

func (brokenPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestErrors(t *testing.T) {
	for _, f := range allFormats {
		if parsed, err := ParseFormat(string(f)); parsed != f || err != nil {
			t.Errorf("ParseFormat(%q) = %q, %v", f, parsed, err)
		}
		if err := checks(healthyRun())(brokenPipe{}, Options{Format: f}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", f, err)
		}
		for _, nothing := range []writer{checks(), diffs()} {
			if err := nothing(io.Discard, Options{Format: f}); !errors.Is(err, errNoServer) {
				t.Errorf("%s of nothing: got %v", f, err)
			}
		}
	}
	wantAll(t, fmt.Sprint(checks(suite.Result{})(io.Discard, Options{Format: "xml"})), `unknown format "xml": use text, json,`)
	wantAll(t, fmt.Sprint(tokenReport(costs())(io.Discard, Options{Format: SARIF})), "the sarif format is for check, lint and diff")
}

func BenchmarkWrite(b *testing.B) {
	for _, f := range allFormats {
		for _, n := range []int{1_000, 10_000} {
			write := checks(crowd(n))
			b.Run(fmt.Sprint(f, "/", n), func(b *testing.B) {
				for b.Loop() {
					write.in(b, f)
				}
			})
		}
	}
}
