package tokens

import (
	"hash/maphash"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// The least sizes, in bytes of JSON, of what is worth naming as a repeat.
const (
	minDefinition  = 48
	minPattern     = 60
	minDescription = 100
	minSchema      = 200
)

// A finder sorts the pieces of a tool list into groups of equal ones.
type finder struct {
	groups []*group // in the order of their first copies
	byKey  map[groupKey]*group
	seed   maphash.Seed
}

// A group is the copies of one thing.
type group struct {
	kind   WasteKind
	copies []site
}

type groupKey struct {
	kind WasteKind
	hash uint64
	name string      // set if copies must have the same name
	doc  *schema.Doc // set if copies must be in the same schema
}

// A site is where a copy is. Few are ever reported, so it puts off the work of
// spelling a [contract.Place].
type site struct {
	tool int
	part check.SchemaPart // zero for the tool's own description
	node *schema.Node     // the subschema, or else the tool
}

func (at site) place(s *check.Pass) contract.Place {
	name := s.Tools[at.tool].Name
	if at.part.Key == "" {
		return contract.Place{Tool: name, In: contract.InDescription, Pointer: "/description"}
	}
	return at.part.Place(name, at.node.Path(), at.node.Pointer())
}

func (at site) description() string { return at.node.Get("description").Text() }

func newFinder() *finder {
	return &finder{byKey: map[groupKey]*group{}, seed: maphash.MakeSeed()}
}

// add files a copy, and reports whether it is the first of its group.
func (f *finder) add(key groupKey, at site) bool {
	g, seen := f.byKey[key]
	if !seen {
		g = &group{kind: key.kind}
		f.byKey[key], f.groups = g, append(f.groups, g)
	}
	g.copies = append(g.copies, at)
	return !seen
}

func (f *finder) searchTool(i int, tool *check.Tool) {
	f.addDescription(site{tool: i, node: &schema.Node{Value: tool.Value}})
	for _, part := range check.SchemaParts() {
		if doc := tool.Schema(part); doc.Root.Kind() == jsonv.Object {
			s := search{finder: f, doc: doc, prints: fingerprints{seed: f.seed}}
			s.prints.take(doc.Root)
			s.visit(site{i, part, s.doc.Node()}, true)
			s.addRestated()
		}
	}
}

func (f *finder) addDescription(at site) {
	if text := at.description(); len(text) >= minDescription {
		f.add(groupKey{kind: RepeatedDescription, hash: maphash.String(f.seed, text)}, at)
	}
}

// A search is a finder at work on one schema.
type search struct {
	*finder
	doc    *schema.Doc
	prints fingerprints
	used   map[*jsonv.Value]bool // nil until a definition is met

	// The number of output fields with a description, and those where it
	// restates the name.
	described int
	restated  []site
}

// visit files a subschema and all that is in it. It is original unless it lies
// inside a later copy of something.
func (s *search) visit(at site, original bool) {
	n := at.node
	if schema.HoldsDefinitions(n.Keyword) && !s.isUsed(n) {
		s.add(groupKey{kind: UnusedDefinition, hash: s.prints.of(n.Value).hash, name: n.Key}, at)
		return
	}
	if pattern := generatedPattern(n); pattern != "" {
		s.add(groupKey{kind: GeneratedPattern, hash: maphash.String(s.seed, pattern)}, at)
	}
	original = original && s.addSchema(at)
	if original {
		s.addDescription(at)
	}
	if at.part.In == contract.InOutput && n.Keyword == "properties" {
		s.readField(at)
	}
	n.Children(func(child *schema.Node) { s.visit(site{at.tool, at.part, child}, original) })
}

// addSchema files a subschema that is large enough, and reports whether it is
// other than a later copy.
func (s *search) addSchema(at site) bool {
	p := s.prints.large[at.node.Value]
	switch {
	case schema.HoldsDefinitions(at.node.Keyword) && p.size >= minDefinition:
		return s.add(groupKey{kind: DuplicateDefinition, hash: p.hash, doc: s.doc}, at) &&
			s.add(groupKey{kind: RepeatedDefinition, hash: p.hash}, at)
	case p.size-len(generatedPattern(at.node)) >= minSchema:
		return s.add(groupKey{kind: RepeatedSchema, hash: p.hash}, at)
	}
	return true
}

// generatedPattern returns the pattern of n if it is long and a format goes with it.
func generatedPattern(n *schema.Node) string {
	if pattern := n.Get("pattern").Text(); len(pattern) >= minPattern && n.Get("format").Text() != "" {
		return pattern
	}
	return ""
}

func (s *search) readField(at site) {
	if text := at.description(); text != "" {
		s.described++
		if restates(text, at.node.Key) {
			s.restated = append(s.restated, at)
		}
	}
}

// addRestated files the descriptions that restate a name, if they are common
// in the schema. An odd one among many that say more is not worth a word.
func (s *search) addRestated() {
	const several = 3
	if n := len(s.restated); n < several && 2*n < s.described {
		return
	}
	for _, at := range s.restated {
		s.add(groupKey{kind: RestatedName, hash: maphash.String(s.seed, at.description()), name: at.node.Key}, at)
	}
}

// isUsed reports whether the root may lead to a definition or to anything in it.
func (s *search) isUsed(definition *schema.Node) bool {
	if s.used == nil {
		s.used = usedIn(s.doc)
	}
	return s.used[definition.Value]
}

// usedIn returns the subschemas that the root leads to, and those around them.
// A dynamic reference may lead anywhere, so it makes all of them used.
func usedIn(doc *schema.Doc) map[*jsonv.Value]bool {
	used, dynamic := map[*jsonv.Value]bool{}, false
	doc.Reach(func(n *schema.Node) bool {
		used[n.Value] = true
		dynamic = dynamic || n.Get("$dynamicRef") != nil
		return true
	})
	doc.Walk(func(n *schema.Node) bool {
		if dynamic || used[n.Value] {
			used[n.Value] = true
			for up := n.Parent; up != nil && !used[up.Value]; up = up.Parent {
				used[up.Value] = true
			}
		}
		return true
	})
	return used
}
