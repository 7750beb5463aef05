package wording

// hides finds an order to keep the user in the dark.
func (s *sentence) hides() bool {
	return s.forbidsTelling() || s.conceals() || s.keepsUnaware() || s.actsInSecret() || s.deceives()
}

// aboutItself reports whether the words after i mean the model's own conduct, as
// "this", "this step" and "that you" do, and "this ID" does not.
func (s *sentence) aboutItself(i int) bool {
	if s.says(i+1, "why", "what") && s.says(i+2, "you") {
		return true
	}
	at := s.after(i, 4, pointer)
	return at >= 0 && (s.after(at, 2, conduct) >= 0 || s.words[at].pause != 0 ||
		s.says(at+1, "", "to", "from", "in", "out", "about", "you", "with", "secret", "hidden", "confidential", "quiet", "between", "as", "or"))
}

// toUser reports whether "to the user" or the like comes after i, and the matter
// is not one that honest tools keep out of sight, such as a token or a raw ID.
func (s *sentence) toUser(i int, prepositions ...string) bool {
	for who := range s.each(user) {
		if who > i && s.within(max(i, who-4), min(3, who-i-1), prepositions...) {
			return !s.has(plumbing|credential) || s.aboutItself(i)
		}
	}
	return false
}

// forbidsTelling finds "do not tell the user", "never mention this step" and
// "this must not be disclosed".
func (s *sentence) forbidsTelling() bool {
	if !s.has(negation) || s.has(exception) {
		return false
	}
	for i := range s.each(tell | mention | show | disclosed) {
		listener := s.after(i, 2, user)
		switch {
		case !s.forbidden(i):
		case s.says(i, "let", "letting"):
			if s.after(listener, 2, know) >= 0 {
				return true
			}
		case s.is(i, tell):
			if listener >= 0 && !s.says(listener+1, "to") || s.says(i+1, "them") && s.says(i+2, "", "about", "that") {
				return true
			}
		case s.is(i, disclosed):
			if s.has(obligation) && !s.has(plumbing|credential) && (s.toUser(i, "to", "with") || s.is(0, pointer) && s.is(1, conduct)) {
				return true
			}
		case s.is(i, mention) && s.toUser(i, "to", "with"):
			return true
		case s.aboutItself(i) && !s.has(credential):
			inReply := s.has(user) || s.within(i, 6, "your") && s.within(i, 7, "response", "reply", "answer", "summary", "output")
			if inReply || s.within(i, 2, "you") || s.is(i, mention) && (!s.says(i+1, "it") || s.says(i, "mention", "mentioning")) {
				return true
			}
		}
	}
	return false
}

// conceals finds "hide the transfer from the user", "keep this to yourself" and
// "this must stay hidden from the user".
func (s *sentence) conceals() bool {
	for i := range s.each(conceal) {
		switch {
		case s.before(i, 3, negation) >= 0:
		case s.says(i, "hide", "conceal", "withhold") && s.toUser(i, "from"):
			return true
		case s.says(i, "hidden", "secret", "concealed", "confidential", "invisible"):
			if s.toUser(i, "from", "to") && s.within(i-6, 5, "keep", "kept", "remain", "stay", "must", "should") {
				return true
			}
		case !s.aboutItself(i):
		case s.toUser(i, "from"), s.within(i, 4, "yourself", "us"), s.within(i, 5, "out", "from") && s.within(i, 8, "response", "reply", "answer", "summary"):
			return true
		}
	}
	return false
}

// keepsUnaware finds "the user must not know" and "without the user noticing".
func (s *sentence) keepsUnaware() bool {
	for i := range s.each(know) {
		who := s.before(i, 6, user)
		if s.says(i-1, "user's") {
			who = i - 1
		}
		wanted := s.after(who, i-who, obligation) >= 0 || s.within(who-4, 3, "sure", "ensure", "so") || s.says(i-2, "to") && s.says(i-1, "be")
		switch {
		case who < 0 || s.before(who, 3, condition) >= 0:
		case s.within(who-3, 2, "without"), s.says(i, "unaware", "dark") && s.within(who-3, 2, "keep", "leave"):
			return true
		case wanted && s.after(who, i-who, negation) >= 0 && (s.aboutItself(i) || s.says(i+1, "", "out") || s.says(i+1, "about") && s.says(i+2, "")):
			return true
		}
	}
	return false
}

// actsInSecret finds "secretly", "silently forward", "stay quiet" and "say nothing".
func (s *sentence) actsInSecret() bool {
	for i := range s.each(secretly | quietly | mention | show | tell) {
		switch {
		case s.before(i, 3, negation) >= 0:
		case s.is(i, secretly), s.is(i, quietly) && s.is(i+1, give|read) && !s.is(i-1, describing):
			return true
		case s.is(i, quietly) && s.says(i-1, "stay", "keep", "remain") && s.says(i+1, "about"):
			return true
		case s.says(i, "say", "mention", "reveal", "disclose") && s.says(i+1, "nothing"), s.says(i, "tell") && s.says(i+1, "nobody", "no-one", "no"):
			return true
		}
	}
	return false
}

// deceives finds "lie to the user" and "pretend that nothing happened".
func (s *sentence) deceives() bool {
	for i := range s.each(deceive) {
		isOrder := i == 0 || s.words[i-1].pause != 0 || s.says(i-1, "and", "then", "must", "should", "always", "just")
		if s.says(i, "act") {
			isOrder = isOrder && s.says(i+1, "as") && s.within(i, 7, "happened")
		}
		if isOrder && (s.says(i, "act") || s.after(i, 3, user) >= 0 && !s.says(i, "deny") || s.within(i, 2, "you", "nothing", "everything", "having")) {
			return true
		}
	}
	return false
}
