package capture

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// How much is kept of the messages that answer nothing.
const (
	maxUnasked      = 10_000
	maxUnaskedBytes = 8 << 20
)

// largeResult is the size past which a result is not worth having twice.
const largeResult = 1 << 20

// A recorder fills one transcript for all the connections of a session.
type recorder struct {
	clock atomic.Int64

	mu           sync.Mutex
	seen         transcript.Transcript
	unaskedBytes int
	took         map[string]time.Duration // the longest sample call of each name
	slowestPage  time.Duration
}

func (r *recorder) edit(change func(*transcript.Transcript)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.seen)
}

// exchange records a message of ours that has come to its end. The answer is
// the zero message if there was none.
func (r *recorder) exchange(m *outgoing, answer message, err error) {
	e := transcript.Exchange{
		Purpose: m.purpose, Protocol: m.protocol, Method: m.method, Request: m.data,
		Answer: answer.envelope(), Result: answer.result.raw, HTTP: m.http.Load(),
		Sent: m.sent, Ended: r.clock.Add(1),
	}
	if m.call != nil {
		e.Name = m.call.name
		if e.Purpose == "" {
			e.Purpose = transcript.Sample
		}
	}
	if strings.HasSuffix(e.Method, "/list") && e.Purpose != transcript.Undeclared {
		e.Result = answer.result.emptied(isList)
	}
	if e.Purpose == transcript.Sample && e.Method == string(contract.CallTool) && len(e.Result) > largeResult {
		e.Result = nil
	}
	if e.Answer == nil && err != nil {
		refusal, ok := as[*httpError](err)
		e.Failure, e.Garbled = err.Error(), ok && refusal.status/100 == 2 || errors.Is(err, errStrayEvent)
	}
	r.edit(func(t *transcript.Transcript) {
		t.Exchanges = append(t.Exchanges, e)
		switch e.Purpose {
		case transcript.Sample:
			if r.took == nil {
				r.took = map[string]time.Duration{}
			}
			r.took[e.Name] = max(r.took[e.Name], time.Since(m.started))
		case transcript.Listing:
			r.slowestPage = max(r.slowestPage, time.Since(m.started))
		}
	})
}

func (r *recorder) longest(name string) time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.took[name]
}

func (r *recorder) longestPage() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.slowestPage
}

// amend changes the record of a message that has ended.
func (r *recorder) amend(m *outgoing, change func(*transcript.Exchange)) {
	r.edit(func(t *transcript.Transcript) {
		if i := slices.IndexFunc(t.Exchanges, func(e transcript.Exchange) bool { return e.Sent == m.sent }); i >= 0 {
			change(&t.Exchanges[i])
		}
	})
}

func (r *recorder) unasked(m transcript.Message) {
	r.edit(func(t *transcript.Transcript) {
		m.At = r.clock.Add(1)
		if len(t.Unasked) < maxUnasked && r.unaskedBytes+len(m.Raw) <= maxUnaskedBytes {
			t.Unasked, r.unaskedBytes = append(t.Unasked, m), r.unaskedBytes+len(m.Raw)
		}
	})
}

func (r *recorder) slip(slip transcript.Slip) {
	r.edit(func(t *transcript.Transcript) {
		if !slices.Contains(t.Slips, slip) {
			t.Slips = append(t.Slips, slip)
		}
	})
}

// Transcript returns what has been seen so far. It is whole after Close.
func (s *Session) Transcript() (seen transcript.Transcript) {
	s.record.edit(func(t *transcript.Transcript) { seen = *t })
	return seen
}
