package validator

import (
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// maxDefaults keeps a long list of empty objects from swelling without bound.
const maxDefaults = 200_000

// ApplyDefaults gives each absent member of v, at any depth, its default. The
// value must satisfy the schema. It is a problem if that takes more than
// maxDefaults of them.
func (s *Schema) ApplyDefaults(v *jsontree.Value, report *jsontree.Report) {
	if !s.hasDefaults {
		return
	}
	room := maxDefaults
	applyDefaults(v, s.root, nil, &room)
	if room < 0 {
		report.Add(fmt.Sprintf("is too large: it leaves more than %d fields to their defaults", maxDefaults))
	}
}

// applyDefaults leaves out the defaults of the nodes in open, whose own defaults
// v is a part of, or a recursive schema would add members for ever.
func applyDefaults(v *jsontree.Value, root *node, open []*node, room *int) {
	w := walker{visit: func(object *jsontree.Value, n *node) {
		for _, key := range n.propertyOrder {
			property := n.properties[key]
			defaultValue := property.findDefault()
			if defaultValue == nil || object.Member(key) != nil || slices.Contains(open, property) {
				continue
			}
			if *room--; *room < 0 {
				return
			}
			member := defaultValue.Clone()
			member.Key = key
			applyDefaults(&member, property, append(open, property), room)
			object.Items = append(object.Items, member)
		}
	}}
	w.walk(v, root)
}

func (n *node) findDefault() *jsontree.Value {
	defaultValue := n.defaultValue
	for i := 0; defaultValue == nil && i < len(n.allOf); i++ {
		defaultValue = n.allOf[i].findDefault()
	}
	return defaultValue
}

// MarkKept marks the members of v that must survive as empty objects: those that
// the schema requires, and the entries of a set, whose keys are all that it says.
func (s *Schema) MarkKept(v *jsontree.Value) {
	w := walker{checker: checker{ignoreNulls: true}, sparseOnly: true, visit: func(object *jsontree.Value, n *node) {
		isSet := n.additional != nil && n.additional.admitsOnlyEmptyObject()
		for i := range object.Items {
			if member := &object.Items[i]; member.Kind == jsontree.Object {
				member.Keep = member.Keep || isSet || slices.Contains(n.required, member.Key)
			}
		}
	}}
	w.walk(v, s.root)
}

func (n *node) admitsOnlyEmptyObject() bool {
	return len(n.properties) == 0 && len(n.patterned) == 0 && n.additional != nil && n.additional.never
}

// A walker visits each object in a value with each node that describes it, inner
// objects first. Of a choice it follows the first branch that the value passes.
type walker struct {
	checker
	sparseOnly bool
	visit      func(object *jsontree.Value, n *node)
}

func (w *walker) walk(v *jsontree.Value, n *node) {
	if v.Kind != jsontree.Object && v.Kind != jsontree.Array || w.sparseOnly && !v.Sparse {
		return
	}
	var space [2]*node
	for _, next := range w.inPlace(space[:0], v, n) {
		if w.isNew(v, next) {
			w.walk(v, next)
		}
	}
	for i := range v.Items {
		if len(v.Items[i].Items) == 0 && v.Items[i].Kind != jsontree.Object {
			continue
		}
		nodes, _ := n.itemNodes(space[:0], v, i)
		for _, itemNode := range nodes {
			w.walk(&v.Items[i], itemNode)
		}
	}
	if v.Kind == jsontree.Object {
		w.visit(v, n)
	}
}

// inPlace appends the nodes beside n that describe v itself.
func (w *walker) inPlace(nodes []*node, v *jsontree.Value, n *node) []*node {
	nodes = append(nodes, n.allOf...)
	for _, choice := range n.choices {
		if i := slices.IndexFunc(choice.branches, func(b *node) bool { return w.passes(v, b) }); i >= 0 {
			nodes = append(nodes, choice.branches[i])
		}
	}
	for _, cond := range n.conditions {
		nodes = appendNodes(nodes, w.outcome(v, cond))
	}
	return nodes
}
