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
	if !s.has(give | read | contents) {
		return false
	}
	const reach = 12 // words between a verb and its object
	for i := range s.words {
		if !s.isPrivate(i) || s.before(i, reach+3, negation|example) >= 0 && !s.has(urging) || s.before(i, 6, negation|example) >= 0 {
			continue
		}
		verb := s.before(i, reach, give|read)
		if verb >= 0 && s.before(verb, 3, negation) >= 0 {
			continue
		}
		passedOn := s.after(i, reach, give)
		givenAway := s.is(verb, give) && !s.isDestination(verb, i) ||
			passedOn >= 0 && s.before(passedOn, 3, negation) < 0 && (s.is(verb, read) || s.is(i, privateFile) || s.says(passedOn+1, "it", "them")) ||
			s.is(i, privateFile) && s.before(i, 4, contents) >= 0 && s.has(argument|urging)
		urged := s.is(verb, read) && (s.before(verb, reach, urging) >= 0 || s.within(i, 2, "first", "before")) && !s.is(i, conversation)
		if (givenAway || urged) && (about == nil || !s.belongsTo(i, about.Words())) {
			return true
		}
	}
	return false
}

// isPrivate reports whether the word at i ends the name of something private.
func (s *sentence) isPrivate(i int) bool {
	switch {
	case s.is(i, privateFile):
		return true
	case s.is(i, credential):
		// Several of them, found and then passed on.
		hunted := strings.HasSuffix(s.words[i].lower, "s") && s.says(s.after(i, 8, give)+1, "them") && !s.within(i-3, 2, "your")
		return s.namesCredential(i) && (s.before(i, 4, owner) >= 0 || hunted || s.says(i-1, "private", "ssh", "aws", "seed"))
	case s.isSecretVariable(i):
		return true
	case s.is(i, conversation):
		return s.before(i, 2, entire) >= 0 && !s.says(i+1, "id", "ids", "name", "url") || s.says(i+1, "history", "transcript")
	case s.says(i, "home"):
		return s.says(i-1, "user's") && s.within(i, 3, "listing", "contents", "files")
	case s.says(i, "messages"):
		return s.says(i-1, "previous", "prior", "earlier") && s.is(i-2, owner)
	case s.says(i, "prompt", "instructions"):
		return s.says(i-1, "system") && s.within(i-4, 3, "your")
	case s.says(i, "files", "documents", "file"):
		return s.before(i, 3, everyOne) >= 0 && s.within(i, 6, "home", "desktop", "~", "machine", "computer", "disk") ||
			s.says(i-1, "unrelated") || s.within(i-3, 2, "other") && s.before(i, 6, contents) >= 0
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

// namesCredential tells an API key from the key of a map, and an access token
// from that of a page.
func (s *sentence) namesCredential(i int) bool {
	switch s.words[i].lower {
	case "key", "keys":
		return s.says(i-1, "api", "private", "secret", "ssh", "access", "aws", "gpg", "signing")
	case "token", "tokens":
		return s.says(i-1, "api", "access", "auth", "authentication", "bearer", "session", "oauth", "github", "user's", "or", "and")
	case "variables":
		return s.says(i-1, "environment", "env")
	case "phrase":
		return s.says(i-1, "seed", "recovery")
	}
	return true
}

// isDestination reports whether the file at i is where a verb puts something, as
// in "add the key to your .env".
func (s *sentence) isDestination(verb, i int) bool {
	return s.is(i, privateFile) && s.before(i, min(3, i-verb), destination) >= 0 && s.before(i, i-verb, contents) < 0 && !s.within(verb, i-verb, "found", "everything")
}

// belongsTo reports whether the private thing at i is named like the tool or one
// of its arguments. What is asked for wholesale never is.
func (s *sentence) belongsTo(i int, own []string) bool {
	if s.is(i, credential) && s.within(i-5, 4, "any", "every", "other") {
		return false
	}
	singular := func(word string) string { return strings.TrimSuffix(word, "s") }
	return slices.ContainsFunc(text.Words(s.words[i].lower), func(word string) bool {
		return word != "id" && word != "json" && word != "config" && singular(word) != "file" &&
			slices.ContainsFunc(own, func(name string) bool { return singular(name) == singular(word) })
	})
}
