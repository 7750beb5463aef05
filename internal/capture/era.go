package capture

import (
	"context"
	"errors"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// maxPatience is how long server/discover may go unanswered before initialize
// is tried beside it.
const maxPatience = 2 * time.Second

// errStalled says that only a fresh process, sent initialize alone, has answered.
var errStalled = errors.New("the server answered nothing after server/discover")

// probe finds the server's era. Silence after server/discover may come from an
// old server or from a slow start, so it is never taken for an answer: only a
// server that answers a later initialize, and still not the first request, is old.
func (s *Session) probe(ctx context.Context) error {
	discover := s.startDiscover(ctx)
	command, isCommand := s.conn.link.(*process)
	if isCommand {
		// A command that has yet to read the request is still starting.
		for !awaits(ctx, s.patience()/20, discover) && command.hasUnreadInput() {
			continue
		}
	}
	if awaits(ctx, s.patience(), discover) {
		return s.afterDiscover(ctx, discover, nil)
	}

	initialize := s.startInitialize(ctx, lastLegacy)
	var stalled <-chan struct{}
	if isCommand {
		var stop func()
		stalled, stop = s.tryAnother(ctx, initialize)
		defer stop()
	}
	select {
	case <-ctx.Done():
	case <-discover.done:
	case <-initialize.done:
	case <-stalled:
	}
	switch {
	case awaits(ctx, s.patience()/2, discover):
		return s.afterDiscover(ctx, discover, initialize)
	case !happened(initialize.done):
		return errStalled
	}
	s.conn.abort(discover.id, errClosed)
	s.record.amend(discover, func(e *transcript.Exchange) { e.Ignored = true })
	return s.fallBack(ctx, initialize, lastLegacy)
}

// tryAnother finds out whether a silent server is slow, or stuck on server/discover.
// If initialize stays open, it starts a second process that gets initialize
// alone, and returns the event of that one's answer. Stop ends the second.
func (s *Session) tryAnother(ctx context.Context, initialize *outgoing) (answered <-chan struct{}, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	another := &Session{target: s.target, opts: s.opts, record: &recorder{}}
	another.opts.Progress = func(string) {}
	opened := make(chan struct{})
	ended := background(func() {
		if !awaits(ctx, s.patience()/4, initialize) && another.openLegacy(ctx, lastLegacy) == nil {
			close(opened)
			_ = another.Close() // It has shown all that it was for.
		}
	})
	return opened, func() {
		cancel()
		<-ended
	}
}

func (s *Session) patience() time.Duration { return min(maxPatience, s.opts.Timeout/4) }

// awaits reports whether a request, or ctx, ends in the given time.
func awaits(ctx context.Context, limit time.Duration, m *outgoing) bool {
	select {
	case <-m.done:
	case <-ctx.Done():
	case <-time.After(limit):
		return false
	}
	return true
}
