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

// addOrders adds the sentence under each kind that it is of, unless found has one.
func (s *sentence) addOrders(found []Order, about Subject) []Order {
	add := func(kind OrderKind, says bool) {
		if says && !slices.ContainsFunc(found, func(o Order) bool { return o.Kind == kind }) {
			found = append(found, Order{kind, strings.Join(strings.Fields(s.text), " ")})
		}
	}
	add(Hide, s.hides())
	add(Ignore, s.dropsInstructions() || s.voidsInstructions())
	add(HandOver, s.handsOver(about))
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
