package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/runvar"
)

// observations are what the sample calls showed beside their answers.
type observations struct {
	scripts []calls.Script // one for each call
	samples []capture.Sample
	added   []*check.Tool // the tools that were listed only after a call
	values  runvar.Values // of the start that had the calls
}

// notMade starts the failure of a call whose arguments could not be filled in.
const notMade = "the call was not made: "

// A recorder makes the sample calls on one fresh server.
type recorder struct {
	*plan
	session  *capture.Session
	snapshot *contract.Snapshot
	tools    map[string]contract.Tool
	earlier  history
}

// record lists the server and makes the sample calls, then lets finish use the
// session before it ends.
func (p *plan) record(ctx context.Context, finish func(*recorder)) (*contract.Snapshot, error) {
	session, err := capture.Open(ctx, p.target(), p.captureOptions())
	if err != nil {
		return nil, p.starts.server.Explain(err)
	}
	defer session.Close() //nolint:errcheck // how a server exits is no part of its contract
	r := &recorder{plan: p, session: session, tools: map[string]contract.Tool{}, earlier: history{}}
	if err := r.listAndCall(ctx); err != nil {
		return nil, p.starts.server.Explain(err)
	}
	finish(r)
	return r.snapshot, context.Cause(ctx)
}

func (r *recorder) listAndCall(ctx context.Context) (err error) {
	r.seen.values = r.session.Values()
	if r.snapshot, err = r.session.List(ctx); err != nil {
		return err
	}
	if err := r.session.Relist(ctx); err != nil {
		return err
	}
	for _, tool := range r.snapshot.Tools {
		r.tools[tool.Name] = tool
	}
	r.upstreams.leave()
	for i, planned := range r.Calls {
		if _, listed := r.tools[planned.Name]; i > 0 && !listed && planned.Method == contract.CallTool {
			r.listAgain(ctx, true)
		}
		call := r.call(ctx, i)
		r.earlier.add(call)
		r.snapshot.Calls = append(r.snapshot.Calls, call)
	}
	if len(r.Calls) > 0 && unanswered(r.snapshot) == nil {
		r.listAgain(ctx, false)
	}
	return nil
}

// listAgain notes the tools that the calls so far have made the server add.
func (r *recorder) listAgain(ctx context.Context, wait bool) {
	if !r.session.ToolsMayHaveChanged(wait) {
		return
	}
	tools, _ := r.session.Tools(ctx) // a failure is in the transcript, for the protocol check
	for _, tool := range tools {
		if _, known := r.tools[tool.Name]; !known {
			r.tools[tool.Name], r.seen.added = tool, append(r.seen.added, check.NewTool(tool))
		}
	}
}

func (r *recorder) call(ctx context.Context, index int) contract.Call {
	planned, last := r.Calls[index], index == len(r.Calls)-1
	c := planned.Call
	sample, script, err := r.fillIn(planned)
	defer func() {
		r.seen.samples, r.seen.scripts = append(r.seen.samples, sample), append(r.seen.scripts, script)
	}()
	if err != nil {
		c.Failure = notMade + err.Error()
		return c
	}
	c.Sent = sample.Arguments
	readOnly := c.Method == contract.CallTool && check.NewTool(r.tools[c.Name]).ReadOnly()
	r.upstreams.enter(index)
	if dir := r.seen.values[runvar.Tmp]; dir != "" && readOnly {
		before := stateOf(dir)
		c.Answer = r.make(ctx, sample)
		script.ChangedFiles = before.changesTo(stateOf(dir))
	} else {
		c.Answer = r.make(ctx, sample)
	}
	r.upstreams.leave()

	// A recording makes no repeats, and a replay must take the server through the same steps.
	repeats := (readOnly || c.Method != contract.CallTool) && r.upstreams == nil
	if planned.Repeat != nil {
		repeats = *planned.Repeat
	}
	// Only an update needs the second answer. But a repeat may move what a later
	// result shows, such as a counter, so a check takes the server through the same steps.
	if !repeats || c.Failure != "" || r.Mode == Lint || r.Mode == Compare && last {
		return c
	}
	if again, own := r.makeExtra(ctx, index, sample); again.Failure != "" {
		c.Answer = contract.Answer{Failure: "when repeated, " + again.Failure}
	} else if own && r.Mode.Writes() {
		c.Again = &again
	}
	return c
}

func (r *recorder) make(ctx context.Context, sample capture.Sample) contract.Answer {
	answer := r.session.Make(ctx, sample)
	if answer.Failure != "" {
		answer.Failure = r.starts.server.Explain(errors.New(answer.Failure)).Error()
	}
	return answer
}

// fillIn gives a call the values of the run's variables, and those that it takes
// from earlier results.
func (r *recorder) fillIn(c config.Call) (capture.Sample, calls.Script, error) {
	var failed error
	fill := func(raw json.RawMessage) *jsonv.Value {
		v, err := r.earlier.resolve(r.seen.values.FillJSON(jsonv.Of(raw)))
		failed = cmp.Or(failed, err)
		return v
	}
	sample := capture.Sample{
		Method: c.Method, Name: r.seen.values.Fill(c.Name), Arguments: fill(c.Arguments).Raw(), Answers: slices.Clone(c.Answers),
		Token: c.Token, OwnToken: c.OwnToken, WantError: c.WantError,
	}
	for i, answer := range c.Answers {
		sample.Answers[i] = r.seen.values.FillJSON(jsonv.Of(answer)).Raw()
	}
	script := calls.Script{Expect: fill(c.Expect), Answers: sample.Answers}
	return sample, script, failed
}

// unanswered returns an error if a sample call got no answer.
func unanswered(s *contract.Snapshot) error {
	for _, c := range s.Calls {
		if summary, _, _ := strings.Cut(c.Failure, "\n"); summary != "" {
			return fmt.Errorf("the sample call %s got no answer: %s", c.ID(), summary)
		}
	}
	return nil
}
