package core

import (
	"context"
	"math"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Progress tells the client that done of total units of work are finished. The
// total is 0 if unknown, and the message may be empty. The context must come from
// a tool's Run, or from Wrap.
//
// It keeps to the protocol whatever the tool does: nothing is sent unless the client
// asked for progress, the call is still running, and done is greater than before.
// It is safe for concurrent use, as in a [Batch].
func Progress(ctx context.Context, done, total float64, message string) {
	call, ok := ctx.Value(callKey{}).(*runningCall)
	if !ok || ctx.Err() != nil || !isFinite(done) || !isFinite(total) {
		return
	}
	token := call.request.Params.GetProgressToken()
	if token == nil {
		return
	}
	p := &call.progress
	p.mu.Lock() // held while sending, so that reports arrive in order and before the result
	defer p.mu.Unlock()
	if p.ended || p.started && done <= p.done {
		return
	}
	p.started, p.done = true, done
	// A report that cannot be delivered is no reason to fail the work.
	_ = call.request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: done, Total: total, Message: message})
}

// progress is what one call has reported.
type progress struct {
	mu             sync.Mutex
	started, ended bool
	done           float64
}

func (p *progress) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended = true
}

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }
