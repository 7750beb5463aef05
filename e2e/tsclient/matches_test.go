//go:build e2e

package tsclient

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/ecma"
)

// core runs patterns on Go's engine, through ecma.Compile.
func TestTranslatedPatternsMatchAsInNode(t *testing.T) {
	type trial struct {
		Pattern string   `json:"pattern"`
		Texts   []string `json:"texts"`
	}
	pieces := strings.Fields(`a z 1 é 😀 - : . . ^ $ | * + ? {2} {01,} ( ) (?<n>a) [ ] [^ [a-z] [] [^] [\S] [^\s] [^\S\n] [\s-] [\b]
		\b \B \d \D \w \W \s \S \. \- \] \v \0 \cJ \x61 \u00a0 \u{1F600} \p{L} \P{Ll} \p{sc=Grek} \p{Any}`)
	letters := []rune("aaz1A_é😀λ-:.[] \t\n\v\r\b\x00\u0085\u00a0\u2028\u200b\ufeff")
	random := rand.New(rand.NewPCG(5, 6))
	var trials []trial
	var compiled []*regexp.Regexp
	for len(trials) < 5000 {
		var c trial
		for range 1 + random.IntN(4) {
			c.Pattern += pick(random, pieces)
		}
		if _, err := ecma.Check(c.Pattern); err != nil {
			continue
		}
		re, err := ecma.Compile(c.Pattern)
		if err != nil {
			t.Fatalf("%s: %v", c.Pattern, err)
		}
		for i := range 40 {
			text := ""
			for range i % 4 {
				text += string(pick(random, letters))
			}
			// Node finds an empty match, such as \B's, between the halves of a surrogate pair.
			if !strings.Contains(c.Pattern, `\B`) || !strings.Contains(text, "😀") {
				c.Texts = append(c.Texts, text)
			}
		}
		trials, compiled = append(trials, c), append(compiled, re)
	}
	for i, matches := range observe[[]bool](t, "matches", trials) {
		for j, text := range trials[i].Texts {
			if compiled[i].MatchString(text) != matches[j] {
				t.Fatalf("%s on %q: Node says %t, and %s does not", trials[i].Pattern, text, matches[j], compiled[i])
			}
		}
	}
}
