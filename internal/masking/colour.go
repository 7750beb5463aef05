package masking

import "hash/fnv"

// The bounds on the work of one colouring. Small answers are settled exactly, and
// large ones by their first colours, in linear time.
const (
	maxRounds = 16      // how many links between ids a colour takes into account
	maxWork   = 200_000 // how many nodes may be coloured anew as ids get numbers
	entryCost = 4       // sorting an entry anew, in nodes
)

// A colouring tells apart entries that look the same but for their ids, by how
// those ids are used elsewhere. This is colour refinement, as for graphs. At first
// all ids have one colour. In each round, a node's colour becomes a hash of its
// content and of the colours of its ids, and an id's colour a hash of the places
// where it stands. The rounds end when they tell no more ids apart.
//
// No colour depends on an id's own text, or on the order of what has none, so
// colours are the same on every run. They decide the order in goldens: to change
// a hash is to change the format.
type colouring struct {
	trees   []*tree
	types   bool // the types in placeholders count
	symbols map[*symbol]uint64
	nodes   map[*node]uint64
	uses    map[*symbol]int
	stale   bool // an id that links several places has since got its number
	work    int
}

// of returns the colour of an item or member. Nothing is coloured until it is asked.
func (c *colouring) of(n *node) uint64 {
	if c.nodes == nil || c.stale && c.spend(len(c.nodes)) {
		c.refine()
	}
	return c.nodes[n]
}

func (c *colouring) numbered(s *symbol) { c.stale = c.stale || c.uses[s] > 1 }

// outdated reports whether new colours are both needed and affordable.
func (c *colouring) outdated() bool { return c.stale && c.work <= maxWork }

func (c *colouring) spend(work int) bool {
	c.work += work
	return c.work <= maxWork
}

func (c *colouring) refine() {
	c.nodes, c.symbols, c.stale = map[*node]uint64{}, nil, false
	for round, classes := 0, -1; ; round++ {
		for _, t := range c.trees {
			c.gather(t.root)
		}
		distinct := map[uint64]bool{}
		for _, colour := range c.symbols {
			distinct[colour] = true
		}
		if round == maxRounds || len(distinct) == classes || round > 0 && len(distinct) == len(c.symbols) {
			return
		}
		classes = len(distinct)
		next := make(map[*symbol]uint64, len(c.symbols))
		c.uses = make(map[*symbol]int, len(c.symbols))
		for i, t := range c.trees {
			c.spread(t.root, uint64(i), next)
		}
		c.symbols = next
	}
}

// gather colours n and all in it, from the leaves up.
func (c *colouring) gather(n *node) uint64 {
	colour := uint64(n.form)
	if n.form == leaf && n.parts == nil {
		colour = mix(hashText(n.text()), uint64(n.raw.Kind()))
	}
	for _, p := range n.parts {
		colour = mix(colour, hashText(p.text))
		if p.symbol != nil {
			colour = mix(mix(colour, hashText(p.symbol.rank())), c.symbols[p.symbol])
		}
		if c.types {
			colour = mix(colour, hashText(p.typ))
		}
	}
	for i, child := range n.children {
		if n.form != twin {
			c.gather(child)
			colour += c.position(n, i) * (c.nodes[child] | 1)
		}
	}
	if n.key != nil {
		colour = mix(colour, c.gather(n.key))
	}
	c.nodes[n] = mix(colour, 0)
	return c.nodes[n]
}

// position tells a child from its siblings: by its colour where they have no order.
func (c *colouring) position(n *node, i int) uint64 {
	if n.unordered || n.form == object {
		return mix(c.nodes[n.children[i]], 1)
	}
	return mix(uint64(i), 2)
}

// spread adds to the next colour of each id in n the place where it stands.
func (c *colouring) spread(n *node, place uint64, next map[*symbol]uint64) {
	for i, p := range n.parts {
		if p.symbol != nil {
			c.uses[p.symbol]++
			next[p.symbol] += mix(mix(place, c.nodes[n]), uint64(i))
		}
	}
	if n.key != nil {
		c.spread(n.key, mix(place, 3), next)
	}
	for i, child := range n.children {
		if n.form != twin {
			c.spread(child, mix(place, c.position(n, i)), next)
		}
	}
}

// hashText is the same in every process, as the order that it decides must be.
func hashText(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// mix combines two hashes, in order, with the finaliser of SplitMix64.
func mix(a, b uint64) uint64 {
	x := a*0x9e3779b97f4a7c15 + b + 1
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
