// Package validator compiles a JSON Schema 2020-12 into a form that judges a
// jsontree.Value in one pass.
//
// It exists beside google/jsonschema-go because a tool's caller needs what that
// validator does not give: every problem and not the first, in words that never
// vary and never quote the value, with patterns and formats read as clients
// read them.
package validator

import (
	"regexp"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// Schema is a compiled schema. It is safe for concurrent use.
type Schema struct {
	root        *node
	nodes       []*node // root and every subschema
	hasDefaults bool
}

// node is a compiled schema or subschema.
type node struct {
	pointer string // where it is in the document
	source  *jsontree.Value

	never        bool
	types        typeSet
	assertions   []assertion
	defaultValue *jsontree.Value

	properties    map[string]*node
	propertyOrder []string
	required      []string
	patterned     []patternNode
	additional    *node
	names         *node
	prefix        []*node
	items         *node
	contains      *containment

	unevaluatedProperties, unevaluatedItems *node

	// These apply to the same value as the node itself.
	allOf      []*node // and $ref
	choices    []choice
	conditions []condition
}

// An assertion is a keyword that needs no subschema.
type assertion struct {
	kinds   typeSet // of the values that it applies to
	holds   func(*jsontree.Value) bool
	message string
}

type patternNode struct {
	pattern *regexp.Regexp
	node    *node
}

// A choice is an anyOf or a oneOf.
type choice struct {
	branches  []*node
	exclusive bool
}

// A condition is an if, and also stands for not, dependentRequired and
// dependentSchemas. Either outcome may be nil.
type condition struct{ when, then, otherwise *node }

// itemNodes appends the nodes for item i of v to nodes, and reports whether the
// item is a declared property.
func (n *node) itemNodes(nodes []*node, v *jsontree.Value, i int) (_ []*node, declared bool) {
	if v.Kind == jsontree.Object {
		return n.memberNodes(nodes, v.Items[i].Key)
	}
	if i < len(n.prefix) {
		return append(nodes, n.prefix[i]), false
	}
	return appendNodes(nodes, n.items), false
}

func (n *node) memberNodes(nodes []*node, key string) (_ []*node, declared bool) {
	before, property := len(nodes), n.properties[key]
	if property != nil {
		nodes = append(nodes, property)
	}
	for _, p := range n.patterned {
		if p.pattern.MatchString(key) {
			nodes = append(nodes, p.node)
		}
	}
	if len(nodes) == before {
		nodes = appendNodes(nodes, n.additional)
	}
	return nodes, property != nil
}

// alternatives returns the nodes that may apply to the same value as n, beside
// those in n.allOf, which always do.
func (n *node) alternatives() []*node {
	var nodes []*node
	for _, c := range n.choices {
		nodes = append(nodes, c.branches...)
	}
	for _, c := range n.conditions {
		nodes = appendNodes(nodes, c.then, c.otherwise)
	}
	return nodes
}

// appendNodes appends those of more that are not nil.
func appendNodes(nodes []*node, more ...*node) []*node {
	for _, n := range more {
		if n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}
