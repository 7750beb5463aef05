package schemadiff

import (
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// Whether one schema includes another can take exponential time to decide, so
// work is counted in steps. One task, such as a property, a union or a proof, may
// take baseSteps, and stepsPerValue more for each JSON value in the two schemas.
// A whole comparison may take as much as maxHardTasks of them.
const (
	baseSteps     = 150_000
	stepsPerValue = 100
	maxHardTasks  = 16
)

// abandoned is the panic that ends a task, with the reason.
type abandoned string

const tooComplex abandoned = "it is too complex to compare"

// A budget counts steps, so that one hard task does not starve the others.
//
// Each task starts with a fixed share of what the comparison has left, and does
// not pay for the tasks within it. An object's properties are such tasks. The
// branches of a union are not: each is tried against many others, which is the
// very work to be limited, so everything inside a union draws on one share.
type budget struct {
	allowance int  // for one task, while nothing has been spent
	reserve   int  // what the comparison has left
	steps     int  // what the running task has left
	undivided bool // the running task pays for all that is within it
}

func newBudget(docs []*schema.Doc) budget {
	allowance := baseSteps
	for _, doc := range docs {
		doc.Root.Walk(func([]string, *jsonv.Value) { allowance += stepsPerValue })
	}
	return budget{allowance: allowance, reserve: maxHardTasks * allowance}
}

// charge counts steps whose result must not be lost.
func (b *budget) charge(steps int) {
	b.steps -= steps
	b.reserve -= steps
}

// spend counts steps, and abandons the running task if it has none left.
func (b *budget) spend(steps int) {
	b.charge(steps)
	if b.steps < 0 {
		panic(tooComplex)
	}
}

// task runs work on a share of its own, and says why if it was abandoned. Within
// an undivided task it is a plain call.
func (b *budget) task(work func()) (reason string) {
	if b.undivided {
		work()
		return ""
	}
	outer := b.steps
	b.steps = b.reserve / maxHardTasks
	reason = attempt(work)
	b.steps, b.undivided = min(outer, b.reserve/maxHardTasks), false
	return reason
}

// afresh runs work as one undivided task, whatever has been spent before.
func (b *budget) afresh(work func()) (reason string) {
	b.steps, b.undivided = b.allowance, true
	return attempt(work)
}

// attempt runs work, and says why if it was abandoned.
func attempt(work func()) (reason string) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case abandoned:
			reason = string(p)
		default:
			panic(p)
		}
	}()
	work()
	return ""
}

// separately runs a part of the comparison as a task. If that is abandoned, its
// one finding says so. The exact comparer only answers yes or no, and an
// unfinished answer must not pass for a no, so it has no tasks of its own.
func (c *comparer) separately(at *route, compare func() []finding) (found []finding) {
	if c.isExact() {
		return compare()
	}
	if reason := c.task(func() { found = compare() }); reason != "" {
		f := unfinished(reason)
		f.route, f.Name = at, at.path()
		return []finding{f}
	}
	return found
}

func unfinished(reason string) finding {
	f := undecided(reason)
	f.Kind = Unfinished
	return f
}
