package capture

import (
	"context"
	"fmt"
)

// Prepared is a server that needs something done before each start. Prepare
// returns the way to it, and the values that it chose for this start, which
// [Session.Values] gives back. One Open may call it more than once, and from
// several goroutines. The name is that of [Target.Name].
func Prepared(name string, prepare func(context.Context) (Target, map[string]string, error)) Target {
	return Target{name: name, dial: func(ctx context.Context, c *conn) (link, error) {
		target, values, err := prepare(ctx)
		if err != nil {
			return nil, err
		}
		c.values = values
		return target.dial(ctx, c)
	}}
}

// Values returns those of the start that the session talks to, if its target is [Prepared].
func (s *Session) Values() map[string]string { return s.conn.values }

// Guard calls a function of the user's, whose panic, t.Fatal or hang then is an
// error. The name is what that error calls the function.
func Guard(ctx context.Context, name string, redact func(string) string, run func() error) error {
	var err error
	t := spawn(name, redact, func() { err = run() })
	select {
	case <-t.done:
	case <-ctx.Done():
		return withDetail(fmt.Errorf("%s: %w", name, stopped(ctx)), t.whereabouts())
	}
	if t.crash != nil || err == nil {
		return t.crash
	}
	return fmt.Errorf("%s failed: %s", name, redact(err.Error()))
}
