package host

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	defaultCacheSize    = 10_000
	defaultCheckTimeout = 30 * time.Second
)

// CacheOptions configure [Cached].
type CacheOptions struct {
	// TTL is how long a verdict is kept, and so how long a revoked token goes
	// on working. Zero keeps none, though concurrent checks are still shared.
	TTL time.Duration
	// Size is the most verdicts kept; the oldest makes room. The default is
	// 10,000.
	Size int
	// Timeout bounds a shared check, which no one caller's deadline ends. The
	// default is 30 seconds.
	Timeout time.Duration
}

// Cached returns a [Validator] that remembers the verdicts of validate by token
// and base URL. It keeps a keyed hash of the two, and never keeps a failure.
//
// Concurrent checks of the same credentials share one call to validate. A
// caller whose context ends leaves without harm to the others, and the call is
// cancelled when the last has left.
//
// A panic, a value that is no verdict and a nil validate all become errors. A
// token that cannot go in a header is [Invalid] without a call.
func Cached(validate Validator, opts CacheOptions) Validator {
	c := &cache{
		validate: validate,
		timeout:  positiveOr(opts.Timeout, defaultCheckTimeout),
		verdicts: newStore(opts.TTL, positiveOr(opts.Size, defaultCacheSize)),
		flights:  make(map[fingerprint]*flight),
	}
	return c.check
}

type cache struct {
	validate Validator
	timeout  time.Duration

	mu       sync.Mutex // guards what follows, and the flights' fields
	verdicts *store
	flights  map[fingerprint]*flight
}

// A flight is one call to the validator, and the callers who wait for it.
type flight struct {
	key     fingerprint
	cancel  context.CancelFunc
	waiters int

	done    chan struct{} // closed once verdict and err are set
	verdict Verdict
	err     error
}

func (c *cache) check(ctx context.Context, creds Credentials) (Verdict, error) {
	switch {
	case c.validate == nil:
		return 0, errors.New("host: no Validator is set")
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case !wellFormed(creds.Token):
		return Invalid, nil
	}
	verdict, f := c.join(ctx, creds)
	if f == nil {
		return verdict, nil
	}
	select {
	case <-f.done:
		return f.verdict, f.err
	case <-ctx.Done():
		c.leave(f)
		return 0, ctx.Err()
	}
}

// join returns the kept verdict for creds, or else a flight to wait for.
func (c *cache) join(ctx context.Context, creds Credentials) (Verdict, *flight) {
	key := creds.fingerprint()
	c.mu.Lock()
	defer c.mu.Unlock()
	if verdict, ok := c.verdicts.get(key); ok {
		return verdict, nil
	}
	f := c.flights[key]
	if f == nil {
		f = &flight{key: key, done: make(chan struct{})}
		ctx, f.cancel = context.WithTimeout(context.WithoutCancel(ctx), c.timeout)
		c.flights[key] = f
		go c.run(ctx, f, creds)
	}
	f.waiters++
	return 0, f
}

// leave gives up on f, and ends it if nobody else waits.
func (c *cache) leave(f *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f.waiters--; f.waiters == 0 && c.flights[f.key] == f {
		delete(c.flights, f.key)
		f.cancel()
	}
}

// run calls the validator. The flight finishes even if that ignores its context
// or ends the goroutine.
func (c *cache) run(ctx context.Context, f *flight, creds Credentials) {
	defer f.cancel()
	stop := context.AfterFunc(ctx, func() {
		c.finish(f, 0, fmt.Errorf("host: no verdict in %v: %w", c.timeout, ctx.Err()))
	})
	defer stop()

	verdict, err := Verdict(0), errors.New("host: the Validator exited without returning")
	defer func() { c.finish(f, verdict, err) }()
	verdict, err = callRedacted(creds.Token, func() (Verdict, error) { return c.validate(ctx, creds) })
	if err == nil && !verdict.known() {
		verdict, err = 0, fmt.Errorf("host: the Validator returned %v, which is no verdict", verdict)
	}
}

// finish hands the outcome to f's waiters, unless f is over already.
func (c *cache) finish(f *flight, verdict Verdict, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.flights[f.key] != f {
		return
	}
	delete(c.flights, f.key)
	if err == nil {
		c.verdicts.add(f.key, verdict)
	}
	f.verdict, f.err = verdict, err
	close(f.done)
}
