package schemadiff

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// maxDepth is the deepest that a comparison goes, through references too.
const maxDepth = 1000

// A comparer compares shapes. In its methods a is the old side and b the new,
// while values go from one side to the other by the role.
type comparer struct {
	*reader
	role Role
	// exact makes no assumption about writers or readers, and looks only for what
	// narrows. It answers whether one shape includes another. It may be c itself.
	exact *comparer

	isRoot map[*shape]bool
	pairs  map[[2]*shape]*pairing
	clean  [][2]*shape // the pairs found harmless, in order
	depth  int
}

// A pairing is the outcome of comparing two shapes.
type pairing struct {
	found   []finding
	open    bool // the comparison is still running
	assumed bool // it was asked for while open, and answered "harmless"
}

func newComparer(r *reader, role Role) *comparer {
	exact := &comparer{reader: r, role: Sent, pairs: map[[2]*shape]*pairing{}}
	exact.exact = exact
	return &comparer{reader: r, role: role, exact: exact, isRoot: map[*shape]bool{}, pairs: map[[2]*shape]*pairing{}}
}

func (c *comparer) isExact() bool { return c == c.exact }

// roots compares two whole schemas.
func (c *comparer) roots(a, b *term) []finding {
	for _, root := range slices.Concat(c.liveOf(a), c.liveOf(b)) {
		c.isRoot[root.shape] = root.source.Value != nil
	}
	// The branches of a union can each show what was written once beside it.
	return fold(c.terms(a, b), func(f finding) [4]string { return [4]string{f.route.path(), f.Text, f.Old, f.New} })
}

// shapes compares two shapes of one type, once. A pair that meets itself further
// down is assumed harmless there. If it then is not, whatever was found harmless
// under that assumption is forgotten.
func (c *comparer) shapes(a, b *shape) []finding {
	key := [2]*shape{a, b}
	if p := c.pairs[key]; p != nil {
		p.assumed = p.assumed || p.open
		return p.found
	}
	if c.depth == maxDepth {
		panic(tooComplex)
	}
	c.spend(4)
	p, mark := &pairing{open: true}, len(c.clean)
	c.pairs[key] = p
	c.depth++
	defer c.close(key, p, mark)
	found := c.keywords(a, b)
	for i := range found {
		found[i].locate(b.source, a, b)
	}
	p.found, p.open = foldCauses(found), false
	return p.found
}

// close ends the comparison of a pair, which is still open if it was abandoned.
// The pairs in c.clean from mark on were found harmless during it.
func (c *comparer) close(key [2]*shape, p *pairing, mark int) {
	c.depth--
	if p.open {
		delete(c.pairs, key)
	} else if !harmful(p.found) {
		c.clean = append(c.clean, key)
		return
	}
	if p.assumed {
		for _, dependent := range c.clean[mark:] {
			delete(c.pairs, dependent)
		}
		c.clean = c.clean[:mark]
	}
}

func (c *comparer) keywords(a, b *shape) []finding {
	if a == b {
		return nil
	}
	var found []finding
	switch a.Kind {
	case jsonv.Number:
		found = c.numberShapes(a, b)
	case jsonv.String:
		found = c.stringShapes(a, b)
	case jsonv.Array:
		found = c.arrayShapes(a, b)
	case jsonv.Object:
		if f, ok := c.restructured(a, b); ok {
			return []finding{f}
		}
		found = c.objectShapes(a, b)
	}
	if len(a.conditions)+len(b.conditions) == 0 {
		return found
	}
	return append(found, c.separately(nil, func() []finding { return c.conditions(a, b) })...)
}

// A refusals function returns the values of from that one keyword of to refuses.
type refusals func(from, to *shape) *evidence

// differ asks both ways which values a keyword refuses, and completes f with the
// answers. It returns nothing if the edit to the keyword changes no verdict.
func (c *comparer) differ(f finding, a, b *shape, refused refusals) []finding {
	if c.isExact() {
		return c.withHarm(f, refused(a, b), nil)
	}
	return c.withHarm(f, refused(a, b), refused(b, a))
}

// withHarm completes f with the values that were lost and gained, and returns it
// unless there are none.
func (c *comparer) withHarm(f finding, lost, gained *evidence) []finding {
	if lost == nil && gained == nil {
		return nil
	}
	f.Narrows, f.Widens = lost != nil, gained != nil
	f.harm, _ = orient(c.role, lost, gained)
	return []finding{f}
}

// below turns findings about a member or an item into findings about its container.
// The source is the container on the side that values are written for. extend adds
// the step to a path, and pin gives the containers that hold a given value there.
func (c *comparer) below(found []finding, source *shape, extend func(string) string, pin func(*jsonv.Value) *shape) []finding {
	c.charge(len(found))
	moved := make([]finding, len(found))
	for i, f := range found {
		f.route, f.harm = f.route.after(extend), c.inside(f.harm, source, pin)
		moved[i] = f
	}
	return moved
}
