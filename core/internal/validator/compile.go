package validator

import (
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
	"github.com/mcpsnap/mcpsnap/internal/ecma"
)

const dialect = "https://json-schema.org/draft/2020-12/schema"

// Compile compiles a schema, and refuses one that is malformed, contradicts
// itself or refers to anything outside itself. The schema must not change after.
func Compile(document *jsontree.Value) (*Schema, error) {
	c := compiler{document: document, compiled: map[*jsontree.Value]*node{}}
	root := c.node(document, "#")
	for _, check := range []func(*node){c.checkCycles, c.checkConsistency} {
		for _, n := range c.nodes {
			if c.err != nil {
				return nil, c.err
			}
			check(n)
		}
	}
	if c.err != nil {
		return nil, c.err
	}
	hasDefaults := slices.ContainsFunc(c.nodes, func(n *node) bool { return n.defaultValue != nil })
	return &Schema{root: root, nodes: c.nodes, hasDefaults: hasDefaults}, nil
}

type compiler struct {
	document *jsontree.Value
	compiled map[*jsontree.Value]*node
	nodes    []*node
	visiting map[*node]bool // for checkCycles: true while open, false when done
	err      error          // the first fault
}

func (c *compiler) fail(pointer, format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%s: %s", pointer, fmt.Sprintf(format, args...))
	}
}

// expect reports whether v has one of the types, and fails if not.
func (c *compiler) expect(v *jsontree.Value, pointer string, types typeSet) bool {
	if !types.admits(v) {
		c.fail(pointer, "%s", types.mismatch(v))
		return false
	}
	return true
}

func (c *compiler) node(v *jsontree.Value, pointer string) *node {
	if n := c.compiled[v]; n != nil {
		return n
	}
	n := &node{pointer: pointer, source: v, types: anyType, never: v.Literal == "false"}
	c.compiled[v] = n
	c.nodes = append(c.nodes, n)
	if v.Kind != jsontree.Boolean && c.expect(v, pointer, objects) {
		for i := range v.Items {
			keyword := &v.Items[i]
			at := pointerTo(v, i, pointer)
			c.coreKeyword(n, keyword, at)
			c.itemKeyword(n, keyword, at)
			c.logicKeyword(n, keyword, at)
			c.assertionKeyword(n, keyword, at)
		}
	}
	return n
}

// each calls f with every item of v, which must have the given type.
func (c *compiler) each(v *jsontree.Value, pointer string, want typeSet, f func(item *jsontree.Value, at string)) {
	if c.expect(v, pointer, want) {
		for i := range v.Items {
			f(&v.Items[i], pointerTo(v, i, pointer))
		}
	}
}

func (c *compiler) nodeList(v *jsontree.Value, pointer string) (nodes []*node) {
	c.each(v, pointer, arrays, func(item *jsontree.Value, at string) { nodes = append(nodes, c.node(item, at)) })
	if len(nodes) == 0 {
		c.fail(pointer, "must not be empty")
	}
	return nodes
}

func (c *compiler) text(v *jsontree.Value, pointer string) string {
	if !c.expect(v, pointer, texts) {
		return ""
	}
	return v.Text()
}

func (c *compiler) textList(v *jsontree.Value, pointer string) (list []string) {
	c.each(v, pointer, arrays, func(item *jsontree.Value, at string) { list = append(list, c.text(item, at)) })
	if hasDuplicates(v) {
		c.fail(pointer, "lists a name twice")
	}
	return list
}

func (c *compiler) count(v *jsontree.Value, pointer string) int64 {
	digits, _ := v.Decimal().Integer(18)
	count, err := strconv.ParseInt(digits, 10, 64)
	if v.Kind != jsontree.Number || err != nil || count < 0 {
		c.fail(pointer, "must be a whole number")
	}
	return count
}

// pattern compiles a regular expression with the meaning that it has in clients,
// which is JavaScript's.
func (c *compiler) pattern(source, pointer string) *regexp.Regexp {
	pattern, err := ecma.Compile(source)
	if err != nil {
		c.fail(pointer, "the pattern %#q cannot be used: %v", source, err)
	}
	return pattern
}

func (c *compiler) coreKeyword(n *node, v *jsontree.Value, at string) {
	switch v.Key {
	case "$schema":
		if strings.TrimSuffix(c.text(v, at), "#") != dialect {
			c.fail(at, "only JSON Schema 2020-12 is supported")
		}
	case "$ref":
		n.allOf = appendNodes(n.allOf, c.resolve(c.text(v, at), at))
	case "$defs", "definitions":
		c.each(v, at, objects, func(def *jsontree.Value, at string) { c.node(def, at) })
	case "$id", "$dynamicRef":
		if at != "#/$id" {
			c.fail(at, `is not supported; refer to subschemas as "#/$defs/name"`)
		}
	case "id", "nullable", "dependencies", "additionalItems":
		c.fail(at, "is not a keyword of JSON Schema 2020-12")
	case "title", "description", "$comment", "contentEncoding", "contentMediaType":
		c.text(v, at)
	case "deprecated", "readOnly", "writeOnly":
		c.expect(v, at, booleans)
	case "examples":
		c.expect(v, at, arrays)
	case "default":
		n.defaultValue = v
	case "type":
		n.types = c.types(v, at)
	}
}

