package suite

import (
	"cmp"
	"context"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check"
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
	if err != nil || unanswered(s) != nil { // a call that took an HTTP server down is the better news
		return s, err
	}
	return s, p.starts.server.Explain(olderErr)
}

func (p *plan) captureOptions() capture.Options {
	return capture.Options{
		Protocol: p.Protocol, Timeout: p.Timeout, Capabilities: p.Capabilities,
		Token: p.Token, Roots: p.roots, Redact: p.hide, Progress: p.Progress,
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
