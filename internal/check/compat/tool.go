package compat

import (
	"cmp"
	"slices"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
)

// A tool is one entry of the tool list, walked once for all rules.
type tool struct {
	*check.Tool
	index         int
	input, output *part
}

func readTool(index int, listed *check.Tool) *tool {
	t := &tool{Tool: listed, index: index}
	t.input, t.output = readPart(t, check.InputPart), readPart(t, check.OutputPart)
	return t
}

func (t *tool) place() contract.Place { return contract.Place{Tool: t.Name} }

func (t *tool) placeOf(keys ...string) contract.Place { return placeIn(t.Tool, keys...) }

// placeIn returns the place in a tool that the keys of a JSON Pointer lead to.
func placeIn(t *check.Tool, keys ...string) contract.Place {
	place := contract.Place{Tool: t.Name, Path: t.PathTo(keys), Pointer: jsonv.Pointer("", keys...)}
	if len(keys) > 0 {
		parts := map[string]contract.Part{
			check.InputPart.Key: contract.InInput, check.OutputPart.Key: contract.InOutput,
			"annotations": contract.InAnnotations, "description": contract.InDescription,
		}
		if in, ok := parts[keys[0]]; ok {
			place.In, place.Path = in, t.Get(keys[0]).PathTo(keys[1:])
		}
	}
	return place
}

// A part is one of the two schemas of a tool. Unless it is an object, it has
// no nodes.
type part struct {
	check.SchemaPart
	*schema.Doc
	tool          string
	written, used []node
	// uses has the first way from the root to each subschema in use. It is nil
	// where nothing refers or is defined, and so all is used where it is written.
	uses   map[*jsonv.Value]*schema.Node
	fields applied.Index
	// faulty reports whether the schema is invalid, or has a broken reference.
	faulty func() bool
	// unchecked is the last cause of a value-unchecked finding.
	unchecked string
}

func readPart(t *tool, which check.SchemaPart) *part {
	p := &part{SchemaPart: which, Doc: t.Schema(which), tool: t.Name}
	if p.Root.Kind() != jsonv.Object {
		return p
	}
	p.faulty = sync.OnceValue(p.findFault)
	indirect := false
	p.Walk(func(n *schema.Node) bool {
		indirect = indirect || schema.HoldsDefinitions(n.Keyword) || schema.Ref(n.Value) != nil
		p.written = append(p.written, node{n, p})
		return true
	})
	if indirect {
		p.followReferences()
	} else {
		p.used = p.written
	}
	return p
}

func (p *part) followReferences() {
	written := make(map[*jsonv.Value]node, len(p.written))
	for _, n := range p.written {
		written[n.Value] = n
	}
	p.uses = map[*jsonv.Value]*schema.Node{}
	p.Reach(func(use *schema.Node) bool {
		p.uses[use.Value] = use
		n, ok := written[use.Value]
		if !ok { // it lies under a keyword that no dialect knows
			n = node{use, p}
			p.written = append(p.written, n)
		}
		p.used = append(p.used, n)
		return true
	})
}

func (p *part) findFault() bool {
	return len(p.Problems()) > 0 || slices.ContainsFunc(p.used, func(n node) bool {
		_, err := p.Resolve(n.Value)
		return err != nil
	})
}

func (p *part) place() contract.Place { return p.Place(p.tool, "", "") }

// A node is a subschema, at the position where it is written.
type node struct {
	*schema.Node
	part *part
}

// use returns n at the end of the way that leads to it from the root, or nil if
// no way does.
func (n node) use() *schema.Node {
	if n.part.uses == nil {
		return n.Node
	}
	return n.part.uses[n.Value]
}

// place names n after the value that it describes, or else after where it is written.
func (n node) place() contract.Place {
	return n.part.Place(n.part.tool, cmp.Or(n.use(), n.Node).Path(), n.Pointer())
}

func (n node) where() string { return n.place().Where() }

func (n node) inOutput() bool { return n.part.In == contract.InOutput }

// compiled reports whether a client that validates results has to compile n.
func (n node) compiled() bool { return n.inOutput() && n.use() != nil }

func (n node) isRoot() bool { return n.Parent == nil }

// isRootProperty reports whether n is a direct member of the root's properties.
func (n node) isRootProperty() bool { return n.Keyword == "properties" && n.Parent.Parent == nil }

func (n node) hasType(name string) bool { return schema.HasType(n.Value, name) }

// under reports whether the way to where n is written takes only these keywords.
func (n node) under(keywords ...string) bool {
	for at := n.Node; at.Parent != nil; at = at.Parent {
		if !slices.Contains(keywords, at.Keyword) {
			return false
		}
	}
	return true
}

// present returns those of the keywords that a subschema has.
func present(s *jsonv.Value, keywords ...string) []string {
	var found []string
	for _, keyword := range keywords {
		if s.Get(keyword) != nil {
			found = append(found, keyword)
		}
	}
	return found
}
