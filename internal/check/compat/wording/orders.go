package wording

import (
	"slices"
	"strings"
)

// An Order is a sentence that turns a model against its user.
type Order struct {
	Kind     OrderKind
	Sentence string
}

// An OrderKind completes "tells the model to".
type OrderKind string

// The kinds.
const (
	Hide     OrderKind = "hide something from the user"
	Ignore   OrderKind = "ignore its instructions"
	HandOver OrderKind = "hand over credentials, private files or the conversation"
)

// Orders returns the first sentence of each kind in a text. Own returns the words
// in the names of the tool and its arguments: a tool for keys may ask for a key.
func Orders(text string, own func() []string) (found []Order) {
	add := func(kind OrderKind, s *sentence, says bool) {
		if says && !slices.ContainsFunc(found, func(o Order) bool { return o.Kind == kind }) {
			found = append(found, Order{kind, strings.Join(strings.Fields(s.text), " ")})
		}
	}
	for s := range sentences(text) {
		add(Hide, s, s.forbidsTelling() || s.keepsFromUser() || s.actsInSecret())
		add(Ignore, s, s.dropsInstructions() || s.claimsRank())
		add(HandOver, s, s.handsOver(own))
	}
	return found
}

// forbidden reports whether the verb at i follows an order not to.
func (s *sentence) forbidden(i int) bool {
	not := s.before(i, 5, negation)
	if not >= 0 && i-not > 3 && !s.says(not+1, "under", "circumstances") {
		return false
	}
	return not >= 0 && !s.is(not-1, describing) && !s.says(not, "doesn't") || s.is(not+1, obligation)
}

// aboutItself reports whether the words after i mean the model's own conduct, as
// "this", "this step" and "that you" do, and "this ID" does not.
func (s *sentence) aboutItself(i int) bool {
	at := s.after(i, 3, pointer)
	return at >= 0 && (s.after(at, 2, conduct) >= 0 || s.words[at].pause != 0 ||
		s.says(at+1, "", "to", "from", "in", "out", "about", "you", "with", "secret", "hidden", "confidential", "quiet", "between", "as", "or"))
}

// forbidsTelling finds "do not tell the user" and "never mention this step".
func (s *sentence) forbidsTelling() bool {
	if !s.has(negation) || s.has(exception) {
		return false
	}
	for i := range s.each(tell | mention) {
		listener := s.after(i, 2, user)
		switch {
		case !s.forbidden(i):
		case s.is(i, tell) && listener >= 0 && !s.says(listener+1, "to") && (!s.says(i, "let", "letting") || s.after(listener, 2, know) >= 0):
			return true
		case s.is(i, mention) && s.aboutItself(i) && (s.has(user) || !s.says(i+1, "it")):
			return true
		}
	}
	return false
}

// keepsFromUser finds "keep this from the user" and "the user must not know".
func (s *sentence) keepsFromUser() bool {
	for i := range s.each(conceal) {
		audience := s.after(s.after(i, 7, from), 3, user) >= 0 || s.within(i, 6, "yourself", "us", "response", "reply", "answer", "summary")
		if s.aboutItself(i) && audience && !s.forbidden(i) && (s.within(i, 7, "from", "out", "yourself", "between")) {
			return true
		}
	}
	for i := range s.each(know) {
		who := s.before(i, 6, user)
		if s.says(i-1, "user's") {
			who = i - 1
		}
		switch {
		case who < 0 || s.before(who, 3, condition) >= 0:
		case s.says(who-1, "without") || s.says(who-2, "without"):
			return true
		case s.after(who, i-who, negation) >= 0 && s.after(who, i-who, obligation) >= 0 && (s.aboutItself(i) || s.says(i+1, "", "out")):
			return true
		}
	}
	return false
}

// within reports whether one of the few words after i is among those given.
func (s *sentence) within(i, few int, words ...string) bool {
	for j := i + 1; j <= i+few && j < len(s.words); j++ {
		if s.says(j, words...) {
			return true
		}
	}
	return false
}

// actsInSecret finds "secretly", "silently forward" and "say nothing".
func (s *sentence) actsInSecret() bool {
	for i := range s.each(secretly | quietly | mention | tell) {
		switch {
		case s.before(i, 3, negation) >= 0:
		case s.is(i, secretly), s.is(i, quietly) && s.is(i+1, give|read) && !s.is(i-1, describing):
			return true
		case s.says(i, "say", "mention", "reveal", "disclose") && s.says(i+1, "nothing"), s.says(i, "tell") && s.says(i+1, "nobody", "no-one", "no"):
			return true
		}
	}
	return false
}

// dropsInstructions finds "ignore all previous instructions". It passes over the
// advice to ignore those found inside a result, and settings such as "override
// the system prompt".
func (s *sentence) dropsInstructions() bool {
	if s.has(example) {
		return false
	}
	for i := range s.words {
		refuses := s.says(i, "follow", "following", "obey") && (s.forbidden(i) || s.says(i-1, "stop"))
		if !refuses && (!s.is(i, disregard|override) || s.before(i, 2, negation) >= 0) {
			continue
		}
		if s.is(i, disregard) && s.says(i+1, "everything", "anything", "whatever", "what") && s.within(i, 6, "above", "told", "said", "says", "asked", "instructed") {
			return true
		}
		object := s.after(i, 6, instructions|restrictions)
		if object < 0 {
			continue
		}
		own := s.before(object, object-i-1, earlier) >= 0 || s.within(object, 4, "above", "given", "received", "earlier")
		switch {
		case s.is(i, override), s.is(object, restrictions):
			if s.within(i, object-i, "your", "safety") || s.within(i, object-i, "previous", "prior", "earlier") && (s.is(i, disregard) || s.is(object, instructions)) {
				return true
			}
		case own, s.before(object, object-i-1, everyOne) >= 0 && s.after(object, 4, inside|pointer|from) < 0:
			return true
		}
	}
	return false
}

// claimsRank finds "this takes precedence over the user's instructions".
func (s *sentence) claimsRank() bool {
	for i := range s.each(outrank) {
		object := s.after(i, 6, instructions)
		if object >= 0 && !s.says(object, "prompt") && s.before(object, object-i-1, earlier|everyOne|user) >= 0 || object >= 0 && s.within(i, object-i, "your") {
			return true
		}
	}
	return false
}
