package capture

import (
	"context"
	"fmt"
	"time"
)

// The limits, all far above real use. docs/reference.md states them.
const (
	maxBytes   = 64 << 20 // of one message, and of the pages of one list
	maxDepth   = 512      // of one message
	maxPages   = 10_000   // of one list
	maxChatter = 100_000  // messages in a row that answer nothing
)

// These limits hold for saved lists too.
const (
	// MaxEntries is the most entries of one list, batch or result.
	MaxEntries = 100_000
	// MaxValues is the most JSON values in one message, and in the pages of one list.
	MaxValues = 2_000_000
)

// exitGrace is how long a command has to exit once its stdin is closed, and again
// once it is told to terminate. The official TypeScript clients give as much.
const exitGrace = 2 * time.Second

// grace is how long each other step of winding down may take.
const grace = 200 * time.Millisecond

// A limitError says that a server went past one of the limits.
type limitError struct {
	what  string
	limit int
	unit  string
}

func (e limitError) Error() string {
	return fmt.Sprintf("the server sent %s past the limit of %d %s", e.what, e.limit, e.unit)
}

var (
	errMessageSize = limitError{"a message", maxBytes >> 20, "MiB"}
	errListSize    = limitError{"a list", maxBytes >> 20, "MiB"}
	errDepth       = limitError{"JSON nested", maxDepth, "levels"}
	errPages       = limitError{"a list", maxPages, "pages"}
	errEntries     = limitError{"a list or object", MaxEntries, "entries"}
	errValues      = limitError{"JSON", MaxValues, "values"}
	errChatter     = limitError{"notifications or requests", maxChatter, "messages without an answer"}
)

// A timeoutError is the cause of a context that [Options.Timeout] ended.
type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("no answer within the timeout of %s", time.Duration(e))
}

func (timeoutError) Unwrap() error { return context.DeadlineExceeded }

// stopped says why ctx has ended.
func stopped(ctx context.Context) error {
	if timeout, ok := as[timeoutError](context.Cause(ctx)); ok {
		return timeout
	}
	return fmt.Errorf("interrupted: %w", ctx.Err())
}

// within reports whether all the events happen in the given time.
func within(limit time.Duration, events ...<-chan struct{}) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for _, event := range events {
		select {
		case <-event:
		case <-timer.C:
			return false
		}
	}
	return true
}

// happened reports whether an event is past.
func happened(event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	default:
		return false
	}
}
