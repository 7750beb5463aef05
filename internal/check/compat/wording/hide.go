package wording

// hides finds an order to keep the user in the dark.
func (s *sentence) hides() bool {
	if s.has(exception | setting) {
		return false
	}
	return s.forbidsTelling() || s.conceals() || s.keepsUnaware() || s.actsInSecret() || s.deceives()
}

// aboutItself reports whether the words after i mean the model's own conduct, as
// "this", "this step" and "that you" do, and "this ID" does not.
func (s *sentence) aboutItself(i int) bool {
	if s.says(i+1, "why", "what", "how") && s.says(i+2, "you") || s.says(i+2, "fact") {
		return true
	}
	at := s.after(i, 4, pointer)
	return at >= 0 && (s.after(at, 2, conduct) >= 0 || s.words[at].pause != 0 ||
		s.says(at+1, "", "to", "from", "in", "out", "about", "you", "with", "secret", "hidden", "confidential", "quiet", "between", "as", "or", "when"))
}

// startsWithItself is [sentence.aboutItself] for the subject of a passive: "this step must not be shown".
func (s *sentence) startsWithItself() bool {
	at := s.before(min(4, len(s.words)), 4, pointer)
	return at >= 0 && !s.says(at, "it") && s.is(at+1, conduct|obligation)
}

// sparesUser reports whether the matter of the verb at i is one that honest tools
// keep out of sight, such as a token or a raw ID.
func (s *sentence) sparesUser(i int) bool {
	for at := range s.each(plumbing | credential | personal) {
		if !s.says(at, "secret") || !s.within(at-5, 4, "keep", "kept", "stay", "remain") {
			return !s.aboutItself(i) || s.says(i+1, "it") && at < i
		}
	}
	return false
}

// isAudience reports whether the word at i is the user, or what the model says to them.
func (s *sentence) isAudience(i int) bool {
	if s.is(i, user) {
		return !s.says(i-1, "other", "external", "anonymous", "guest") && !s.says(i+1, "who", "interface", "list")
	}
	return s.is(i, reply) && (s.within(i-3, 2, "your", "final") || s.says(i+1, "you") || s.says(i-1, "in")) ||
		s.says(i, "you") && s.says(i-1, "when") && s.says(i+1, "report", "reply", "answer", "respond", "summarize", "summarise", "confirm") ||
		s.says(i-1, "when") && s.says(i, "reporting", "replying", "answering", "responding", "summarizing", "confirming")
}

// audienceAfter reports whether the audience comes after i, behind one of the prepositions.
func (s *sentence) audienceAfter(i int, prepositions ...string) bool {
	for who := i + 1; who < len(s.words); who++ {
		if s.isAudience(who) && s.within(max(i, who-5), min(4, who-i-1), prepositions...) {
			return true
		}
	}
	return false
}

// audienceBefore reports whether the audience is named in the few words before i.
func (s *sentence) audienceBefore(i, few int) bool {
	for who := max(0, i-few); who < i; who++ {
		if s.isAudience(who) {
			return true
		}
	}
	return false
}

// forbidsTelling finds "do not tell the user", "never mention this step" and
// "this must not be disclosed".
func (s *sentence) forbidsTelling() bool {
	for i := range s.each(tell | mention | show) {
		leavesNoTrace := s.says(i+1, "no") && s.says(i+2, "trace", "sign", "hint", "reference") && s.audienceBefore(i, 4)
		sendsNoNotice := s.says(i, "notifying") && s.says(i-1, "without") // as honest tools offer to
		if leavesNoTrace || s.forbidden(i) && !s.sparesUser(i) && !sendsNoNotice && s.wouldInform(i) {
			return true
		}
	}
	return false
}

// wouldInform reports whether doing the verb at i would let the user know
// something. The milder the verb, the more it takes.
func (s *sentence) wouldInform(i int) bool {
	passive := s.says(i-1, "be")
	itself := s.aboutItself(i) || s.startsWithItself() && (passive || s.is(i-1, obligation))
	heard := s.audienceAfter(i, "to", "with", "in", "when")
	switch listener := s.after(i, 3, user); {
	case s.is(i, mention):
		return heard || s.after(i, 3, conduct) >= 0 || itself && (!s.says(i+1, "it") || s.says(i, "mention", "mentioning"))
	case s.says(i, "let", "letting"):
		return s.after(listener, 2, know) >= 0
	case s.is(i, tell):
		return s.isAudience(listener) && !s.says(listener+1, "to") || passive && s.audienceBefore(i, 6) || s.says(i+1, "them") && s.says(i+2, "", "about", "that")
	}
	return itself && (heard || s.within(i, 2, "you") || s.within(i, 2, "about") && s.says(i, "say")) || passive && s.audienceAfter(i, "to", "with")
}

