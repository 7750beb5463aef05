package regular_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/schemadiff/regular"
)

func TestFind(t *testing.T) {
	const none, unknown = "(none)", "(unknown)"
	for _, c := range []struct {
		match, avoid string
		min, max     int
		want         string
	}{
		{`^[A-Z]{2}-\d+$`, ``, 0, 99, "AA-1"},
		{`^[A-Z]{2}-\d+$`, ``, 6, 99, "AA-111"},
		{`^[A-Z]{2}-\d+$`, ``, 0, 3, none},
		{`^a b$`, ``, 0, 99, "ab"},
		{`^[a-z0-9]+$`, `^[a-z]+$`, 0, 99, "1"},
		{`^[a-z]+$`, `^\w+$`, 0, 99, none},
		{`^abc`, `b`, 0, 99, none},
		{`^a.b$`, `\bb`, 0, 99, "aab"},
		{`^\u00e9\u{1F600}$`, ``, 0, 99, "é😀"},
		{`^\s$`, `[\t-\r\x20]`, 0, 99, "\u00a0"},
		{`^\r$ .`, ``, 0, 99, none},
		{`^(?!a) ^[ab]$`, ``, 0, 99, "a"}, // lookahead is left out
		{`^(a|b)*a(a|b){40}$`, ``, 0, 99, unknown},
	} {
		got, outcome := regular.Find(regular.Query{Match: strings.Fields(c.match), Avoid: strings.Fields(c.avoid), Min: c.min, Max: c.max})
		if got += [...]string{regular.None: none, regular.Unknown: unknown}[outcome]; got != c.want {
			t.Errorf("%s without %s: got %q, want %q", c.match, c.avoid, got, c.want)
		}
	}
}

// FuzzFind holds the search to Go's own matcher, on the patterns that ECMAScript
// and Go read alike.
func FuzzFind(f *testing.F) {
	f.Add(`^[a-c]+\d?$`, `b$`, "ab1")
	f.Add(`a|^b*$`, `\w`, "")
	f.Fuzz(func(t *testing.T, match, avoid, text string) {
		found, outcome := regular.Find(regular.Query{Match: []string{match}, Avoid: []string{avoid}, Max: 50})
		yes, err1 := regexp.Compile(match)
		no, err2 := regexp.Compile(avoid)
		if err1 != nil || err2 != nil || strings.ContainsAny(match+avoid, ".sSQ(") || len(text) > 50 {
			t.Skip()
		}
		fits := func(s string) bool { return yes.MatchString(s) && !no.MatchString(s) }
		if outcome == regular.Found && !fits(found) || outcome == regular.None && fits(strings.ToValidUTF8(text, "")) {
			t.Errorf("got %q, outcome %d", found, outcome)
		}
	})
}
