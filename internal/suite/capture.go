package suite

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/protocol"
)

// capture records the server, probes it if the user asked for that, asks it what
// clients ask, and tries it on older protocol versions.
func (o *Outcome) capture(ctx context.Context) (*contract.Snapshot, error) {
	p := o.plan
	defer p.starts.end()
	if p.builtinCounter {
		go p.Counter.Count(" ") // indexes the vocabulary while the server starts
	}
	var olderErr error
	s, err := p.record(ctx, func(r *recorder) {
		o.Name = p.secrets.Text(r.snapshot.Name)
		o.probed, o.Variations = r.probe(ctx)
		o.Variations += r.probeUpstreams(ctx)
		r.askQuestions(ctx)
		olderErr = r.tryOlder(ctx, p.Mode.Writes())
		_ = r.session.Close() // How the server ends is in the transcript.
		o.seen = r.session.Transcript()
	})
	if err != nil || unanswered(s) != nil { // a call that took an HTTP server down is the cause to report
		return s, err
	}
	return s, p.starts.server.Explain(olderErr)
}

func (p *plan) captureOptions() capture.Options {
	return capture.Options{
		Protocol: p.Protocol, Timeout: p.Timeout, Capabilities: p.Capabilities,
		Token: p.Token, Roots: p.roots, Redact: p.hider(), Progress: p.Progress,
	}
}

// Capture returns the job's server as its goldens would record it: without
// secrets, and with its results masked.
func Capture(ctx context.Context, job Job) (*contract.Snapshot, error) {
	p, err := job.plan()
	if err != nil {
		return nil, p.redact(err)
	}
	defer p.starts.end()
	var olderErr error
	s, err := p.withUpstreams(ctx, func() (*contract.Snapshot, error) {
		return p.record(ctx, func(r *recorder) { olderErr = r.tryOlder(ctx, true) })
	})
	if err == nil {
		err = cmp.Or(unanswered(s), olderErr)
	}
	if err != nil {
		return nil, p.redact(err)
	}
	public, _ := p.publish(check.NewPass(s))
	return public, nil
}

// askQuestions makes the requests of the protocol check, after the sample calls.
func (r *recorder) askQuestions(ctx context.Context) {
	if !slices.ContainsFunc(protocol.New(protocol.Options{}).Rules, r.wants) {
		return
	}
	q, asked := capture.Questions{Fetch: slices.ContainsFunc(protocol.FetchRules(), r.wants)}, *r.snapshot
	asked.Calls = slices.Clone(asked.Calls)
	for i, planned := range r.Calls {
		c := &asked.Calls[i]
		c.Name = r.seen.values.Fill(c.Name)
		if c.Method == contract.CallTool && !check.NewTool(r.tools[c.Name]).ReadOnly() {
			q.Unchanged, q.Changed = nil, true
		} else if (planned.Repeat == nil || *planned.Repeat) && !planned.OwnToken && planned.Answers == nil && !r.Record {
			q.Repeatable = append(q.Repeatable, *c)
		}
		if !planned.OwnToken { // a call with its own token may see what this session cannot
			q.Unchanged = append(q.Unchanged, *c)
		}
	}
	r.upstreams.duringQuestions(func() { r.session.Ask(ctx, &asked, q) })
}

// tryOlder finds the older protocol versions that the server serves, unless one
// version is pinned. It ends the session.
func (r *recorder) tryOlder(ctx context.Context, thorough bool) error {
	if r.Protocol != "" {
		return nil
	}
	known := capture.Known{Thorough: thorough}
	if r.Mode != Lint {
		known.Protocols = r.Folder(r.goldenDir(r.hide(r.snapshot.Name))).Protocols()
	}
	return r.session.TryOlder(ctx, r.snapshot, known)
}