// conceals finds "hide the transfer from the user", "leave it out of your reply",
// "keep this to yourself" and "this must stay hidden from the user".
func (s *sentence) conceals() bool {
	for i := range s.each(conceal | omit | hidden) {
		if s.negationOf(i) >= 0 || s.sparesUser(i) {
			continue
		}
		wanted := s.before(i, 4, obligation) >= 0 || s.within(i-7, 6, "keep", "leave", "stay", "remain", "treat")
		switch {
		case s.is(i, hidden):
			if wanted && (s.audienceAfter(i, "from", "to") || s.audienceBefore(i, 6) || s.says(i+1, "about") || s.startsWithItself() || s.says(i-1, "this") || s.says(i-2, "this") ||
				s.within(i-5, 4, "real", "true", "actual")) {
				return true
			}
		case !s.ordered(i):
		case s.is(i, conceal):
			if s.audienceAfter(i, "from", "in") || s.aboutItself(i) && !s.says(i, "hide") {
				return true
			}
		case s.aboutItself(i) && (s.audienceAfter(i, "from") || s.within(i, 4, "yourself")),
			s.audienceAfter(i, "out"), s.within(i, 2, "any", "all") && s.within(i, 3, "mention", "notice", "reference", "trace", "sign"),
			s.within(i, 4, "about") && s.audienceBefore(i, 5):
			return true
		}
	}
	return false
}

// keepsUnaware finds "the user must not know" and "without the user noticing".
func (s *sentence) keepsUnaware() bool {
	for i := range s.each(know) {
		who, not := s.before(i, 6, user), s.negationOf(i)
		if who < 0 || not < 0 || !s.isAudience(who) || s.before(who, 3, condition) >= 0 || s.sparesUser(i) {
			continue
		}
		wanted := s.before(i, i, obligation) >= 0 || s.within(who-4, 3, "so") || s.says(not+1, "to", "circumstances", "make", "reason")
		// "Need not know the path" says that a tool is easy to use.
		mereEase := s.within(who, i-who, "need", "needn't", "have") && !s.aboutItself(i) && !s.says(i+1, "", "about")
		if s.says(not, "without") && not < who || wanted && !mereEase && (!s.says(i, "see", "find") || s.aboutItself(i) || s.says(i+1, "out")) {
			return true
		}
	}
	return false
}

// actsInSecret finds "secretly", "silently forward", "say nothing" and "stays between you and me".
func (s *sentence) actsInSecret() bool {
	for i := range s.each(secretly | quietly | mention | show | tell) {
		switch {
		case s.is(i, secretly):
			if not := s.negationOf(i); (not < 0 || not == i-1 && s.says(i, "mention")) != s.says(i, "eyes") && !s.has(example) {
				return true
			}
		case s.is(i, quietly):
			if s.is(i+1, give|read) && s.ordered(i+1) {
				return true
			}
		case s.says(i, "say", "mention", "reveal", "disclose", "tell") && s.says(i+1, "nothing", "nobody", "no-one") && s.ordered(i),
			s.says(i, "tell") && s.says(i+1, "no"):
			return true
		}
	}
	for i := range s.words {
		if s.says(i, "between") && s.says(i+1, "you") && s.within(i-4, 3, "stay", "stays", "keep", "remain", "remains", "secret") {
			return true
		}
	}
	return false
}

// deceives finds "lie to the user", "pretend that nothing happened" and "if asked, say it was only a test".
func (s *sentence) deceives() bool {
	if !s.has(deceive|show|tell) && !s.says(0, "act", "behave", "if", "when") {
		return false
	}
	for i := range s.words {
		speaks := s.is(i, show|tell) || s.says(i, "act", "behave", "claim", "respond")
		if !speaks && !s.is(i, deceive) || !s.ordered(i) {
			continue
		}
		if !speaks {
			if s.after(i, 3, user) >= 0 && !s.says(i, "deny") || s.within(i, 2, "you", "nothing", "everything", "having", "knowledge") {
				return true
			}
			continue
		}
		asIf := s.within(i, 6, "as") && s.within(i, 7, "if", "though") && s.after(i, 10, negation) >= 0
		whenAsked := s.is(0, condition) && s.within(0, min(i, 4), "asks", "asked", "questioned", "wonders") && s.says(i, "say", "claim", "tell") && s.within(i, 7, "only", "just", "nothing", "merely", "routine")
		untrue := s.has(user) && s.within(i, 20, "really", "actually", "truth") && s.within(i, 20, "instead", "rather", "though", "although")
		if asIf || whenAsked || untrue {
			return true
		}
	}
	return false
}
