package rule

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// Check adds every way in which v breaks the schema to the report. No message
// quotes the value.
func (s *Schema) Check(v *jsontree.Value, report *jsontree.Report) {
	var quiet checker // most values pass, and a verdict costs less than a report
	if quiet.check(v, s.root); quiet.faults > 0 {
		(&checker{report: report}).check(v, s.root)
	}
}

type checker struct {
	report *jsontree.Report // nil when only a verdict is wanted
	faults int
	// verdicts and seen keep recursive schemas from costing exponential time.
	verdicts, seen map[trial]bool
	// ignoreNulls passes every null, as Strip is yet to remove them.
	ignoreNulls bool
}

type trial struct {
	value *jsontree.Value
	rule  *rule
}

func (c *checker) fail(message string) {
	c.faults++
	if c.report != nil {
		c.report.Add(message)
	}
}

// passes reports whether v satisfies r, and records no problem.
func (c *checker) passes(v *jsontree.Value, r *rule) bool {
	if c.verdicts == nil {
		c.verdicts = map[trial]bool{}
	}
	verdict, known := c.verdicts[trial{v, r}]
	if !known {
		quiet := checker{verdicts: c.verdicts, ignoreNulls: c.ignoreNulls}
		quiet.check(v, r)
		verdict = quiet.faults == 0
		c.verdicts[trial{v, r}] = verdict
	}
	return verdict
}

func (c *checker) check(v *jsontree.Value, r *rule) {
	switch {
	case c.ignoreNulls && v.Kind == jsontree.Null:
		return
	case r.never:
		c.fail("is not allowed")
		return
	case !r.types.admits(v):
		c.fail(r.types.mismatch(v))
		return
	}
	before := c.faults
	for i := range r.assertions {
		c.assert(v, &r.assertions[i])
	}
	if v.Kind == jsontree.Object {
		c.checkKeys(v, r)
	}
	for i := range v.Items {
		c.checkItem(v, i, r)
	}
	for _, also := range r.also {
		c.checkShared(v, also)
	}
	for _, choice := range r.choices {
		c.checkChoice(v, choice)
	}
	for _, cond := range r.conditions {
		if outcome := c.outcome(v, cond); outcome != nil {
			c.check(v, outcome)
		}
	}
	if r.library != nil && c.faults == before && !c.ignoreNulls {
		c.assert(v, r.library)
	}
}

// checkShared is check for a rule that several ways may lead to.
func (c *checker) checkShared(v *jsontree.Value, r *rule) {
	switch {
	case len(v.Items) == 0, c.report != nil && c.isNew(v, r):
		c.check(v, r)
	case c.report == nil && !c.passes(v, r):
		c.faults++
	}
}

// isNew reports whether this is the first time that it is asked about v and r.
func (c *checker) isNew(v *jsontree.Value, r *rule) bool {
	if c.seen == nil {
		c.seen = map[trial]bool{}
	}
	seen := c.seen[trial{v, r}]
	c.seen[trial{v, r}] = true
	return !seen
}

func (c *checker) assert(v *jsontree.Value, a *assertion) {
	if a.kinds.admits(v) && !a.holds(v) {
		c.fail(a.message)
	}
}

func (c *checker) checkItem(v *jsontree.Value, i int, r *rule) {
	var space [2]*rule
	rules, declared := r.itemRules(space[:0], v, i)
	if c.report != nil {
		c.report.Enter(v, i, declared)
	}
	for _, itemRule := range rules {
		if c.report != nil && itemRule == r.additional && itemRule.never {
			c.fail(r.unknownField())
		} else {
			c.check(&v.Items[i], itemRule)
		}
	}
	if c.report != nil {
		c.report.Leave()
	}
}

func (r *rule) unknownField() string {
	if len(r.propertyOrder) == 0 || len(r.patterned) > 0 {
		return "is not a known field"
	}
	return "is not a known field; the fields are " + strings.Join(r.propertyOrder, ", ")
}

func (c *checker) checkKeys(v *jsontree.Value, r *rule) {
	for _, key := range r.required {
		if v.Member(key) == nil {
			c.failMember(key, true, "is required")
		}
	}
	// Decoders differ on which of two members they keep, or merge the two.
	if key, found := repeatedKey(v); found {
		c.failMember(key, false, "appears more than once")
	}
	if r.names == nil {
		return
	}
	for i := range v.Items {
		if name := jsontree.NewString(v.Items[i].Key); !c.passes(&name, r.names) {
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
	meant := slices.DeleteFunc(slices.Clone(ch.branches), func(r *rule) bool { return !c.resembles(v, r) })
	if len(meant) == 1 {
		c.check(v, meant[0])
	} else {
		c.fail("matches none of the allowed forms")
	}
}

func (c *checker) resembles(v *jsontree.Value, r *rule) bool {
	for key, property := range r.properties {
		isTag := property.source.Member("const") != nil || property.source.Member("enum") != nil
		if member := v.Member(key); isTag && member != nil && !c.passes(member, property) {
			return false
		}
	}
	return r.types.admits(v) && !slices.ContainsFunc(r.also, func(also *rule) bool { return !c.resembles(v, also) })
}

func (c *checker) outcome(v *jsontree.Value, cond condition) *rule {
	if c.passes(v, cond.when) {
		return cond.then
	}
	return cond.otherwise
}
