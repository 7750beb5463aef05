package wording

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A Mention is a name in a text that may be a tool's.
type Mention struct {
	Name string
	// Sure says that the text calls it a tool. Otherwise it only sends the model
	// there, as in "use get_issue first", and the name could be an argument's.
	Sure bool
}

// addTools adds the names that the sentence offers as tools. In a guide to a whole
// server, those that head the items of a list count too.
func (s *sentence) addTools(found []Mention, isGuide bool) []Mention {
	if s.has(elsewhere) || !isGuide && !s.has(invoke|referral) {
		return found
	}
	for i, w := range s.words {
		compound := isCompound(w.text)
		if !compound && !w.quoted || !isName(w.text) {
			continue
		}
		// Plain English has hyphens too: "a read-only tool".
		marked := w.quoted || strings.Contains(w.text, "_") || !strings.Contains(w.text, "-") && unicode.IsLower(rune(w.text[0]))
		called := s.says(i+1, "tool") && w.pause == 0 || s.says(i-1, "tool") && s.words[i-1].pause == 0 && w.quoted && compound
		sent := s.is(i-1, invoke) || s.says(i-1, "see") && w.quoted || s.says(i-1, "the") && s.is(i-2, invoke) && (s.says(i+1, "tool", "function", "") || !marked && called)
		listed := isGuide && i == 0 && w.pause == ':' && strings.IndexAny(s.text, "-*") == 0
		switch {
		case called && marked && (compound || s.before(i, 2, invoke) >= 0):
			found = append(found, Mention{w.text, true})
		case compound && (sent && (marked || called) || listed && marked) && !s.is(i+1, argument) && !s.says(i+1, "value", "option", "mode", "property", "="):
			found = append(found, Mention{w.text, false})
		}
	}
	return found
}

// Arguments returns the names that a text asks the model to pass: "give route_id",
// "the `port` parameter", or those under a heading such as "Args:". It passes over
// a sentence that names a tool, which may be the one that takes them.
func Arguments(prose string, isTool func(name string) bool) (found []string) {
	for s := range new(Reader).sentences(prose) {
		if slices.ContainsFunc(s.words, func(w word) bool { return isTool(w.text) }) {
			continue
		}
		for i, w := range s.words {
			if !isName(w.text) || s.says(i, "none", "no") {
				continue
			}
			code := w.quoted || isCompound(w.text) && !strings.Contains(w.text, "-") && unicode.IsLower(rune(w.text[0]))
			verb := s.before(i, 3, supply)
			asked := verb >= 0 && s.before(verb, 2, negation) < 0 && !s.within(verb, i-verb, "as", "to", "no") &&
				!s.within(i, 2, "scope", "scopes", "permission", "permissions", "role", "to", "header", "variable", "setting", "capability")
			headed := i > 0 && s.words[i-1].pause == ':' && s.says(i-1, "args", "arguments", "parameters", "params") && (w.pause == ':' || code)
			if code && (asked || s.is(i+1, argument) && !s.says(i+1, "field")) || headed {
				found = append(found, w.text)
			}
		}
	}
	return found
}

// isName reports whether a word could be that of a tool or an argument. One in
// capitals is a constant or a variable of the environment.
func isName(word string) bool {
	return word != strings.ToUpper(word) && unicode.IsLetter(rune(word[0])) && !strings.HasSuffix(word, "_") && !strings.ContainsFunc(word, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	})
}

// isCompound reports whether a word is in snake, kebab or camel case.
func isCompound(word string) bool {
	return strings.ContainsAny(word, "_-") || len(word) > 1 && strings.ContainsFunc(word[1:], unicode.IsUpper) && len(text.Words(word)) > 1
}
