package masking

import (
	"regexp"
	"strings"
	"sync"
	"time"
)

// wordPattern matches a placeholder, or a word with any dots and dashes in it.
var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[\w-]+(?: as [\w /-]+)?>|\w+(?:[.µ-]\w+)*`) })

// changedWords finds prose that differs only in some of its words, and suggests
// a pattern for each, so that the rest of the text stays under test.
func changedWords(pair [2]*tree) (found []Suggestion) {
	tallies, _ := tallyByPath(pair, func(_ location, n *node) uint64 {
		if !n.prose {
			return 0
		}
		return hasher{}.hash(n)
	})
	for _, t := range tallies {
		if t.differs() && len(t.nodes[0]) == 1 && len(t.nodes[1]) == 1 {
			found = merge(found, wordPatterns(t.path, t.nodes[0][0].text(), t.nodes[1][0].text())...)
		}
	}
	return found
}

// wordPatterns returns nothing unless it has a pattern for every difference.
func wordPatterns(path, first, again string) (found []Suggestion) {
	const maxText = 64 << 10 // the words of a text take twenty times its size
	if max(len(first), len(again)) > maxText {
		return nil
	}
	a, b := wordPattern().FindAllStringIndex(first, -1), wordPattern().FindAllStringIndex(again, -1)
	if len(a) != len(b) {
		return nil
	}
	word := func(i int) (string, string) { return first[a[i][0]:a[i][1]], again[b[i][0]:b[i][1]] }
	// An anchor is a word that both texts have, and that the server wrote.
	anchor := func(i int) bool {
		if i < 0 || i >= len(a) {
			return false
		}
		x, y := word(i)
		return x == y && x[0] != '<' && !isAmount(x)
	}
	for i := range a {
		x, y := word(i)
		if (hasher{}).text(x) == (hasher{}).text(y) {
			continue
		}
		var pattern string
		switch {
		case x[0] == '<' || y[0] == '<' || len(found) > maxSuggestions:
			return nil
		case anchor(i - 1):
			pattern = `\b` + regexp.QuoteMeta(first[a[i-1][0]:a[i][0]]) + wordGroup(x, y)
		case anchor(i + 1):
			pattern = wordGroup(x, y) + regexp.QuoteMeta(first[a[i][1]:a[i+1][1]]) + `\b`
		default:
			return nil
		}
		pattern = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(pattern)
		found = merge(found, Suggestion{Mask: Mask{Pattern: pattern}, Paths: []string{path}, Values: [2]string{x, y}})
	}
	return found
}

func isAmount(word string) bool { return strings.Trim(word, "0123456789.") == "" }

func isDuration(word string) bool {
	_, err := time.ParseDuration(word)
	return err == nil && !isAmount(word)
}

// wordGroup returns the part of a pattern that matches two words and their like.
func wordGroup(x, y string) string {
	const idLength = 8
	switch {
	case isAmount(x) && isAmount(y):
		return `(?P<number>\d+(?:\.\d+)*)`
	case isDuration(x) && isDuration(y):
		return `(?P<duration>(?:[\d.]+(?:[nuµm]?s|m|h))+)`
	case min(len(x), len(y)) >= idLength && !strings.Contains(x+y, "."):
		return `(?P<id>[\w-]+)`
	}
	return `(?P<word>\w+(?:[.-]\w+)*)`
}
