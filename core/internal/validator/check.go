package validator

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// Check adds every way in which v breaks the schema to the report. No message
// quotes the value.
func (s *Schema) Check(v *jsontree.Value, report *jsontree.Report) {
	var quiet checker // most values pass, and a verdict costs less than a report
	quiet.check(v, s.root)
	if quiet.faults > 0 {
		(&checker{report: report}).check(v, s.root)
	}
}

type checker struct {
	report *jsontree.Report // nil when only a verdict is wanted
	faults int
	steps  int // calls of check, less those behind a verdict that was kept
	// verdicts and seen keep recursive schemas from costing exponential time.
	verdicts, seen map[pair]bool
	// ignoreNulls passes every null, as Strip is yet to remove them.
	ignoreNulls bool
}

type pair struct {
	value *jsontree.Value
	node  *node
}

func (c *checker) fail(message string) {
	c.faults++
	if c.report != nil {
		c.report.Add(message)
	}
}

// passes reports whether v satisfies n, and records no problem.
// It keeps only the verdicts that took many steps, or a long list would need one
// for each element and each branch.
func (c *checker) passes(v *jsontree.Value, n *node) bool {
	const manySteps = 32
	if c.verdicts == nil {
		c.verdicts = map[pair]bool{}
	}
	if verdict, known := c.verdicts[pair{v, n}]; known {
		return verdict
	}
	quiet := checker{verdicts: c.verdicts, ignoreNulls: c.ignoreNulls}
	quiet.check(v, n)
	if quiet.steps < manySteps {
		c.steps += quiet.steps
	} else {
		c.verdicts[pair{v, n}] = quiet.faults == 0
	}
	return quiet.faults == 0
}

func (c *checker) check(v *jsontree.Value, n *node) {
	c.steps++
	switch {
	case c.ignoreNulls && v.Kind == jsontree.Null:
		return
	case n.never:
		c.fail("is not allowed")
		return
	case !n.types.admits(v):
		c.fail(n.types.mismatch(v))
		return
	}
	for i := range n.assertions {
		if a := &n.assertions[i]; a.kinds.admits(v) && !a.holds(v) {
			c.fail(a.message)
		}
	}
	if v.Kind == jsontree.Object {
		c.checkKeys(v, n)
	}
	for i := range v.Items {
		c.checkItem(v, i, n)
	}
	for _, part := range n.allOf {
		c.checkShared(v, part)
	}
	for _, choice := range n.choices {
		c.checkChoice(v, choice)
	}
	for _, cond := range n.conditions {
		if outcome := c.outcome(v, cond); outcome != nil {
			c.check(v, outcome)
		}
	}
	if n.contains != nil && v.Kind == jsontree.Array && !c.ignoreNulls {
		c.checkContains(v, n.contains)
	}
	if rest := n.unevaluated(v); rest != nil && len(v.Items) > 0 && !c.ignoreNulls {
		c.checkUnevaluated(v, n, rest)
	}
}

// checkShared is check for a node that several ways may lead to.
func (c *checker) checkShared(v *jsontree.Value, n *node) {
	switch {
	case len(v.Items) == 0, c.report != nil && c.isNew(v, n):
		c.check(v, n)
	case c.report == nil && !c.passes(v, n):
		c.faults++
	}
}

// isNew reports whether this is the first time that it is asked about v and n.
func (c *checker) isNew(v *jsontree.Value, n *node) bool {
	if c.seen == nil {
		c.seen = map[pair]bool{}
	}
	seen := c.seen[pair{v, n}]
	c.seen[pair{v, n}] = true
	return !seen
}

func (c *checker) checkItem(v *jsontree.Value, i int, n *node) {
	var space [2]*node
	nodes, declared := n.itemNodes(space[:0], v, i)
	c.enter(v, i, declared)
	for _, itemNode := range nodes {
		if c.report != nil && itemNode == n.additional && itemNode.never {
			c.fail(n.unknownField())
		} else {
			c.check(&v.Items[i], itemNode)
		}
	}
	c.leave()
}

func (c *checker) enter(v *jsontree.Value, i int, declared bool) {
	if c.report != nil {
		c.report.Enter(v, i, declared)
	}
}

func (c *checker) leave() {
	if c.report != nil {
		c.report.Leave()
	}
}

func (n *node) unknownField() string {
	if len(n.propertyOrder) == 0 || len(n.patterned) > 0 {
		return "is not a known field"
	}
	return "is not a known field; the fields are " + strings.Join(n.propertyOrder, ", ")
}

func (c *checker) checkKeys(v *jsontree.Value, n *node) {
	for _, key := range n.required {
		if v.Member(key) == nil {
			c.failMember(key, true, "is required")
		}
	}
	// Decoders differ on which of two members they keep, or merge the two.
	if key, found := repeatedKey(v); found {
		c.failMember(key, false, "appears more than once")
	}
	if n.names == nil {
		return
	}
	for i := range v.Items {
		if name := jsontree.NewString(v.Items[i].Key); !c.passes(&name, n.names) {
			c.failMember(v.Items[i].Key, false, "is not an allowed key")
		}
	}
}

func (c *checker) failMember(key string, declared bool, message string) {
	if c.report != nil {
		c.report.EnterKey(key, declared)
		defer c.report.Leave()
	}
	c.fail(message)
}

func repeatedKey(object *jsontree.Value) (string, bool) {
	const few = 16 // up to which a scan is cheaper than a map
	var seen map[string]bool
	if len(object.Items) > few {
		seen = make(map[string]bool, len(object.Items))
	}
	for i := range object.Items {
		member := &object.Items[i]
		if seen[member.Key] || seen == nil && object.Member(member.Key) != member {
			return member.Key, true
		}
		if seen != nil {
			seen[member.Key] = true
		}
	}
	return "", false
}

func (c *checker) checkChoice(v *jsontree.Value, ch choice) {
	matches := 0
	for _, branch := range ch.branches {
		if c.passes(v, branch) {
			matches++
		}
	}
	switch {
	case matches > 1 && ch.exclusive && !c.ignoreNulls:
		c.fail("matches more than one of the allowed forms")
	case matches > 0:
	case c.report == nil:
		c.faults++
	default:
		c.explainChoice(v, ch)
	}
}

// explainChoice names the fields at fault when the value's type and its
// constants, such as a "kind" member, leave one branch that it can be meant for.
func (c *checker) explainChoice(v *jsontree.Value, ch choice) {
	meant := slices.DeleteFunc(slices.Clone(ch.branches), func(n *node) bool { return !c.resembles(v, n) })
	if len(meant) == 1 {
		c.check(v, meant[0])
	} else {
		c.fail("matches none of the allowed forms")
	}
}

func (c *checker) resembles(v *jsontree.Value, n *node) bool {
	for key, property := range n.properties {
		isTag := property.source.Member("const") != nil || property.source.Member("enum") != nil
		if member := v.Member(key); isTag && member != nil && !c.passes(member, property) {
			return false
		}
	}
	return n.types.admits(v) && !slices.ContainsFunc(n.allOf, func(part *node) bool { return !c.resembles(v, part) })
}

func (c *checker) outcome(v *jsontree.Value, cond condition) *node {
	if c.passes(v, cond.when) {
		return cond.then
	}
	return cond.otherwise
}
