package capture

import (
	"context"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// An asker puts questions one at a time, so that when a server stops, the
// transcript can say which question did it. It asks nothing after that.
type asker struct {
	*Session
	ctx context.Context
	// cheap is a method that the server is known to answer.
	cheap string
	// deaf says that the server ignores what it does not know, so that each
	// such question would only cost the same wait again.
	deaf bool
	// wait is how long an answer may take before a fence follows. It grows with the
	// time that listings took: a proxy may start its backend for each request.
	wait time.Duration
}

func (s *Session) asker(ctx context.Context) *asker {
	a := &asker{Session: s, ctx: ctx, cheap: methodDiscover, wait: max(s.patience(), 2*s.record.longestPage())}
	if !modern(s.protocol) {
		a.cheap = toolList.method
		for _, kind := range []listKind{resourceList, promptList, toolList} {
			if s.declares(kind.capability) {
				a.cheap = kind.method
			}
		}
	}
	return a
}

// usable reports whether the connection can still show what the server does.
func (s *Session) usable() bool { return !s.spent && s.conn.alive.Err() == nil }

func (a *asker) ready() bool { return a.usable() && a.ctx.Err() == nil }

// ask sends a request, and reports whether the server answered, if only with a
// JSON-RPC error.
func (a *asker) ask(m *outgoing, params ...string) bool {
	if !a.ready() {
		return false
	}
	a.opts.Progress("the answer to " + string(m.purpose))
	return a.await(a.start(a.ctx, m, params...))
}

// askPlainly is ask for what nothing excuses a server from answering. One dropped
// HTTP connection may be chance, so the request is then sent once more.
func (a *asker) askPlainly(method string, purpose transcript.Purpose, alias string) bool {
	var m *outgoing
	for range 2 {
		m = &outgoing{method: method, purpose: purpose, alias: alias}
		if answered := a.ask(m); answered || !a.ready() || !m.dropped() {
			return answered
		}
	}
	a.record.amend(m, func(e *transcript.Exchange) { e.Ignored = true })
	return false
}

// dropped reports whether a request that has ended lost its HTTP connection.
func (m *outgoing) dropped() bool {
	_, broken := as[*httpError](m.err)
	return broken && !m.reached()
}

// askUnknown is ask for a method that the server may not know.
func (a *asker) askUnknown(m *outgoing, params ...string) {
	if !a.deaf {
		a.ask(m, params...)
	}
}

// await waits for requests that were sent together. Silence alone proves nothing
// of a slow server, so another request follows it. A server that answers that
// one and still not the first has ignored the first; one that answers neither
// has stopped.
func (a *asker) await(requests ...*outgoing) bool {
	for _, m := range requests {
		awaits(a.ctx, a.wait, m)
		if !happened(m.done) || !m.reached() {
			if !a.survives(m) {
				return false
			}
			more := a.wait / 2
			if m.call != nil { // To look up a name may take a backend.
				more = 3 * a.wait
			}
			if !awaits(a.ctx, more, m) {
				a.conn.abort(m.id, errClosed)
				a.record.amend(m, func(e *transcript.Exchange) { e.Ignored = true })
				a.deaf = true
			}
		}
		a.heedLimit(m)
	}
	last := requests[len(requests)-1]
	if !happened(last.done) {
		return false
	}
	_, refused := answered(last.err)
	return last.err == nil || refused
}

// reached reports whether a request that has ended got any response.
func (m *outgoing) reached() bool {
	_, refused := as[*rpcError](m.err)
	return m.err == nil || refused || m.http.Load() != nil
}

// tell sends a notification, and sees that the server survives it.
func (a *asker) tell(purpose transcript.Purpose, method string, params ...string) {
	if !a.ready() {
		return
	}
	ctx, cancel := context.WithTimeout(a.ctx, a.patience())
	defer cancel()
	m := &outgoing{method: method, protocol: a.protocol, purpose: purpose}
	_ = a.conn.notify(ctx, m, params...) // The transcript has any refusal.
	a.survives(m)
}

// survives reports whether the server still answers, and blames m if it does not.
func (a *asker) survives(m *outgoing) bool {
	limit := min(a.opts.Timeout, 4*max(a.wait, maxPatience))
	ctx, cancel := context.WithTimeoutCause(a.ctx, limit, timeoutError(limit))
	defer cancel()
	fence := &outgoing{method: a.cheap, purpose: transcript.Fence}
	_, err := a.request(ctx, fence)
	if fence.reached() {
		return true
	}
	a.spent = true
	a.conn.abort(m.id, err)
	// A handler in this process that panics most often lacks its backend.
	if _, crashed := as[crashError](err); a.ctx.Err() == nil && (!crashed || m.purpose != transcript.Fetch) {
		a.killed = m.sent != 0
		a.record.amend(m, func(e *transcript.Exchange) { e.Fatal, e.Failure = true, err.Error() })
	}
	return false
}
