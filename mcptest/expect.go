package mcptest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// Expect demands a value at a path in the result, such as Expect("notes[0].id",
// "n2"). No update overwrites it. Paths are those of [MaskPath], and the value is
// any that marshals to JSON, or a [From].
func Expect(path string, value any) CallOption {
	return callOption(func(c *sampleCall) {
		expected := cmp.Or(jsonv.Of(c.Expect), jsonv.NewObject())
		if expected.Get(path) != nil {
			c.suite.fail(fmt.Errorf("mcptest.Expect is given twice for %s", path))
		}
		want := cmp.Or(jsonv.Of(c.suite.marshal("the value expected at "+path, value)), jsonv.NewNull())
		c.Expect = expected.With(path, want).Raw()
	})
}

// Check hands the result to a function, inside the call's subtest. If that fails
// the test, no golden is written. The result is as the server sent it, unmasked.
//
// R is *mcp.CallToolResult, *mcp.GetPromptResult or *mcp.ReadResourceResult for
// the whole result. Any other type is filled from the result's data, which is its
// structured content or else the JSON in its text:
//
//	mcptest.Check(func(t *testing.T, out FindOut) { … })
func Check[R any](check func(t *testing.T, result R)) CallOption {
	return callOption(func(c *sampleCall) {
		if check == nil {
			c.suite.fail(errors.New("mcptest.Check is nil"))
		}
		c.checks = append(c.checks, func(t *testing.T, call contract.Call) {
			var result R
			if err := decodeResult(call, &result); err != nil {
				show(t, fmt.Sprintf("mcptest.Check cannot make a %T of the answer: %v", result, err))
				t.FailNow()
			}
			check(t, result)
		})
	})
}

func decodeResult(call contract.Call, into any) (err error) {
	data := call.Result
	if data == nil {
		return errors.New(`it is a JSON-RPC error; look at that with mcptest.Expect("error.code", …)`)
	}
	switch into.(type) {
	case **mcp.CallToolResult, **mcp.GetPromptResult, **mcp.ReadResourceResult,
		*mcp.CallToolResult, *mcp.GetPromptResult, *mcp.ReadResourceResult:
	default:
		if data, err = store.Pick(data, "$"); err != nil {
			return errors.New("it has no structured content, nor one text that holds JSON; take a *mcp.CallToolResult")
		}
	}
	return json.Unmarshal(data, into)
}

// Answers scripts the client's side of a call: one answer for each question that
// the server asks, in order. Each is an *mcp.ElicitResult, an
// *mcp.CreateMessageResult, an *mcp.ListRootsResult, or any value that marshals
// as one. The capabilities that they need are declared. With none, the server
// must ask nothing.
func Answers(answers ...any) CallOption {
	return callOption(func(c *sampleCall) {
		c.Answers = append([]json.RawMessage{}, c.Answers...)
		for _, answer := range answers {
			c.Answers = append(c.Answers, c.suite.marshal("an answer to "+c.Name, answer))
		}
	})
}

// Shape keeps only keys and types in the call's golden, for a result whose values
// always differ. The length of a list makes no difference.
func Shape() CallOption { return callOption(func(c *sampleCall) { c.Shape = true }) }

// ReadOnly demands that every tool is marked read-only.
func ReadOnly() Option { return option(func(s *settings) { s.ReadOnly = true }) }

// CallsOnly keeps the tools, prompts, resources and instructions out of the
// goldens, for a suite that exists for its sample calls while another records
// the same server whole. It leaves their lint to that suite, too.
func CallsOnly() Option { return option(func(s *settings) { s.CallsOnly = true }) }

// NoCalls leaves out the sample calls and leaves their goldens alone, as mcpsnap
// -no-calls does. It is for a run that lacks the credentials that they need.
func NoCalls() Option { return option(func(s *settings) { s.NoCalls = true }) }

// A resultCheck is a [Check], ready for its call's subtest.
type resultCheck func(*testing.T, contract.Call)

// ownChecks runs the [Check] functions of a suite, and keeps track of how they end.
type ownChecks struct {
	byCall [][]resultCheck
	// These have a place for each call, since a function may make its subtest parallel.
	subtests []string // the names of those that ran
	failed   []bool
}

func newOwnChecks(byCall [][]resultCheck) *ownChecks {
	return &ownChecks{byCall, make([]string, len(byCall)), make([]bool, len(byCall))}
}

// run is called last in the subtest of the call with the given ID, since a function may end that.
func (c *ownChecks) run(t *testing.T, o *suite.Outcome, id string) {
	for i, call := range o.Snapshot.Calls {
		// A call that ended otherwise than expected has its finding already.
		if made := o.Made[i]; c.byCall[i] != nil && call.ID() == id && made.Failure == "" && made.Failed() == made.WantError {
			c.subtests[i] = t.Name()
			failedBefore := t.Failed()
			t.Cleanup(func() { c.failed[i] = t.Failed() && !failedBefore })
			for _, check := range c.byCall[i] {
				check(t, made)
			}
		}
	}
}

// report turns the failures into findings. It returns false if a function never ran.
func (c *ownChecks) report(o *suite.Outcome) (all bool) {
	all = true
	for i, call := range o.Snapshot.Calls {
		if c.byCall[i] == nil {
			continue
		}
		all = all && c.subtests[i] != ""
		if c.failed[i] {
			o.FailCall(call, c.subtests[i])
		}
	}
	return all
}
