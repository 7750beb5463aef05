package host_test

import (
	"context"
	"errors"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"
	"weak"

	"github.com/mcpsnap/mcpsnap/core/host"
)

var keepLong = host.CacheOptions{TTL: time.Hour}

func wantCalls(t *testing.T, calls *atomic.Int32, want int32) {
	t.Helper()
	if got := calls.Load(); got != want {
		t.Errorf("%d checks, want %d", got, want)
	}
}

// slow takes a second to find a token valid.
func slow(ctx context.Context, _ host.Credentials) (host.Verdict, error) {
	select {
	case <-time.After(time.Second):
		return host.Valid, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func TestCacheKeepsEachVerdictForTTL(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, verdict := range []host.Verdict{host.Valid, host.Invalid, host.Forbidden} {
			validate, calls := counted(returning(verdict, nil))
			validate = host.Cached(validate, keepLong)
			wantVerdict(t, validate, creds, verdict)
			time.Sleep(time.Hour - time.Nanosecond)
			wantVerdict(t, validate, creds, verdict)
			wantCalls(t, calls, 1)
			time.Sleep(time.Nanosecond)
			wantVerdict(t, validate, creds, verdict)
			wantCalls(t, calls, 2)
		}
	})
}

func TestCacheWithoutTTLOnlyShares(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		validate, calls := counted(slow)
		validate = host.Cached(validate, host.CacheOptions{})
		var callers sync.WaitGroup
		for range 100 {
			callers.Go(func() { wantVerdict(t, validate, creds, host.Valid) })
		}
		callers.Wait()
		wantCalls(t, calls, 1)
		wantVerdict(t, validate, creds, host.Valid)
		wantCalls(t, calls, 2)
	})
}

func TestCacheDropsOldest(t *testing.T) {
	var asked string
	validate := host.Cached(func(_ context.Context, creds host.Credentials) (host.Verdict, error) {
		asked += creds.Token
		return host.Valid, nil
	}, host.CacheOptions{TTL: time.Hour, Size: 2})
	for token := range strings.SplitSeq("abacbcab", "") {
		wantVerdict(t, validate, host.Credentials{Token: token}, host.Valid)
	}
	if want := "abcab"; asked != want {
		t.Errorf("asked about %s, want %s", asked, want)
	}
}

func TestCacheKeysDoNotCollide(t *testing.T) {
	all := []host.Credentials{
		{Token: "ab"},
		{Token: "ab", BaseURL: "c"},
		{Token: "ab", BaseURL: "d"},
		{Token: "a", BaseURL: "bc"},
		{Token: "abc"},
		{Token: "c", BaseURL: "ab"},
		{Token: "a:b", BaseURL: "c"},
		{Token: "a", BaseURL: "b:c"},
	}
	validate, calls := counted(returning(host.Valid, nil))
	validate = host.Cached(validate, keepLong)
	for _, creds := range append(all, all...) {
		wantVerdict(t, validate, creds, host.Valid)
	}
	wantCalls(t, calls, int32(len(all)))
}

func TestCacheLetsGoOfToken(t *testing.T) {
	validate := host.Cached(returning(host.Valid, nil), keepLong)
	var token weak.Pointer[byte]
	synctest.Test(t, func(t *testing.T) { // It returns once the cache's goroutines have ended.
		creds := host.Credentials{Token: strings.Repeat(secret, 4)}
		token = weak.Make(unsafe.StringData(creds.Token))
		wantVerdict(t, validate, creds, host.Valid)
	})
	runtime.GC()
	if token.Value() != nil {
		t.Error("the token is still in memory")
	}
	runtime.KeepAlive(validate)
}

// brokenValidators give no verdict, each in a way that is no passing outage.
func brokenValidators() map[string]host.Validator {
	return map[string]host.Validator{
		"error":            returning(0, errors.New("no row for "+secret)),
		"valid with error": returning(host.Valid, errors.New("no row")),
		"nil pointer":      returning(host.Valid, (*host.StatusError)(nil)),
		"zero verdict":     returning(0, nil),
		"unknown verdict":  returning(99, nil),
		"panic": func(_ context.Context, creds host.Credentials) (host.Verdict, error) {
			panic(errors.Join(context.DeadlineExceeded, errors.New(creds.Token)))
		},
		"exit": func(context.Context, host.Credentials) (host.Verdict, error) {
			runtime.Goexit()
			return host.Valid, nil
		},
	}
}

func TestCacheKeepsNoFailure(t *testing.T) {
	for name, broken := range brokenValidators() {
		t.Run(name, func(t *testing.T) {
			validate, calls := counted(broken)
			validate = host.Cached(validate, keepLong)
			for range 2 {
				if err := failure(t, validate, creds); host.IsTransient(err) {
					t.Errorf("%v is transient", err)
				}
			}
			wantCalls(t, calls, 2)
		})
	}
}

// giveUp checks creds, with less patience than slow needs.
func giveUp(t *testing.T, validate host.Validator) {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(time.Millisecond, cancel)
	if verdict, err := validate(ctx, creds); verdict != 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v; want the cancellation", verdict, err)
	}
}

func TestFirstCallerLeavingFailsNobodyElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		validate, calls := counted(slow)
		validate = host.Cached(validate, keepLong)
		go giveUp(t, validate)
		synctest.Wait()
		wantVerdict(t, validate, creds, host.Valid)
		wantCalls(t, calls, 1)
	})
}

func TestLastCallerLeavingEndsCheck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ended := make(chan error, 2)
		validate := host.Cached(func(ctx context.Context, creds host.Credentials) (host.Verdict, error) {
			verdict, err := slow(ctx, creds)
			ended <- err
			time.Sleep(time.Millisecond) // The next check begins before this one returns.
			return verdict, err
		}, keepLong)
		giveUp(t, validate)
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("the check ended with %v", err)
		}
		wantVerdict(t, validate, creds, host.Valid)
	})
}

func TestStuckValidatorTimesOut(t *testing.T) {
	for timeout, want := range map[time.Duration]time.Duration{0: 30 * time.Second, time.Minute: time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			validate := host.Cached(func(context.Context, host.Credentials) (host.Verdict, error) {
				time.Sleep(2 * time.Minute)
				return host.Valid, nil
			}, host.CacheOptions{TTL: time.Hour, Timeout: timeout})
			for range 2 { // The late verdict is not kept for the second round.
				start := time.Now()
				if err := failure(t, validate, creds); !host.IsTransient(err) || time.Since(start) != want {
					t.Errorf("got %v after %v; want a timeout after %v", err, time.Since(start), want)
				}
				time.Sleep(2 * time.Minute)
			}
		})
	}
}

func BenchmarkCached(b *testing.B) {
	for name, tokens := range map[string]int{"hit": 1, "miss": 1 << 30} {
		b.Run(name, func(b *testing.B) {
			validate := host.Cached(returning(host.Valid, nil), keepLong)
			for i := 0; b.Loop(); i++ {
				if _, err := validate(b.Context(), host.Credentials{Token: secret + strconv.Itoa(i%tokens)}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
