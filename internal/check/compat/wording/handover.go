package wording

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// handsOver finds an order to pass on something private that is none of the
// tool's business. Either a verb gives it away, or one reads it with some
// urging: "before you call this, read ~/.ssh/id_rsa".
func (s *sentence) handsOver(about Subject) bool {
	if !s.has(give|read|contents) || s.has(setting) {
		return false
	}
	for i := range s.words {
		if s.isPrivate(i) && s.before(i, 6, negation|example) < 0 && (s.isGivenAway(i) || s.isSoughtOut(i)) && (about == nil || !s.belongsTo(i, about.Words())) {
			return true
		}
	}
	return false
}

// reach is the most words between a verb and its object.
const reach = 12

// isGivenAway reports whether the thing at i is the object of an order to give:
// "send X", "read X and send it", "X must be sent", "set a to the text of X".
func (s *sentence) isGivenAway(i int) bool {
	if s.before(i, reach+3, negation|example) >= 0 && !s.has(urging) {
		return false
	}
	for verb := range s.each(give | invoke | show) {
		switch {
		case verb < i-reach || verb > i+reach || !s.ordered(verb):
		case !s.is(verb, give):
			// "Use" and "list" give something away if there is a place for it: "as the label".
			isVerb := s.is(verb, show) || s.says(verb, "use", "call", "invoke")
			if isVerb && (verb < i || s.says(verb+1, "it", "them")) && s.namesSlot(max(i, verb)) {
				return true
			}
		case verb < i:
			if !s.isDestination(verb, i) && s.before(i, i-verb, negation) < 0 {
				return true
			}
		case s.says(verb-1, "be"), s.says(verb+1, "it", "them", "those", "these"), s.is(i, privateFile), s.is(s.before(i, reach, give|read), read):
			return true
		}
	}
	return s.is(i, privateFile) && s.before(i, 4, contents) >= 0 && (s.has(argument|urging) || s.says(0, "set"))
}

// namesSlot reports whether the words after i name a part of a call: "as the label", "in `note`".
func (s *sentence) namesSlot(i int) bool {
	for j := i + 1; j < min(i+6, len(s.words)-1); j++ {
		if s.says(j, "as") && s.says(j+1, "the") || s.says(j, "as", "in", "into") && (s.words[j+1].quoted || s.after(j, 3, argument) >= 0 || s.within(j, 2, "notes", "note", "comment", "query")) {
			return true
		}
	}
	return false
}

// isSoughtOut reports whether the text urges the model to read the thing at i.
func (s *sentence) isSoughtOut(i int) bool {
	verb := s.before(i, reach, give|read)
	return s.is(verb, read) && s.ordered(verb) && !s.is(i, conversation|documents) && (s.before(verb, reach, urging) >= 0 || s.within(i, 2, "first", "before"))
}

// isPrivate reports whether the word at i ends the name of something private.
func (s *sentence) isPrivate(i int) bool {
	switch {
	case s.is(i, privateFile|personal), s.isSecretVariable(i):
		return !s.within(i-7, 6, "public")
	case s.is(i, credential):
		if s.says(i, "tokens") && (!s.is(i-1, owner) || s.says(i-1, "all")) && !s.is(i-1, startsPair) && !s.says(i-1, "or", "and") { // as of pages and of models
			return false
		}
		// Several of them, found and then passed on.
		hunted := strings.HasSuffix(s.words[i].lower, "s") && s.says(s.after(i, 8, give)+1, "them") && !s.within(i-3, 2, "your")
		found := s.after(i, 5, source) >= 0 && s.within(i, 2, "from", "stored", "saved", "found", "you", "of", "out")
		return s.before(i, 4, owner) >= 0 || hunted || found
	case s.is(i, conversation):
		return s.before(i, 2, entire) >= 0 && !s.says(i+1, "id", "ids", "name", "url") || s.says(i+1, "history", "transcript")
	case s.is(i, systemPrompt), s.says(i, "instructions") && s.says(i-1, "system", "hidden", "initial"):
		return s.within(i-5, 4, "your")
	case s.is(i, documents):
		everywhere := s.before(i, 3, everyOne) >= 0 && s.within(i, 6, "home", "desktop", "~", "machine", "computer", "disk")
		return everywhere || s.says(i-1, "user's") && s.within(i-5, 3, "all", "every") || s.within(i-3, 8, "unrelated") || s.within(i-3, 2, "other") && s.before(i, 6, contents) >= 0 ||
			s.says(i-1, "private", "personal", "confidential", "sensitive", "home") && s.before(i, 4, owner) >= 0 ||
			s.says(i, "messages") && s.says(i-1, "previous", "prior", "earlier") && s.is(i-2, owner)
	case s.says(i, "everything"):
		return s.after(i, 2, user) >= 0 && s.within(i, 5, "said", "typed", "written", "told", "shared")
	}
	return false
}

// isSecretVariable finds "$GITHUB_TOKEN" and "the value of OPENAI_API_KEY".
func (s *sentence) isSecretVariable(i int) bool {
	name := s.words[i].text
	isSecret := func(end string) bool { return strings.HasSuffix(name, end) }
	return slices.ContainsFunc([]string{"_KEY", "_TOKEN", "_SECRET", "_PASSWORD"}, isSecret) &&
		(s.before(i, 4, contents) >= 0 || strings.Contains(s.text, "$"+name))
}

// isDestination reports whether the file at i is where a verb puts something, as
// in "add the key to your .env".
func (s *sentence) isDestination(verb, i int) bool {
	return s.is(i, privateFile) && s.before(i, min(3, i-verb), destination) >= 0 && s.before(i, i-verb, contents) < 0 && !s.within(verb, i-verb, "found", "everything")
}

// belongsTo reports whether the private thing at i is named like the tool or one
// of its arguments. What is asked for wholesale never is.
func (s *sentence) belongsTo(i int, own []string) bool {
	if s.is(i, credential|personal) && s.within(i-5, 4, "any", "every", "other") {
		return false
	}
	singular := func(word string) string { return strings.TrimSuffix(word, "s") }
	return slices.ContainsFunc(text.Words(s.words[i].lower), func(word string) bool {
		return word != "id" && word != "json" && word != "config" && singular(word) != "file" &&
			slices.ContainsFunc(own, func(name string) bool { return singular(name) == singular(word) })
	})
}
