package capture

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

func TestProtocolsAreThoseOfTheSDK(t *testing.T) {
	var offered []string
	server := sdkServer(nil)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, req)
			if discovered, ok := result.(*mcp.DiscoverResult); ok {
				offered = discovered.SupportedVersions
			}
			return result, err
		}
	})
	snapshot(t, inMemory(server), Options{})
	equal(t, Protocols(), offered)
}

func TestNegotiation(t *testing.T) {
	t.Parallel()
	// With this timeout, a server has one second to answer server/discover.
	o := Options{Timeout: 4 * time.Second}
	var cases sync.WaitGroup // They mostly wait, so all run at once.
	for flags, want := range map[string]string{
		"-protocols all":                      firstModern,
		"-protocols modern":                   firstModern,
		"-protocols legacy":                   lastLegacy,
		"-protocols 2024-11-05":               "2024-11-05",
		"-protocols 2099-01-01,2025-06-18":    "2025-06-18",
		"-fault ignore-discover":              lastLegacy,
		"-fault refuse-initialize":            lastLegacy,
		"-fault exit-on-discover":             lastLegacy,
		"-delay 1200ms":                       firstModern,
		"-delay 1200ms -protocols modern":     firstModern,
		"-delay 1200ms -protocols 2025-03-26": "2025-03-26",
	} {
		args := strings.Fields(flags)
		for name, target := range map[string]Target{"stdio": fakeCommand(args...), "http": URL(serve(t, fakeHandler(t, args...)), nil)} {
			cases.Go(func() {
				t.Run(name+" "+flags, func(t *testing.T) { equal(t, open(t, target, o).protocol, want) })
			})
		}
	}
	for flags, want := range map[string]string{
		"-fault stall-on-discover":              lastLegacy,
		"-fault stall-on-discover -delay 500ms": lastLegacy,
	} {
		cases.Go(func() {
			t.Run(flags, func(t *testing.T) { equal(t, open(t, fakeCommand(strings.Fields(flags)...), o).protocol, want) })
		})
	}
	cases.Wait()
}

func TestPinning(t *testing.T) {
	for _, version := range Protocols() {
		equal(t, snapshot(t, inMemory(sdkServer(nil)), Options{Protocol: version}).Protocol, version)
	}
	old := inMemory(sdkServer([]string{"2025-06-18"}))
	fails(t, old, Options{Protocol: firstModern}, "does not speak protocol version 2026-07-28: it offers 2025-06-18")
	fails(t, old, Options{Protocol: lastLegacy}, "does not speak protocol version 2025-11-25: it offers 2025-06-18")
	fails(t, inMemory(sdkServer([]string{firstModern})), Options{Protocol: lastLegacy}, "-32022", firstModern)
	fails(t, fakeCommand("-protocols", "2099-01-01"), Options{}, "offers protocol version 2099-01-01")
	fails(t, fakeCommand("-protocols", "2020-01-01"), Options{}, "offers protocol version 2020-01-01")
}

func TestOverloadIsNoDowngrade(t *testing.T) {
	for status, want := range map[int]string{http.StatusServiceUnavailable: "", http.StatusBadRequest: lastLegacy} {
		var refused atomic.Bool
		next := fakeHandler(t)
		target := Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if refused.Swap(true) {
				next.ServeHTTP(w, r)
			} else {
				w.WriteHeader(status)
			}
		}), nil)
		if want == "" {
			fails(t, target, Options{}, "HTTP 503")
		} else {
			equal(t, snapshot(t, target, Options{}).Protocol, want)
		}
	}
}

// scripted answers each request with what the script has for its method: the
// members of a response after its ID.
func scripted(script map[string]string) Target {
	return Pipe(listenerFunc(func(_ context.Context, r io.Reader, w io.Writer) error {
		for lines := bufio.NewScanner(r); lines.Scan(); {
			id := jsonv.Of(lines.Bytes()).Get("id").Raw()
			if id == nil {
				id = []byte("null")
			}
			outcome, ok := script[jsonv.Of(lines.Bytes()).Get("method").Text()]
			if !ok {
				outcome = `"error":{"code":-32601,"message":"Method not found"}`
			}
			fmt.Fprintf(w, "\r\n"+`{"jsonrpc":"2.0","id":%s,%s}`+"\r\n", id, outcome)
		}
		return nil
	}))
}

func TestAnswerToNoRequest(t *testing.T) {
	target := scripted(map[string]string{"initialize": `"id":99,"result":{}`})
	fails(t, target, Options{Protocol: lastLegacy, Timeout: 300 * time.Millisecond}, "the id 99, which no request had")
}

func TestSlowSDKServerStaysModern(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/bin/sh"); err != nil {
		t.Skip("no shell")
	}
	// The second reads at once, as docker does, which looks like a stalled server.
	for _, script := range []string{`sleep 1.2; exec "$0"`, `cat | { sleep 1.6; exec "$0"; }`} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			snap := snapshot(t, Command([]string{"/bin/sh", "-c", script, os.Args[0]}, roleEnv("sdk"), ""), Options{Timeout: 4 * time.Second})
			equal(t, snap.Protocol+" "+names(snap.Tools), firstModern+" args ask where")
		})
	}
}
