package upstream

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// MaxExchanges is the most requests that one step may make.
const MaxExchanges = 10_000

// StartName names a server's start, where the name of a sample call may stand.
const StartName = "@start"

// A Step is a stretch of a server's life that has a recording of its own: its
// start, or one sample call.
type Step struct {
	// File names the recording in messages.
	File     string
	Recorded []contract.Exchange
	// Record sends the step's requests to the real upstreams, in place of a replay.
	Record bool
	// Arguments and Masks are those of the call.
	Arguments json.RawMessage
	Masks     []store.Mask
}

// Options describe a session.
type Options struct {
	// Steps has the start first.
	Steps []Step
	// Secrets are kept out of the recordings. Variables are all that the config
	// uses, with today's values, be those secrets or defaults.
	Secrets   *secret.Set
	Variables map[string]string
	// Timeout is the longest that a call may take. A real response gets half of it.
	Timeout time.Duration
}

// A Session is the traffic of one run of a server.
type Session struct {
	*StandIn
	timeout time.Duration
	// recording says that some step is recorded.
	recording bool
	// alive ends with the session, and with it the requests that are under way.
	alive  context.Context
	cancel context.CancelFunc

	mu          sync.Mutex
	credentials credentials
	steps       []*step
	// current is nil between steps. Requests then belong to the trial.
	current *step
	trial   *trial
	// served are the bodies that the server has been given in its steps.
	served    [][]byte
	usedMasks map[store.Mask]bool
	// underWay counts the real requests without a response, and lastHeard is when
	// one last began or ended.
	underWay  int
	lastHeard time.Time
	// patience is what is left of the time to wait for late requests.
	patience   time.Duration
	distrusted bool
}

// Begin makes the stand-in answer for a new session, whose first step has begun.
// It fails if a recording is faulty.
func (in *StandIn) Begin(opts Options) (*Session, error) {
	s := &Session{
		StandIn: in, timeout: opts.Timeout, usedMasks: map[store.Mask]bool{}, patience: 3 * time.Second,
		credentials: credentials{opts.Secrets, opts.Variables, map[string]bool{}, map[string][]string{}, map[position]string{}},
	}
	for _, planned := range opts.Steps {
		st := &step{Step: planned}
		s.steps, s.recording = append(s.steps, st), s.recording || st.Record
		if st.Record {
			continue
		}
		for i, e := range st.Recorded {
			response := jsonv.Of(e.Response)
			if err := in.checkExchange(e, response); err != nil {
				return nil, fmt.Errorf("%s: exchange %d: %w", st.File, i+1, err)
			}
			recorded := &exchange{sent: newSent(readRequest(e)), written: e, response: response}
			s.credentials.study(recorded.request)
			st.add(recorded)
		}
	}
	s.alive, s.cancel = context.WithCancel(context.Background())
	s.current = s.steps[0]
	in.session.Store(s)
	return s, nil
}

// Enter begins a step.
func (s *Session) Enter(step int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current = s.steps[step]
}

// A server may send a request without waiting for it, so one may come just after
// the answer to a call. A recording waits until the server has been quiet for a
// moment, and a replay somewhat longer, but only if it still expects a request.
const (
	quietTime = 100 * time.Millisecond
	lateTime  = 500 * time.Millisecond
)

// Leave ends the current step, once its late requests have come.
func (s *Session) Leave() {
	const pause = 2 * time.Millisecond
	s.mu.Lock()
	defer s.mu.Unlock()
	st, left := s.current, time.Now()
	busy := func() bool {
		if waited := time.Since(left); st.Record {
			return s.underWay > 0 || waited < quietTime || time.Since(s.lastHeard) < quietTime && waited < 10*quietTime
		} else if waited > min(lateTime, s.patience) {
			return false
		}
		return st.matched+len(st.unmatched) < len(st.exchanges)
	}
	for st != nil && busy() {
		s.mu.Unlock()
		time.Sleep(pause)
		s.mu.Lock()
	}
	if st != nil && !st.Record {
		s.patience -= time.Since(left)
	}
	s.current, s.trial = nil, &trial{step: s.steps[0]}
}

// Replayed reports whether a step has sent requests, and all have had a recorded response.
func (s *Session) Replayed(step int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	st := s.steps[step]
	return !st.Record && st.requests > 0 && st.refusals == nil && !slices.ContainsFunc(st.unmatched, func(o unmatchedRequest) bool { return o.answer == nil })
}

// Secrets returns those that the session began with, and the credentials that real
// traffic has shown since.
func (s *Session) Secrets() *secret.Set {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.credentials.known
}
