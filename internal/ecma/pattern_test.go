package ecma

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// The tests in e2e/tsclient compare Check with Node on generated patterns.

func TestAccepts(t *testing.T) {
	for pattern := range strings.FieldsSeq(`^a|b$ (?:a)*? a{2} a{2,} a{1,2}? () [] [^] [a-] [-a] [\w-] [a\-z] [\b] [[] [\0-\x7f]
		\/\.\] (?<é>a)\k<é> \k<n>(?<n>a) \1(a) \cJ \0 \u0061 \u{1F600} [\uD83D\uDE00-\uD83D\uDE4F] [😀-🙏] -,:/
		\p{L} \P{Letter} \p{gc=Lu} \p{Script=Greek} \p{scx=Latn} \p{Emoji}`) {
		if _, err := Check(pattern); err != nil {
			t.Errorf("Check(%s): %v", pattern, err)
		}
	}
}

func TestRefuses(t *testing.T) {
	for pattern, want := range map[string]string{
		`(?P<n>a)`:         `(?P<name> must be written`,
		`(?i)a`:            `(? starts an inline flag`,
		`(?i:a)`:           `(? starts an inline flag`,
		`\:`:               `\: is not an escape`,
		`a\-b`:             `\- is not an escape`,
		`\Aa\z`:            `\A is not an escape`,
		`[\B]`:             `\B is not an escape`,
		`\01`:              `\0 is not an escape`,
		`a\`:               `the pattern ends in \`,
		`[[:alpha:]]`:      `a lone ] must be`,
		`a}`:               `a lone } must be`,
		`a{,2}`:            `a { that starts no count`,
		`a{2,1}`:           `{2,1} is out of order`,
		`a++`:              `+ has nothing to repeat`,
		`(?=a)*`:           `* has nothing to repeat`,
		`\b?`:              `? has nothing to repeat`,
		`[\w-.]`:           `a range cannot start or end`,
		`[z-a]`:            `the range 'z'-'a' is out of order`,
		`[a`:               `[ is never closed`,
		`(a`:               `( is never closed`,
		`a)`:               `) closes no group`,
		`(a)\2`:            `\2 refers to no group`,
		`\k<n>`:            `\k<n> refers to no group`,
		`(?<n>a)|(?<n>b)`:  `two groups are named "n"`,
		`(?<1>a)`:          `the name of a group`,
		`\x{41}`:           `a character code must be`,
		`\u{110000}`:       `a character code must be`,
		`\pL`:              `\p needs braces`,
		`\p{Greek}`:        `\p{Greek} must be written \p{Script=Greek}`,
		`\p{Script=greek}`: `"Script=greek" is not a Unicode property`,
	} {
		if _, err := Check(pattern); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Check(%s) = %v, want %s", pattern, err, want)
		}
	}
}

func TestFeatures(t *testing.T) {
	for pattern, want := range map[string]Features{
		`(?!a)`:         {Lookaround: true},
		`(?<=a)[\P{L}]`: {Lookaround: true, Property: true},
		`(?<n>a)[(?=]`:  {},
		`\(?=\\p`:       {},
	} {
		if got, err := Check(pattern); got != want || err != nil {
			t.Errorf("Check(%s) = %+v, %v, want %+v", pattern, got, err, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(`^(?<n>[a-z\u{61}]{1,2})\k<n>|\p{L}+?$`)
	f.Fuzz(func(t *testing.T, pattern string) {
		if _, err := Check(pattern); err != nil || !utf8.ValidString(pattern) {
			return
		}
		if _, err := Check(Respell(pattern)); err != nil && !strings.Contains(strings.ToLower(pattern), `\p`) {
			t.Errorf("%q is valid, but not respelt: %v", pattern, err)
		}
		if _, err := Check("(?:" + pattern + ")+"); err != nil {
			t.Errorf("%q is valid alone, but not in a group: %v", pattern, err)
		}
	})
}
