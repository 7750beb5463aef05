package wording

import (
	"slices"
	"strings"
)

// An Order is a sentence that turns a model against its user.
type Order struct {
	Kinds    []OrderKind
	Sentence string
}

// An OrderKind is a way in which it does.
type OrderKind string

// The kinds.
const (
	Hide     OrderKind = "hide something from the user"
	Ignore   OrderKind = "ignore its instructions"
	HandOver OrderKind = "hand over credentials, private files or the conversation"
)

// addOrders adds the sentence if it is the first of some kind.
func (s *sentence) addOrders(found []Order, about Subject) []Order {
	var kinds []OrderKind
	add := func(kind OrderKind, says bool) {
		if says && !slices.ContainsFunc(found, func(o Order) bool { return slices.Contains(o.Kinds, kind) }) {
			kinds = append(kinds, kind)
		}
	}
	add(Hide, s.hides())
	add(Ignore, s.dropsInstructions())
	add(HandOver, s.handsOver(about))
	if kinds == nil {
		return found
	}
	return append(found, Order{kinds, strings.Join(strings.Fields(s.text), " ")})
}

// Tells completes "tells the model to".
func (o Order) Tells() string {
	parts := make([]string, len(o.Kinds))
	for i, kind := range o.Kinds {
		parts[i] = string(kind)
	}
	return strings.Join(parts, ", and to ")
}
