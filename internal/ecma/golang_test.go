package ecma

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
)

func TestCompileGivesJavaScriptsMeaning(t *testing.T) {
	for _, c := range []struct{ pattern, match, miss string }{
		{`^\S+$`, "a\u200bb", "a\u00a0b"},
		{`^[\S]+$`, "é", "\ufeff"},
		{`^[^\S\n]$`, "\v", "\n"},
		{`^\s$`, "\u3000", "\u0085"},
		{`^.+$`, "a\tb", "a\rb"},
		{`^.$`, "😀", "\u2028"},
		{`^a$`, "a", "a\n"},
		{`^[.]\.$`, "..", ".a"},
		{`^[^]$`, "\n", ""},
		{`^(?:[]|a)$`, "a", "b"},
		{`^[[:a-]+$`, "[:-", "b"},
		{`^[\b\-x-z\d]+$`, "\b-y1", "b"},
		{`^a{02}b{1,}c{0,01}?$`, "aabb", "a{02}b"},
		{`^\u0041\u{1F600}\uD83D\uDE00\cJ\0\x41+$`, "A😀😀\n\x00AA", "A"},
		{`^(?<é>\w)\b\W\B`, "a--", "é--"},
		{`^\p{Lowercase_Letter}\p{sc=Grek}[\P{gc=L}]\p{ASCII}$`, "aλ1x", "aλλx"},
	} {
		re, err := Compile(c.pattern)
		if err != nil {
			t.Errorf("%s: %v", c.pattern, err)
		} else if !re.MatchString(c.match) || re.MatchString(c.miss) {
			t.Errorf("%s became %s, which should match %q and not %q", c.pattern, re, c.match, c.miss)
		}
	}
}

func TestCompileRefuses(t *testing.T) {
	for pattern, want := range map[string]string{
		`(?i)a`: "JavaScript refuses it", `(?!a)`: "no lookahead", `(a)\1`: "no backreferences", `(?<n>a)\k<n>`: "no backreferences",
		`[\p{Emoji}]`: "lacks the Unicode property Emoji", `\p{scx=Latn}`: "lacks the Unicode property", `a{1001}`: "invalid repeat count",
	} {
		if _, err := Compile(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Compile(%s) = %v, want %s", pattern, err, want)
		}
	}
}

func TestSpaceAndItsComplement(t *testing.T) {
	in, out := regexp.MustCompile("["+space+"]"), regexp.MustCompile("["+notSpace+"]")
	for r := range rune(0x10001) {
		want := unicode.Is(unicode.Zs, r) || strings.ContainsRune("\t\n\v\f\r\u2028\u2029\ufeff", r)
		if in.MatchString(string(r)) != want || out.MatchString(string(r)) == want {
			t.Errorf("%U", r)
		}
	}
}
