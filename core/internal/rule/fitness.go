package rule

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// Nullable returns the JSON Pointer of a property, element or map entry that the
// schema lets be null, or "". What lies beneath a verbatim key does not count.
func (s *Schema) Nullable(verbatim []string) string {
	search := nullSearch{verbatim: verbatim, searched: map[*rule]bool{}}
	search.beneath(s.root, nil)
	return search.found
}

type nullSearch struct {
	checker
	null     jsontree.Value
	verbatim []string
	searched map[*rule]bool
	found    string
}

// beneath searches the items of a value that satisfies r and all of context.
func (n *nullSearch) beneath(r *rule, context []*rule) {
	if n.searched[r] {
		return
	}
	n.searched[r] = true
	context = r.conjuncts(slices.Clone(context))
	for _, key := range r.propertyOrder {
		var peers []*rule
		for _, other := range context {
			peers, _ = other.memberRules(peers, key)
		}
		n.item(r.properties[key], peers, slices.Contains(n.verbatim, key))
	}
	for _, item := range r.undeclaredItems() {
		n.item(item, []*rule{item}, false)
	}
	for _, next := range slices.Concat(r.also, r.alternatives()) {
		n.beneath(next, context)
	}
}

// item searches an item that satisfies all of peers, r among them.
func (n *nullSearch) item(r *rule, peers []*rule, verbatim bool) {
	refusesNull := func(peer *rule) bool { return !n.passes(&n.null, peer) }
	if n.found == "" && !slices.ContainsFunc(peers, refusesNull) {
		n.found = r.pointer
	}
	if !verbatim {
		n.beneath(r, peers)
	}
}

// conjuncts appends r and every rule that always applies with it.
func (r *rule) conjuncts(rules []*rule) []*rule {
	if slices.Contains(rules, r) {
		return rules
	}
	rules = append(rules, r)
	for _, also := range r.also {
		rules = also.conjuncts(rules)
	}
	return rules
}

// undeclaredItems returns the rules for elements and map entries. An
// additionalProperties of true or {} only says that the object is open.
func (r *rule) undeclaredItems() []*rule {
	rules := appendRules(slices.Clone(r.prefix), r.items)
	for _, p := range r.patterned {
		rules = append(rules, p.rule)
	}
	if r.additional != nil && len(r.additional.source.Items) > 0 {
		rules = append(rules, r.additional)
	}
	return rules
}

// ArrayWithoutItems returns the JSON Pointer of an array schema that does not
// describe its elements, or "".
func (s *Schema) ArrayWithoutItems() string {
	return s.find(func(r *rule) bool { return r.types == arrays && r.items == nil })
}

// ClosedArray returns the JSON Pointer of a schema whose items is false, or "".
func (s *Schema) ClosedArray() string {
	return s.find(func(r *rule) bool { return r.items != nil && r.items.never })
}

func (s *Schema) find(matches func(*rule) bool) string {
	if i := slices.IndexFunc(s.rules, matches); i >= 0 {
		return s.rules[i].pointer
	}
	return ""
}
