package schema

import "testing"

func TestPatternsMeanWhatTheyDoInJavaScript(t *testing.T) {
	for _, c := range []struct{ pattern, matches, misses string }{
		{`^\uD83D\uDE00+$`, "😀😀", "😁"},
		{`^[\uD83D\uDE00-\uD83D\uDE4F]$`, "😁", "a"},
		{`^a\b`, "aé", "ab"},
		{`^a\B`, "ab", "aé"},
		{`^[\b]\\b$`, "\b\\b", "b\\b"},
		{`^.$`, "\u0085", "\u2028"},
		{`^[.]$`, ".", "a"},
		{`^[a-z-[b]$`, "[", "A"},
		{`^\p{Lowercase_Letter}\P{gc=Nd}$`, "éx", "é٣"},
	} {
		p, err := CompilePattern(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range map[string]bool{c.matches: true, c.misses: false} {
			if got, err := p.Match(text); got != want || err != nil {
				t.Errorf("%s on %+q: got %t, %v", c.pattern, text, got, err)
			}
		}
	}
}
