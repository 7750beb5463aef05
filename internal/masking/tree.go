package masking

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// A form is the way in which a node is made of its children.
type form uint8

const (
	leaf     form = iota // a scalar, or a value that is masked whole
	array                // the children are its items
	object               // the children are its members, each with a key
	lines                // a string whose children are its lines
	jsonText             // a string that holds JSON, which is its one child
	twin                 // a text block that repeats structuredContent, which it shares as its child
)

// A node is one value or key of an answer, which masks may change.
type node struct {
	raw      *jsonv.Value // as received
	key      *node        // if it is a member of an object
	children []*node

	form      form
	protocol  bool // a word of the protocol, or binary content: only a path masks it
	prose     bool // the text of a block, or the message of an error
	dataRoot  bool // one of its tree's data
	unordered bool
	spans     []span // the pieces of its text that are to be masked
	parts     []part // what stands for it, once it is masked
}

// A tree is one answer.
type tree struct {
	root *node
	// data holds structuredContent, the JSON in each text block that says
	// something else, and the data of an error.
	data []*node
	// quotes are the masked values that count in this answer alone.
	quotes quotes
}

func newTree(answer *jsonv.Value) *tree {
	t := &tree{root: &node{raw: answer, form: object}}
	for _, m := range answer.Members() {
		var structured *node
		if v := m.Value.Get(textform.StructuredKey); v != nil {
			structured = newNode(v)
			t.addData(structured)
		}
		t.root.add(m.Key, t.envelope(m.Value, structured, m.Key == "error")).protocol = true
	}
	return t
}

func (t *tree) addData(n *node) { n.dataRoot, t.data = true, append(t.data, n) }

func newNode(v *jsonv.Value) *node {
	n := &node{raw: v, children: make([]*node, 0, len(v.Items())+len(v.Members()))}
	switch v.Kind() {
	case jsonv.Array:
		n.form = array
		for _, item := range v.Items() {
			n.children = append(n.children, newNode(item))
		}
	case jsonv.Object:
		n.form = object
		for _, m := range v.Members() {
			n.add(m.Key, newNode(m.Value))
		}
	case jsonv.String:
		if inner := textform.HeldJSON(v.Text()); inner != nil {
			n.form, n.children = jsonText, []*node{newNode(inner)}
		}
	}
	return n
}

// add gives an object a member, and returns the node of its key.
func (n *node) add(key string, child *node) *node {
	child.key = &node{raw: jsonv.NewString(key)}
	n.children = append(n.children, child)
	return child.key
}

// envelope builds the part of an answer whose shape the protocol gives.
func (t *tree) envelope(v *jsonv.Value, structured *node, isError bool) *node {
	if v.Kind() < jsonv.Array {
		return newNode(v)
	}
	n := &node{raw: v, form: object}
	if v.Kind() == jsonv.Array {
		n.form = array
	}
	for _, item := range v.Items() {
		n.children = append(n.children, t.envelope(item, structured, false))
	}
	for _, m := range v.Members() {
		var child *node
		switch {
		case structured != nil && m.Value == structured.raw:
			child = structured
		case slices.Contains(textform.BlockKeys(), m.Key):
			child = t.envelope(m.Value, structured, false)
		case m.Key == "text", isError && m.Key == "message":
			child = t.text(m.Value, structured)
		case isError && m.Key == "data":
			child = newNode(m.Value)
			t.addData(child)
		default:
			child = newNode(m.Value)
			child.protocol = slices.Contains([]string{"type", "role", "mimeType", "data", "blob", "resultType", "code"}, m.Key)
		}
		n.add(m.Key, child).protocol = true
	}
	return n
}

func (t *tree) text(v *jsonv.Value, structured *node) *node {
	n := newNode(v)
	n.prose = true
	switch {
	case n.form != jsonText:
	case structured != nil && jsonv.Equal(n.children[0].raw, structured.raw):
		n.form, n.children[0] = twin, structured
	default:
		t.addData(n.children[0])
	}
	return n
}

// inner returns the JSON that a string holds, and any other node itself.
func (n *node) inner() *node {
	if n.form == jsonText || n.form == twin {
		return n.children[0]
	}
	return n
}

// text returns the content of a string, or the literal of another scalar.
func (n *node) text() string {
	if n.raw.Kind() == jsonv.String {
		return n.raw.Text()
	}
	return n.raw.String()
}

// replace masks the whole of n.
func (n *node) replace(p part) { n.form, n.children, n.parts = leaf, nil, []part{p} }

// sortable reports whether n is a list, or a string of several lines.
func (n *node) sortable() bool {
	return n.inner().form == array || strings.Contains(n.inner().raw.Text(), "\n")
}

// markUnordered marks a list, or the lines of a string, as having no order. It
// reports whether n is either.
func (n *node) markUnordered() bool {
	n = n.inner()
	if n.form == leaf && n.parts == nil && n.raw.Kind() == jsonv.String {
		n.form = lines
		for line := range strings.SplitSeq(strings.TrimSuffix(n.text(), "\n"), "\n") {
			n.children = append(n.children, &node{raw: jsonv.NewString(line), prose: n.prose})
		}
	}
	n.unordered = n.form == array || n.form == lines
	return n.unordered
}

// eachLeaf visits, once each, the keys and scalars in n.
func (n *node) eachLeaf(visit func(*node)) {
	switch n.form {
	case leaf:
		visit(n)
	case twin:
	default:
		for _, child := range n.children {
			if n.form == object {
				visit(child.key)
			}
			child.eachLeaf(visit)
		}
	}
}

// touched reports whether a mask applies anywhere in n.
func (n *node) touched() bool {
	return n.parts != nil || n.unordered || slices.ContainsFunc(n.children, func(child *node) bool {
		return child.touched() || n.form == object && child.key.parts != nil
	})
}

// value returns n as JSON, with its masks in place.
func (n *node) value() *jsonv.Value {
	switch {
	case n.parts != nil:
		return jsonv.NewString(finalText(n.parts))
	case n.form == object:
		return n.objectValue()
	case n.form != array && !n.touched():
		return n.raw
	}
	children := make([]*jsonv.Value, len(n.children))
	texts := make([]string, len(n.children))
	for i, child := range n.children {
		children[i] = child.value()
		texts[i] = children[i].Text()
	}
	switch {
	case n.form == array:
		return jsonv.NewArray(children...)
	case n.form == lines && strings.HasSuffix(n.text(), "\n"):
		return jsonv.NewString(strings.Join(texts, "\n") + "\n")
	case n.form == lines, children[0].Kind() == jsonv.String:
		return jsonv.NewString(strings.Join(texts, "\n"))
	}
	return jsonv.NewString(children[0].String())
}

// objectValue keeps members apart whose keys are masked alike.
func (n *node) objectValue() *jsonv.Value {
	members := make([]jsonv.Member, len(n.children))
	var seen map[string]int
	if n.hasMaskedKey() {
		seen = make(map[string]int, len(n.children))
	}
	for i, child := range n.children {
		key := child.key.value().Text()
		if seen != nil {
			for seen[Untyped(key)]++; seen[Untyped(key)] > 1; seen[Untyped(key)]++ {
				key = fmt.Sprintf("%s (%d)", key, seen[Untyped(key)])
			}
		}
		members[i] = jsonv.Member{Key: key, Value: child.value()}
	}
	return jsonv.NewObject(members...)
}

func (n *node) hasMaskedKey() bool {
	return n.form == object && slices.ContainsFunc(n.children, func(child *node) bool { return child.key.parts != nil })
}