func (c *compiler) types(v *jsontree.Value, at string) (set typeSet) {
	var names []string
	if v.Kind == jsontree.Array && len(v.Items) > 0 {
		names = c.textList(v, at)
	} else {
		names = []string{c.text(v, at)}
	}
	for _, name := range names {
		if bit := slices.Index(typeNames[:], name); bit >= 0 {
			set |= 1 << bit
		} else {
			c.fail(at, "%q is not a type", name)
		}
	}
	return set
}

// itemKeyword compiles the keywords about members and elements.
func (c *compiler) itemKeyword(n *node, v *jsontree.Value, at string) {
	switch v.Key {
	case "properties":
		n.properties = map[string]*node{}
		c.each(v, at, objects, func(p *jsontree.Value, at string) {
			n.properties[p.Key] = c.node(p, at)
			n.propertyOrder = append(n.propertyOrder, p.Key)
		})
	case "patternProperties":
		c.each(v, at, objects, func(p *jsontree.Value, at string) {
			n.patterned = append(n.patterned, patternNode{c.pattern(p.Key, at), c.node(p, at)})
		})
	case "additionalProperties":
		n.additional = c.node(v, at)
	case "propertyNames":
		n.names = c.node(v, at)
	case "required":
		n.required = c.textList(v, at)
	case "prefixItems":
		n.prefix = c.nodeList(v, at)
	case "items":
		n.items = c.node(v, at)
	case "contains":
		n.contains = &containment{c.node(v, at), 1, math.MaxInt64}
		if least := n.source.Member("minContains"); least != nil {
			n.contains.least = c.count(least, n.pointer+"/minContains")
		}
		if most := n.source.Member("maxContains"); most != nil {
			n.contains.most = c.count(most, n.pointer+"/maxContains")
		}
	case "unevaluatedItems":
		n.unevaluatedItems = c.node(v, at)
	case "unevaluatedProperties":
		n.unevaluatedProperties = c.node(v, at)
	}
}

// logicKeyword compiles the keywords that apply subschemas to the value itself.
func (c *compiler) logicKeyword(n *node, v *jsontree.Value, at string) {
	sibling := func(key string) *node {
		if s := n.source.Member(key); s != nil {
			return c.node(s, n.pointer+"/"+key)
		}
		return nil
	}
	whenPresent := func(key string, then *node) {
		n.conditions = append(n.conditions, condition{when: &node{types: objects, required: []string{key}}, then: then})
	}
	switch v.Key {
	case "allOf":
		n.allOf = append(n.allOf, c.nodeList(v, at)...)
	case "anyOf", "oneOf":
		n.choices = append(n.choices, choice{c.nodeList(v, at), v.Key == "oneOf"})
	case "not":
		n.conditions = append(n.conditions, condition{when: c.node(v, at), then: &node{never: true}})
	case "if":
		n.conditions = append(n.conditions, condition{c.node(v, at), sibling("then"), sibling("else")})
	case "dependentSchemas":
		c.each(v, at, objects, func(d *jsontree.Value, at string) { whenPresent(d.Key, c.node(d, at)) })
	case "dependentRequired":
		c.each(v, at, objects, func(d *jsontree.Value, at string) {
			whenPresent(d.Key, &node{types: objects, required: c.textList(d, at)})
		})
	}
}

// resolve compiles the subschema that a JSON Pointer in a URI fragment names.
func (c *compiler) resolve(ref, at string) *node {
	pointer, err := url.PathUnescape(ref)
	tokens := strings.Split(pointer, "/")
	if err != nil || tokens[0] != "#" {
		c.fail(at, `%q is not supported; refer to subschemas as "#/$defs/name"`, ref)
		return nil
	}
	target := c.document
	for _, token := range tokens[1:] {
		i, err := strconv.Atoi(token)
		if target.Kind == jsontree.Array && err == nil && 0 <= i && i < len(target.Items) {
			target = &target.Items[i]
		} else if target = target.Member(strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")); target == nil {
			c.fail(at, "%q points to nothing", ref)
			return nil
		}
	}
	return c.node(target, pointer)
}

// pointerTo returns the JSON Pointer of item i of v, given that of v.
func pointerTo(v *jsontree.Value, i int, pointer string) string {
	if v.Kind == jsontree.Array {
		return pointer + "/" + strconv.Itoa(i)
	}
	return pointer + "/" + strings.ReplaceAll(strings.ReplaceAll(v.Items[i].Key, "~", "~0"), "/", "~1")
}
