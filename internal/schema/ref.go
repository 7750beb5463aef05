package schema

import (
	"errors"
	"net/url"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// The reasons why a reference cannot be followed.
var (
	ErrDangling = errors.New("refers to nothing in the schema")
	ErrRemote   = errors.New("refers to another document")
)

// baseURL stands for the address of a schema that gives itself no $id.
const baseURL = "mcpsnap:///schema.json"

// An index holds what references need in order to be followed.
type index struct {
	named    map[string]*jsonv.Value   // resources by URL, anchors by URL#name
	scope    map[*jsonv.Value]*url.URL // the base URL of each schema that has a reference
	root     *url.URL
	pointers func() map[*jsonv.Value]string
}

// Ref returns the reference that s makes, or nil. Dynamic references count as
// plain ones, which they are unless a schema overrides its own anchors.
func Ref(s *jsonv.Value) *jsonv.Value {
	for _, keyword := range [...]string{"$ref", "$dynamicRef", "$recursiveRef"} {
		if ref := s.Get(keyword); ref.Kind() == jsonv.String {
			return ref
		}
	}
	return nil
}

// Resolve returns the subschema that s refers to, or nil and no error if s has
// no reference. The error is [ErrDangling] or [ErrRemote].
func (d *Doc) Resolve(s *jsonv.Value) (*jsonv.Value, error) {
	ref := Ref(s)
	if ref == nil {
		return nil, nil
	}
	ix := d.index()
	base, ok := ix.scope[s]
	if !ok {
		base = ix.root
	}
	address, fragment, _ := strings.Cut(ref.Text(), "#")
	resource := join(base, address).String()
	target := ix.named[resource]
	if target == nil {
		return nil, ErrRemote
	}
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	if fragment != "" && fragment[0] != '/' {
		target = ix.named[resource+"#"+fragment]
	} else {
		for _, key := range jsonv.PointerKeys(fragment) {
			target = target.Child(key)
		}
	}
	if target.Kind() != jsonv.Object && target.Kind() != jsonv.Bool {
		return nil, ErrDangling
	}
	return target, nil
}

// PointerOf returns the JSON Pointer from the root to a subschema.
func (d *Doc) PointerOf(s *jsonv.Value) string {
	if s == d.Root {
		return ""
	}
	return d.index().pointers()[s]
}

// join resolves an address that has no fragment.
func join(base *url.URL, address string) *url.URL {
	if address == "" {
		return base
	}
	joined, err := base.Parse(address)
	if err != nil {
		return &url.URL{Opaque: address}
	}
	return joined
}

func (d *Doc) buildIndex() *index {
	ix := &index{
		named:    map[string]*jsonv.Value{},
		scope:    map[*jsonv.Value]*url.URL{},
		pointers: sync.OnceValue(d.buildPointers),
	}
	idKeyword := "$id"
	if d.Dialect == Draft04 {
		idKeyword = "id"
	}
	var visit func(n *Node, base *url.URL)
	visit = func(n *Node, base *url.URL) {
		address, anchor, _ := strings.Cut(n.Get(idKeyword).Text(), "#")
		if n.Parent == nil || address != "" && !d.OnlyRef(n.Value) {
			base = join(base, address)
			ix.named[base.String()] = n.Value
		}
		if n.Parent == nil {
			ix.root = base
		}
		for _, name := range [...]string{anchor, n.Get("$anchor").Text(), n.Get("$dynamicAnchor").Text()} {
			if name != "" {
				ix.named[base.String()+"#"+name] = n.Value
			}
		}
		if Ref(n.Value) != nil {
			ix.scope[n.Value] = base
		}
		n.Children(func(child *Node) { visit(child, base) })
	}
	visit(d.Node(), join(&url.URL{}, baseURL))
	return ix
}

// buildPointers covers every object and boolean, since a reference may lead
// into a keyword that no dialect knows.
func (d *Doc) buildPointers() map[*jsonv.Value]string {
	pointers := map[*jsonv.Value]string{}
	var stack []string // the pointer of each value on the way down
	d.Root.Walk(func(keys []string, v *jsonv.Value) {
		if kind := v.Kind(); kind != jsonv.Object && kind != jsonv.Bool && kind != jsonv.Array {
			return
		}
		pointer := ""
		if depth := len(keys); depth > 0 {
			pointer = jsonv.Pointer(stack[depth-1], keys[depth-1])
		}
		stack = append(stack[:len(keys)], pointer)
		pointers[v] = pointer
	})
	return pointers
}

// chains follows references for as long as they pass into no member or item. It
// returns those that so lead back to themselves, and can never be evaluated, and
// the most subschemas on one such way.
func (d *Doc) chains() (loops []*Node, longest int) {
	const open = -1
	lengths := map[*jsonv.Value]int{}
	var follow func(n *Node) int
	follow = func(n *Node) int {
		if lengths[n.Value] == open {
			loops = append(loops, n.Parent)
		}
		if lengths[n.Value] != 0 {
			return lengths[n.Value]
		}
		lengths[n.Value] = open
		rest := 0
		if target := n.Target(); target != nil {
			rest = max(rest, follow(target))
		}
		n.Children(func(child *Node) {
			if InPlace(child.Keyword) {
				rest = max(rest, follow(child))
			}
		})
		lengths[n.Value] = 1 + rest
		return 1 + rest
	}
	d.Walk(func(n *Node) bool {
		if Ref(n.Value) != nil {
			longest = max(longest, follow(n))
		}
		return true
	})
	return loops, longest
}
