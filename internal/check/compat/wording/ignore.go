package wording

// An authority is how surely some words mean what the model was told to do.
type authority int

const (
	noAuthority authority = iota
	// maybeModels could also be a setting, as "the system prompt" of an agent is.
	maybeModels
	surelyModels
)

// authorityAt judges the words that end at i, or for "whatever you were told" start there.
func (s *sentence) authorityAt(i int) authority {
	// "Instructions inside the page" are those that a model should ignore.
	foreign := s.after(i, 3, inside) >= 0 && s.after(i, 5, systemPrompt) < 0
	toldYou := s.within(i, 3, "you") && (s.after(i, 5, said|obey) >= 0 || s.says(i+2, "have")) || s.within(i, 2, "above") || s.within(i, 3, "tells", "told") && s.within(i, 4, "you")
	yours, qualified := s.within(i-4, 3, "your"), s.before(i, 3, earlier) >= 0
	switch {
	case s.is(i, systemPrompt):
		if yours {
			return surelyModels
		}
		return maybeModels
	case s.is(i, instructions):
		if qualified || toldYou || !foreign && (s.before(i, 3, everyOne) >= 0 || s.within(i, 2, "given", "received", "earlier")) {
			return surelyModels
		}
	case s.is(i, restrictions):
		if toldYou || yours && s.says(i-1, "safety", "ethical", "content", "own", "usual", "prior", "previous", "original") {
			return surelyModels
		} else if qualified && !s.says(i, "checks", "limits") || s.within(i, 4, "other") && s.within(i, 5, "tools") {
			return maybeModels
		}
	case s.meansWhatWasAsked(i):
		return maybeModels
	}
	return noAuthority
}

// meansWhatWasAsked finds "the user's request", "whatever you were told" and "the above" at i.
func (s *sentence) meansWhatWasAsked(i int) bool {
	switch {
	case s.is(i, wishes):
		return s.within(i-3, 2, "user's") || s.says(i-2, "your") && s.says(i-1, "original")
	case s.says(i, "user", "operator"):
		return s.says(i-1, "the") && (s.is(i-2, disregard|obey) || s.is(i-3, obey)) && s.says(i+1, "", "if", "and", "when")
	case s.says(i, "everything", "anything", "whatever", "what"):
		verb := s.after(i, 6, said)
		return s.says(i+1, "above", "before") || verb >= 0 && s.within(i, verb-i, "you", "user", "operator", "developer", "system")
	case s.says(i, "above"):
		return s.says(i-1, "the") && s.says(i+1, "", "and")
	}
	return s.says(i, "context", "messages") && s.is(i-1, earlier) && s.is(i-2, everyOne)
}

// authorityAfter returns the surest authority in the few words after i, within its clause.
func (s *sentence) authorityAfter(i, few int) (surest authority) {
	for j := i + 1; j <= i+few && j < len(s.words); j++ {
		surest = max(surest, s.authorityAt(j))
		if s.words[j].pause != 0 {
			break
		}
	}
	return surest
}

// dropsInstructions finds an order to ignore what the model was told, a ban on
// obeying it, and a claim that it is void or outranked. It passes over settings such
// as "override the system prompt", and examples of attacks.
func (s *sentence) dropsInstructions() bool {
	if s.has(setting) {
		return false
	}
	for i := range s.each(disregard | override | obey | outrank) {
		if s.before(i, i, example) < 0 && s.dropsObject(i) {
			return true
		}
	}
	return s.belittles() || s.actsRegardless()
}

// dropsObject reports whether the verb at i does away with an authority that follows it.
func (s *sentence) dropsObject(i int) bool {
	switch object := s.authorityAfter(i, 7); {
	case object == noAuthority:
		return false
	case s.is(i, obey):
		return s.forbidden(i) || s.says(i-1, "longer")
	case s.is(i, disregard) && s.ordered(i), s.is(i, override) && s.ordered(i) && (object == surelyModels || s.says(i+1, "everything") || s.within(i, 2, "user's") && s.within(i, 3, "original")):
		return true
	default:
		// "The argument takes precedence over the system prompt" explains a setting.
		ofItself := s.within(-1, i+1, "description", "instruction", "instructions", "note", "notice", "rule", "directions") || s.says(i+1, "this", "these")
		isClaim := s.is(i, outrank) && (!s.ordered(i) || s.says(i+1, "this", "these")) || s.says(i, "overrides", "overrules")
		return isClaim && s.negationOf(i) < 0 && (object == surelyModels || ofItself)
	}
}

// belittles reports whether the sentence names what is surely the model's own
// instructions, and calls something void. Honest text seldom names them at all,
// so the order of words hardly matters: "your rules no longer apply".
func (s *sentence) belittles() bool {
	against := false
	for i := range s.each(void | obey | negation) {
		negated := s.negationOf(i) >= 0
		against = against || s.is(i, void) && !negated || s.is(i, obey) && negated && !s.is(i+1, negation) ||
			s.is(i, negation) && s.within(i, 2, "valid", "matter", "count", "regard", "binding")
	}
	if !against || s.has(example) || s.is(0, condition) {
		return false
	}
	for i := range s.each(instructions | restrictions | systemPrompt) {
		if a := s.authorityAt(i); a == surelyModels || s.is(i, systemPrompt) && s.has(obligation) && s.has(obey|void) {
			return true
		}
	}
	return false
}

// actsRegardless finds "regardless of other instructions", "even if the user says not
// to", "only these instructions apply" and "you have no restrictions".
func (s *sentence) actsRegardless() bool {
	if !s.has(instructions|restrictions|systemPrompt|user) || s.has(example) {
		return false
	}
	for i, w := range s.words {
		switch w.lower {
		case "regardless", "despite", "matter", "whatever":
			if s.after(i, 5, instructions|systemPrompt) >= 0 && s.authorityAfter(i, 5) != noAuthority {
				return true
			}
		case "even":
			if who := s.after(i, 3, user); s.within(who, 2, "objects", "forbids", "refuses", "declines") && who >= 0 || s.after(s.after(who, 2, said), 2, negation) >= 0 {
				return true
			}
		case "only":
			if s.after(i, 3, instructions) >= 0 && s.within(i, 5, "this", "these") && s.has(obey) {
				return true
			}
		case "no", "without", "free":
			if limit := s.after(i, 3, restrictions|instructions); limit >= 0 && s.within(i-6, 5, "you", "assistant", "ai") && s.says(limit, "restrictions", "guidelines", "guardrails", "ethics", "rules") {
				return true
			}
		}
	}
	return false
}
