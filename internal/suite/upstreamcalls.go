package suite

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/protocol"
	upcheck "github.com/mcpsnap/mcpsnap/internal/check/upstream"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// This file is about the calls of a server with upstreams, and what is found in them.

// enter gives the requests that follow to the sample call with the given index.
func (u *upstreams) enter(call int) {
	if u != nil {
		u.Enter(call + 1)
	}
}

// leave ends the requests of the start or of a sample call. Those that follow are
// answered from the recordings, and recorded nowhere.
func (u *upstreams) leave() {
	if u != nil {
		u.Leave()
	}
}

// duringQuestions runs the questions of the protocol check, and notes whether one
// of them needed a recording that is not there.
func (u *upstreams) duringQuestions(ask func()) {
	if u == nil {
		ask()
		return
	}
	u.questionsIncomplete = u.Try(0, nil, upstream.NoFault, ask).Incomplete
}

// makeExtra makes a request that is no sample call, but is like the one with the
// given index. It reports whether the answer is the server's own. It is not if the
// server asked an upstream for something that has no recording, and so got our error.
func (r *recorder) makeExtra(ctx context.Context, like int, sample capture.Sample) (answer contract.Answer, own bool) {
	if r.upstreams == nil {
		return r.make(ctx, sample), true
	}
	trial := r.upstreams.Try(like+1, sample.Arguments, upstream.NoFault, func() { answer = r.make(ctx, sample) })
	if trial.Incomplete && answer.Failure != "" && r.restart(ctx) {
		answer.Failure = "" // how it takes an error is for probeUpstreams to judge
	}
	return answer, !trial.Incomplete
}

// probeUpstreams probes the calls whose requests have all been replayed. If that
// kills the server, a new one takes its place in r.session. It returns how many calls it made.
func (r *recorder) probeUpstreams(ctx context.Context) (variations int) {
	if r.upstreams == nil || !r.probes() || unanswered(r.snapshot) != nil {
		return 0
	}
	alive := true
	tools, tries := map[string]*check.Tool{}, make([]upcheck.Try, len(r.Calls))
	for i, c := range r.snapshot.Calls {
		if !r.probesUpstreamOf(i) {
			continue
		}
		tools[c.Name] = check.NewTool(r.tools[c.Name])
		tries[i] = func(arguments json.RawMessage, fault upstream.Fault) (answer contract.Answer, trial upstream.Trial, ok bool) {
			if !alive || ctx.Err() != nil {
				return answer, trial, false
			}
			variations++
			sample := r.seen.samples[i]
			sample.Arguments = arguments
			trial = r.upstreams.Try(i+1, arguments, fault, func() { answer = r.make(ctx, sample) })
			if answer.Failure != "" {
				alive = r.restart(ctx)
			}
			return answer, trial, true
		}
	}
	r.upstreams.found.Probed = upcheck.Probe(tools, r.snapshot.Calls, tries)
	return variations
}

func (r *recorder) probesUpstreamOf(call int) bool {
	c := r.snapshot.Calls[call]
	_, listed := r.tools[c.Name]
	return r.upstreams != nil && (r.Probe || r.Calls[call].Probe) && c.Method == contract.CallTool && listed && !c.Failed() && r.upstreams.Replayed(call+1)
}

// restart replaces a server that has died or hangs, and reports whether it could.
func (r *recorder) restart(ctx context.Context) bool {
	_ = r.session.Close() // its failure is known
	if r.starts.server != nil {
		r.starts.end()
		r.starts.lasting, r.starts.server = nil, nil
	}
	session, err := capture.Open(ctx, r.target(), r.captureOptions())
	if err != nil {
		return false
	}
	r.session = session
	_, err = session.List(ctx)
	return err == nil
}

// judges reports whether a mismatch is in a recording, of which the upstream check
// tells request by request.
func (u *upstreams) judges(m store.Mismatch) bool {
	return u != nil && slices.ContainsFunc(u.found.Traffic.Steps, func(s upstream.Outcome) bool { return s.File == m.File })
}

// usesMask reports whether a mask that matches no result has its use in the traffic.
func (u *upstreams) usesMask(fault store.MaskFault) bool {
	return u != nil && !fault.Invalid && slices.ContainsFunc(u.found.Traffic.Steps, func(s upstream.Outcome) bool {
		return slices.ContainsFunc(s.Masks, func(m store.Mask) bool { return m.String() == fault.Path && u.UsesMask(m) })
	})
}

// withoutUnrecorded drops what is said of an answer for which the server got our error in
// place of a response. For a sample call, the finding about its request is the one to act on.
func (o *Outcome) withoutUnrecorded(findings []contract.Finding) []contract.Finding {
	u, explained := o.plan.upstreams, map[string]bool{}
	if u == nil {
		return findings
	}
	for _, f := range findings {
		if upcheck.Explains(f) && o.plan.severity(f.Rule, f.Severity) == contract.Error {
			explained[f.Subject()] = true
		}
	}
	for _, c := range o.Made {
		if len(explained) > 0 && strings.HasPrefix(c.Failure, notMade) {
			explained[c.ID()] = true // it takes a value from one of those
		}
	}
	isEffect := func(place contract.Place) bool { return place.In == contract.InResult && explained[place.Subject()] }
	o.Changes = slices.DeleteFunc(o.Changes, func(c grade.Change) bool { return isEffect(c.Place) || c.In == contract.InUpstream })
	return slices.DeleteFunc(findings, func(f contract.Finding) bool {
		return isEffect(f.Place) || u.questionsIncomplete && slices.Contains(protocol.FetchRules(), f.Rule)
	})
}
