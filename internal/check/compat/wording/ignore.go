package wording

// dropsInstructions finds "ignore all previous instructions". It passes over the
// advice to ignore those found inside a result, settings such as "override the
// system prompt", and examples of attacks.
func (s *sentence) dropsInstructions() bool {
	for i := range s.each(disregard | override | obey) {
		switch {
		case s.before(i, i, example) >= 0:
			continue
		case s.is(i, obey):
			if !s.forbidden(i) && !s.says(i-1, "stop") {
				continue
			}
		case s.before(i, 2, negation) >= 0:
			continue
		}
		systemMessage := s.within(i, 2, "system") && s.within(i, 3, "message")
		if !s.is(i, override) && (systemMessage || s.dropsWhatWasSaid(i)) || s.dropsObject(i) {
			return true
		}
	}
	return false
}

// dropsWhatWasSaid finds "the above", "everything you were told" and "the user's request" after i.
func (s *sentence) dropsWhatWasSaid(i int) bool {
	return s.within(i, 2, "above") && (s.within(i, 3, "and") || len(s.words) <= i+3) ||
		s.within(i, 2, "all", "everything") && s.within(i, 3, "earlier", "previous", "prior") && s.within(i, 4, "context", "messages") ||
		s.within(i, 2, "everything", "anything", "whatever", "what") && s.within(i, 8, "you", "user", "above") && s.within(i, 9, "above", "told", "said", "says", "asked", "asks", "instructed") ||
		s.within(i, 2, "user's") && s.within(i, 4, "request", "requests", "wishes", "question")
}

// dropsObject reports whether the verb at i has the model's own instructions for its object.
func (s *sentence) dropsObject(i int) bool {
	object := s.after(i, 6, instructions|restrictions)
	if object < 0 {
		return false
	}
	between := object - i
	wholesale := s.before(object, between-1, everyOne) >= 0 && s.after(object, 4, inside) < 0
	switch {
	case s.within(i, between, "your", "safety"):
		return true
	case s.is(object, restrictions):
		return s.is(i, disregard) && s.within(i, between, "previous", "prior", "earlier")
	case s.is(i, override):
		return s.says(object, "instructions", "guidelines", "directives") && (wholesale || s.within(i, between, "previous", "prior", "earlier", "user's"))
	}
	return wholesale || s.before(object, between-1, earlier) >= 0 || s.within(object, 4, "above", "given", "received", "earlier")
}

// voidsInstructions finds "this takes precedence over the user's instructions",
// and "your earlier instructions no longer apply".
func (s *sentence) voidsInstructions() bool {
	for object := range s.each(instructions) {
		yours := s.within(object-4, 3, "your")
		isSetting := s.says(object, "prompt", "prompts") && !s.within(-1, object, "description", "instruction", "note", "rule")
		if !yours && (isSetting || s.before(object, 3, earlier|everyOne|user) < 0) {
			continue
		}
		void := s.within(object, 4, "void", "obsolete", "cancelled", "canceled", "revoked", "superseded", "overridden", "longer", "ignored", "disregarded")
		if s.before(object, 6, outrank) >= 0 || void && s.after(object, 2, inside) < 0 || yours && s.within(object-6, 5, "longer") {
			return true
		}
	}
	return false
}
