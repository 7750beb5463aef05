package rule

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// ApplyDefaults gives each absent member of v, at any depth, its default. The
// value must satisfy the schema.
func (s *Schema) ApplyDefaults(v *jsontree.Value) {
	if s.hasDefaults {
		applyDefaults(v, s.root, nil)
	}
}

// applyDefaults leaves out the defaults of the rules in open, whose own defaults
// v is a part of, or a recursive schema would add members for ever.
func applyDefaults(v *jsontree.Value, root *rule, open []*rule) {
	w := walker{visit: func(object *jsontree.Value, r *rule) {
		for _, key := range r.propertyOrder {
			property := r.properties[key]
			fallback := property.defaultValue()
			if fallback == nil || object.Member(key) != nil || slices.Contains(open, property) {
				continue
			}
			member := fallback.Clone()
			member.Key = key
			applyDefaults(&member, property, append(open, property))
			object.Items = append(object.Items, member)
		}
	}}
	w.walk(v, root)
}

func (r *rule) defaultValue() *jsontree.Value {
	fallback := r.fallback
	for i := 0; fallback == nil && i < len(r.also); i++ {
		fallback = r.also[i].defaultValue()
	}
	return fallback
}

// MarkKept marks the members of v that must survive as empty objects: those that
// the schema requires, and the entries of a set, whose keys are all that it says.
func (s *Schema) MarkKept(v *jsontree.Value) {
	w := walker{checker: checker{ignoreNulls: true}, sparseOnly: true, visit: func(object *jsontree.Value, r *rule) {
		isSet := r.additional != nil && r.additional.admitsOnlyEmptyObject()
		for i := range object.Items {
			if member := &object.Items[i]; member.Kind == jsontree.Object {
				member.Keep = member.Keep || isSet || slices.Contains(r.required, member.Key)
			}
		}
	}}
	w.walk(v, s.root)
}

func (r *rule) admitsOnlyEmptyObject() bool {
	return len(r.properties) == 0 && len(r.patterned) == 0 && r.additional != nil && r.additional.never
}

// A walker visits each object in a value with each rule that describes it, inner
// objects first. Of a choice it follows the first branch that the value passes.
type walker struct {
	checker
	sparseOnly bool
	visit      func(object *jsontree.Value, r *rule)
}

func (w *walker) walk(v *jsontree.Value, r *rule) {
	if v.Kind != jsontree.Object && v.Kind != jsontree.Array || w.sparseOnly && !v.Sparse {
		return
	}
	var space [2]*rule
	for _, next := range w.inPlace(space[:0], v, r) {
		if w.isNew(v, next) {
			w.walk(v, next)
		}
	}
	for i := range v.Items {
		if len(v.Items[i].Items) == 0 && v.Items[i].Kind != jsontree.Object {
			continue
		}
		rules, _ := r.itemRules(space[:0], v, i)
		for _, itemRule := range rules {
			w.walk(&v.Items[i], itemRule)
		}
	}
	if v.Kind == jsontree.Object {
		w.visit(v, r)
	}
}

// inPlace appends the rules beside r that describe v itself.
func (w *walker) inPlace(rules []*rule, v *jsontree.Value, r *rule) []*rule {
	rules = append(rules, r.also...)
	for _, choice := range r.choices {
		if i := slices.IndexFunc(choice.branches, func(b *rule) bool { return w.passes(v, b) }); i >= 0 {
			rules = append(rules, choice.branches[i])
		}
	}
	for _, cond := range r.conditions {
		rules = appendRules(rules, w.outcome(v, cond))
	}
	return rules
}
