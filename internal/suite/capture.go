package suite

import (
	"context"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check"
)

// capture records the server, probes it if the user asked for that, and lists it
// on the previous protocol version, unless one version is pinned.
func (o *Outcome) capture(ctx context.Context) (*contract.Snapshot, error) {
	p := o.plan
	defer p.starts.end()
	if p.builtinCounter {
		go p.Counter.Count(" ") // indexes the vocabulary while the server starts
	}
	s, err := p.record(ctx, func(r *recorder) {
		o.probed = r.probe(ctx)
		o.seen = r.session.Transcript()
	})
	if err != nil || p.Protocol != "" {
		return s, err
	}
	o.Name = p.secrets.Text(s.Name)
	s.Previous, err = capture.ListPrevious(ctx, p.target(), p.captureOptions(), s.Protocol)
	return s, err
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
	s, err := p.record(ctx, func(*recorder) {})
	if err == nil {
		err = unanswered(s)
	}
	if err != nil {
		return nil, p.redact(err)
	}
	public, _ := p.publish(check.NewPass(s))
	return public, nil
}
