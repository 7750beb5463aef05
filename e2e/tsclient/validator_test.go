//go:build e2e

package tsclient

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/mcpsnap/mcpsnap/internal/ecma"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

// generatedPatterns strings together pieces of syntax from several engines.
// Inline flags before a colon and repeated group names are not among them, since
// releases of Node differ on those.
func generatedPatterns() []string {
	pieces := strings.Fields(`a b z 0 1 9 é 😀 - , : = ! < > / _ . ^ $ | * + ? { } {2} {1,} {2,1} {,1} ( ) ( ) [ ] [ ] [^ [a-z] (a)
		(?: (?= (?! (?<= (?<! (?<n> (?P<n> (?i) (?# (?> \ \\ \- \: \/ \. \] \b \B \d \W \s \A \z \Q \t \v \0 \1 \2 \c \cA \k \k<n>
		\x \x4 \x41 \u \u0041 \u{41} \u{110000} \uD83D \uDE00 \p \pL \p{L} \P{Lu} \p{Greek} \p{Script=Greek} \p{sc=Grek} \p{x} [:alpha:]`)
	random := rand.New(rand.NewPCG(1, 2))
	var patterns []string
	for len(patterns) < 200_000 {
		pattern := ""
		for range 1 + random.IntN(6) {
			pattern += pick(random, pieces)
		}
		if random.IntN(4) == 0 {
			pattern = "[" + pattern + "]"
		}
		if strings.Count(pattern, "(?<n>") < 2 && !strings.Contains(pattern, "(?-") {
			patterns = append(patterns, pattern)
		}
	}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(unicode.Categories)), slices.Collect(maps.Keys(unicode.CategoryAliases)), slices.Collect(maps.Keys(unicode.Properties))) {
		patterns = append(patterns, `\p{`+name+`}`, `\p{gc=`+name+`}`)
	}
	return patterns
}

func TestPatternsAgreeWithNode(t *testing.T) {
	patterns := generatedPatterns()
	valid, disagreements := 0, 0
	for i, compiles := range observe[bool](t, "patterns", patterns) {
		if compiles {
			valid++
		}
		if _, err := ecma.Check(patterns[i]); compiles != (err == nil) {
			t.Errorf("%s: Node compiles it: %t, but we say: %v", patterns[i], compiles, err)
			if disagreements++; disagreements == 20 {
				t.FailNow()
			}
		}
	}
	t.Logf("%d patterns, %d of them valid", len(patterns), valid)
}

// formatSeeds are values that are mutated, to try the edges of each format.
var formatSeeds = map[string]string{
	"date":                      "2024-02-29 1900-12-31",
	"time":                      "23:59:60Z 15:59:60-08:00 01:02:03.45+0130",
	"iso-time":                  "01:02:03 23:59:60",
	"date-time":                 "2026-01-02T03:04:05Z 2024-02-29T23:59:59.123+01:00",
	"iso-date-time":             "2026-01-02T03:04:05",
	"duration":                  "P1Y2M3DT4H5M6S P2W PT1S",
	"uri":                       "https://u:p@example.com:80/a%20b?c=d#e urn:a:b http://[2001:db8::1]/ a://[v1.x]",
	"uri-reference":             "../a?b#c //[::1]:8/a a:b",
	"uri-template":              "/a/{b,c*}{?d:3}%20",
	"url":                       "https://u@a-b.example.com:80/a ftp://192.0.2.1 http://172.15.0.25",
	"email":                     "a.b+c@d-e.example.com",
	"hostname":                  "a-b.example.com. a",
	"ipv4":                      "192.0.2.25",
	"ipv6":                      "2001:db8::1 ::ffff:192.0.2.1 1:2:3:4:5:6:7:8",
	"uuid":                      "123e4567-e89b-12d3-a456-426614174000",
	"json-pointer":              "/a~0b/~1",
	"json-pointer-uri-fragment": "#/a~0b/%20",
	"relative-json-pointer":     "0# 12/a~1",
	"byte":                      "YWJj YQ== YWI=",
	"iri":                       "a:b",
	"iri-reference":             "a",
	"semver":                    "1.2.3",
	"period":                    "a/b",
}

type probe struct {
	Format string `json:"format"`
	Value  string `json:"value"`
}

func generatedProbes() []probe {
	alphabet := []rune("01269aAfTZzPWD-+:./ _~%#?@[]{}=*,\"\\\né")
	random := rand.New(rand.NewPCG(3, 4))
	var probes []probe
	for _, format := range slices.Sorted(maps.Keys(formatSeeds)) {
		for range 3000 {
			value := []rune(pick(random, strings.Fields(formatSeeds[format])))
			for range random.IntN(3) {
				at := random.IntN(len(value) + 1)
				end := min(at+random.IntN(3), len(value))
				value = slices.Replace(value, at, end, []rune{pick(random, alphabet)}[:random.IntN(2)]...)
			}
			probes = append(probes, probe{format, string(value)})
		}
	}
	return probes
}

func TestFormatsAgreeWithTheClient(t *testing.T) {
	probes := generatedProbes()
	docs, disagreements := map[string]*schema.Doc{}, map[string]int{}
	for i, accepted := range observe[bool](t, "formats", probes) {
		p := probes[i]
		if docs[p.Format] == nil {
			docs[p.Format] = schema.New(parse(`{"format":"` + p.Format + `"}`))
		}
		violations, err := docs[p.Format].Validate(jsonv.NewString(p.Value))
		if err != nil || accepted != (len(violations) == 0) {
			if disagreements[p.Format]++; disagreements[p.Format] <= 4 {
				t.Errorf("%s %q: the client takes it: %t, but we say: %v, %v", p.Format, p.Value, accepted, violations, err)
			}
		}
	}
}
