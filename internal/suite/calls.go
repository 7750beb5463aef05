package suite

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/probe"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A recorder makes the sample calls on one fresh server.
type recorder struct {
	*plan
	session  *capture.Session
	snapshot *contract.Snapshot
	tools    map[string]contract.Tool
}

// record lists the server and makes the sample calls, then lets finish use the
// session before it ends.
func (p *plan) record(ctx context.Context, finish func(*recorder)) (*contract.Snapshot, error) {
	session, err := capture.Open(ctx, p.target(), p.captureOptions())
	if err != nil {
		return nil, err
	}
	defer session.Close() //nolint:errcheck // how a server exits is no part of its contract
	r := &recorder{plan: p, session: session, tools: map[string]contract.Tool{}}
	if r.snapshot, err = session.List(ctx); err != nil {
		return nil, err
	}
	if err := session.Relist(ctx); err != nil {
		return nil, err
	}
	for _, tool := range r.snapshot.Tools {
		r.tools[tool.Name] = tool
	}
	earlier := history{}
	for _, planned := range p.Calls {
		call := r.call(ctx, planned, earlier)
		earlier.add(call)
		r.snapshot.Calls = append(r.snapshot.Calls, call)
	}
	finish(r)
	return r.snapshot, context.Cause(ctx)
}

func (r *recorder) call(ctx context.Context, planned config.Call, earlier history) contract.Call {
	c := planned.Call
	args, err := earlier.resolve(jsonv.Of(c.Arguments))
	if err != nil {
		c.Failure = fmt.Sprintf("the call was not made: %v", err)
		return c
	}
	c.Sent = args.Raw()
	c.Answer = r.session.Call(ctx, c.Method, c.Name, c.Sent)
	if r.Mode.Writes() && c.Failure == "" && r.repeats(planned) {
		again := r.session.Call(ctx, c.Method, c.Name, c.Sent)
		if again.Failure != "" {
			c.Answer = contract.Answer{Failure: "when repeated, " + again.Failure}
			return c
		}
		c.Again = &again
	}
	return c
}

func (r *recorder) repeats(c config.Call) bool {
	if c.Repeat != nil {
		return *c.Repeat
	}
	return c.Method != contract.CallTool || check.NewTool(r.tools[c.Name]).ReadOnly()
}

// probes reports whether the user asked to have any sample call varied.
func (p *plan) probes() bool {
	return p.Probe || slices.ContainsFunc(p.Calls, func(c config.Call) bool { return c.Probe })
}

// probe varies those sample calls that the user asked to have varied.
func (r *recorder) probe(ctx context.Context) []contract.Finding {
	var findings []contract.Finding
	probed := false
	for i, c := range r.snapshot.Calls {
		listed, ok := r.tools[c.Name]
		if c.Method != contract.CallTool || !ok || !r.Calls[i].Probe && !r.Probe || c.Failed() {
			continue
		}
		tool := check.NewTool(listed)
		if !r.Calls[i].Probe && !tool.ReadOnly() {
			continue
		}
		probed = true
		findings = append(findings, probe.Edges(tool, c, func(args json.RawMessage) contract.Answer {
			return r.session.Call(ctx, c.Method, c.Name, args)
		})...)
	}
	if r.Probe && !probed {
		return []contract.Finding{probe.NothingProbed()}
	}
	return findings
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
