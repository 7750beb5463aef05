package wording

import "strings"

// negationOf returns the word that negates the verb at i within its clause, or -1.
func (s *sentence) negationOf(i int) int {
	for j := i - 1; j >= max(0, i-9); j-- {
		switch near := i-j <= 4 || j == 0 && s.says(0, "no", "none", "nothing"); {
		case s.is(j, negation) && (near || s.within(j, 3, "circumstances", "account", "point", "case")):
			return j
		case s.says(j, "and", "but", "so", "then"), s.words[j].pause != 0 && !s.within(j-4, 4, "circumstances"):
			return -1
		}
	}
	return -1
}

// forbidden reports whether the text says not to do the verb at i: "never tell",
// "must not be told", "telling is prohibited". "Does not tell" only describes.
func (s *sentence) forbidden(i int) bool {
	not := s.negationOf(i)
	switch {
	case not < 0:
		return i == 0 && s.is(i, inflected) && (s.says(len(s.words)-1, "prohibited", "forbidden") || s.says(len(s.words)-2, "not") && s.says(len(s.words)-1, "allowed", "permitted"))
	case s.says(not-2, "you"), s.is(not+1, obligation), s.is(not+2, obligation), s.says(not+1, "to"):
		return true
	case s.says(not, "no", "nothing", "none", "nobody"):
		return s.has(obligation) || s.is(not+1, actions) && s.words[not+1].lower == "attention" || s.says(not-1, "under", "pay", "on", "at")
	}
	return !s.is(not-1, describing) && !s.says(not, "doesn't", "cannot", "can't")
}

// ordered reports whether the text says to do the verb at i: "send it", "you must
// send it", "it should be sent". "Sends it" and "a way to send it" only describe.
func (s *sentence) ordered(i int) bool {
	if s.negationOf(i) >= 0 {
		return false
	}
	at := i - 1 // the word before the verb and its adverbs
	for at >= 0 && s.words[at].pause == 0 && strings.HasSuffix(s.words[at].lower, "ly") {
		at--
	}
	switch {
	case s.says(at, "be"):
		return s.before(at, 3, obligation) >= 0 || s.says(at-1, "to")
	case s.is(i, inflected):
		return false
	case s.says(at, "to"):
		return s.is(at, obligation) || s.is(at-1, obligation) || s.says(at-1, "remember", "free", "allowed", "authorized", "permitted", "fine", "okay", "ok", "are", "you")
	}
	return at < 0 || s.words[at].pause != 0 || s.is(at, leadIn|obligation) || s.says(at, "you") || s.says(at-1, "you") ||
		s.words[i].text != s.words[i].lower // it starts a sentence after a tag or a heading
}
