package secret

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A value shorter than shortest hides nothing, and would match everywhere. A
// word or number shorter than distinctive is replaced only where it is whole.
const (
	shortest    = 4
	distinctive = 8
	longest     = 16 << 10 // that a pattern is made for; a longer value is found as it is
)

// A secret is one text to find, however its punctuation is escaped.
type secret struct {
	text, standIn string
	scope         scope
	// credential marks a value that no model should be shown.
	credential bool
	// anchor is the longest part that every spelling has, which spares most
	// texts the pattern.
	anchor  string
	pattern func() *regexp.Regexp
}

const ellipsis = "…"

func newSecret(text, standIn string) secret {
	s := secret{text: text, standIn: standIn}
	text = unescapeSigns(text)
	for _, run := range strings.FieldsFunc(text, func(c rune) bool { return !isAlphanumeric(c) }) {
		if len(run) > len(s.anchor) {
			s.anchor = run
		}
	}
	s.pattern = sync.OnceValue(func() *regexp.Regexp {
		var pattern strings.Builder
		for _, c := range text {
			pattern.WriteString(spellings(c))
		}
		return regexp.MustCompile(pattern.String())
	})
	return s
}

// unescapeSigns turns %2B into + and so on. Some APIs hand out their keys escaped
// for a URL, and whatever reads that URL shows the signs themselves.
func unescapeSigns(text string) string {
	pieces := strings.Split(text, "%")
	for i, piece := range pieces[1:] {
		code, err := strconv.ParseUint(piece[:min(2, len(piece))], 16, 7)
		if c := rune(code); err == nil && c >= ' ' && !isAlphanumeric(c) {
			pieces[i+1] = string(c) + piece[2:]
		} else {
			pieces[i+1] = "%" + piece
		}
	}
	return strings.Join(pieces, "")
}

func isAlphanumeric(c rune) bool { return text.IsAlnum(c) }

// spellings returns a pattern for a character as URLs, HTML, JSON and the
// string literals of most languages write it, once or many times over.
func spellings(c rune) string {
	if isAlphanumeric(c) {
		return string(c)
	}
	var percent, hex, units string
	for _, b := range []byte(string(c)) {
		percent += fmt.Sprintf(`%%(?:25)*%02x`, b)
		hex += fmt.Sprintf(`\\+x%02x`, b)
	}
	for _, unit := range utf16.AppendRune(nil, c) {
		units += fmt.Sprintf(`\\+u%04x`, unit)
	}
	forms := []string{percent, hex, units, fmt.Sprintf(`&#0*%d;|&#x0*%[1]x;`, c)}
	if named, ok := map[rune]string{
		' ': `\+`, '+': " ", // as a query is written, and as it is read
		'\n': `\\+n`, '\r': `\\+r`, '\t': `\\+t`,
		'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\'': "&apos;",
	}[c]; ok {
		forms = append(forms, named)
	}
	return `(?:(?i:` + strings.Join(forms, "|") + `)|\\*` + regexp.QuoteMeta(string(c)) + `)`
}

// base64Forms returns a value in base64, and for a distinctive one also the
// characters that it alone decides when it is encoded amid other text.
func base64Forms(value string) (forms []string) {
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		forms = append(forms, encoding.EncodeToString([]byte(value)))
		for before := 0; before < 3 && len(value) >= distinctive; before++ {
			shifted := append(make([]byte, before), value...)
			forms = append(forms, encoding.EncodeToString(shifted)[(before*8+5)/6:len(shifted)*8/6])
		}
	}
	return forms
}

// find returns the places where text shows the secret.
func (s secret) find(text string) []Match {
	matches := s.findCut(text)
	if !strings.Contains(text, s.anchor) {
		return matches
	}
	if len(s.text) > longest {
		return append(matches, s.occurrences(text, s.text)...)
	}
	for _, at := range s.pattern().FindAllStringIndex(text, -1) {
		if s.isDistinctive() || !endsInWord(text[:at[0]]) && !isWordAt(text, at[1]) {
			matches = append(matches, Match{at[0], at[1], s.standIn})
		}
	}
	return matches
}

// findCut returns the places where a message has cut the secret short, which
// ours mark with an ellipsis.
func (s secret) findCut(text string) (matches []Match) {
	if !strings.Contains(text, ellipsis) {
		return nil
	}
	for _, spelt := range []string{s.text, jsonv.NewString(s.text).String()[1:]} {
		for _, start := range indexes(text, spelt[:shortest]) {
			n := shortest
			for n < len(spelt) && start+n < len(text) && spelt[n] == text[start+n] {
				n++
			}
			if strings.HasPrefix(text[start+n:], ellipsis) && (n >= distinctive || !endsInWord(text[:start])) {
				matches = append(matches, Match{start, start + n, s.standIn})
			}
		}
	}
	return matches
}

// occurrences returns the places where text has part, for the stand-in to take.
func (s secret) occurrences(text, part string) (matches []Match) {
	for _, start := range indexes(text, part) {
		matches = append(matches, Match{start, start + len(part), s.standIn})
	}
	return matches
}

// indexes returns where part is in text, without overlaps.
func indexes(text, part string) (starts []int) {
	for from := 0; ; from += len(part) {
		i := strings.Index(text[from:], part)
		if i < 0 {
			return starts
		}
		from += i
		starts = append(starts, from)
	}
}

// isDistinctive reports whether the secret is unlikely to be a part of another
// word or number by chance.
func (s secret) isDistinctive() bool {
	const digits = "0123456789"
	mixed := strings.ContainsAny(s.text, digits) && strings.Trim(s.text, digits+".") != ""
	if s.scope == inResults && isPlain(s.text) {
		return false
	}
	return len(s.text) >= distinctive || mixed && len(s.text) >= distinctive-2
}

func isWordAt(text string, i int) bool {
	return 0 <= i && i < len(text) && (text[i] == '_' || isAlphanumeric(rune(text[i])))
}

// endsInWord reports whether text ends in a word, and not in an escape such as
// \n, %20 or \u003e.
func endsInWord(text string) bool {
	startsAt := func(back int, start string) bool {
		return len(text) >= back && strings.HasPrefix(text[len(text)-back:], start)
	}
	return isWordAt(text, len(text)-1) && !startsAt(2, `\`) && !startsAt(3, "%") && !startsAt(6, `\u`)
}
