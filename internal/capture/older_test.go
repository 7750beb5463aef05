package capture

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// older returns the versions served as their months, then that of Previous.
func older(t *testing.T, target Target, known Known) string {
	t.Helper()
	s := open(t, target, Options{})
	snap, err := s.List(t.Context())
	if err == nil {
		err = s.TryOlder(t.Context(), snap, known)
	}
	if err != nil {
		return err.Error()
	}
	words := ""
	for _, version := range snap.Protocols {
		words += version[2:7] + " "
	}
	if snap.Previous != nil {
		return words + "from " + snap.Previous.Protocol[2:7]
	}
	return words + "alone"
}

func TestVersionsAndStarts(t *testing.T) {
	const allLegacy = "25-11 25-06 25-03 24-11 from 25-06"
	legacy, update := Known{Protocols: Protocols()[1:]}, Known{Thorough: true}
	for _, tc := range []struct {
		flags string
		known Known
		want  string
	}{
		{"-protocols legacy", legacy, "1: " + allLegacy},
		{"-protocols legacy", Known{}, "1: " + allLegacy},
		{"-protocols legacy", update, "2: " + allLegacy},
		{"-protocols 2025-11-25", Known{Protocols: []string{lastLegacy}}, "1: 25-11 alone"},
		{"-protocols 2025-11-25", update, "4: 25-11 alone"},
		{"-protocols 2025-11-25,2025-06-18", update, "2: 25-11 25-06 from 25-06"},
		{"-protocols 2024-11-05", update, "1: 24-11 alone"},
		{"-protocols modern", Known{Protocols: []string{firstModern}}, "1: 26-07 alone"},
		{"-protocols modern", Known{Protocols: Protocols()}, "2: 26-07 alone"},
		{"-protocols all", Known{Protocols: Protocols()}, "2: 26-07 25-11 25-06 25-03 24-11 from 25-11"},
		{"-protocols 2026-07-28,2025-03-26", Known{}, "2: 26-07 25-03 from 25-03"},
		// A version that is lost, and one that is gained.
		{"-protocols 2025-11-25,2025-06-18", legacy, "1: 25-11 25-06 from 25-06"},
		{"-protocols 2025-11-25,2025-03-26,2024-11-05", legacy, "2: 25-11 25-03 24-11 from 25-03"},
		{"-protocols all", Known{Protocols: []string{firstModern}}, "1: 26-07 25-11 25-06 25-03 24-11 from 25-11"},
		{"-protocols 2026-07-28,2025-11-25,2025-06-18", Known{Protocols: Protocols()}, "2: 26-07 25-11 25-06 from 25-11"},
		{`-protocols 2026-07-28,2025-11-25,2025-03-26 -set server/discover={"supportedVersions":["2026-07-28"]}`, Known{Protocols: Protocols()}, "2: 26-07 25-11 25-03 from 25-11"},
		// Servers whose open connection cannot tell.
		{"-protocols legacy -fault initialize-once", legacy, "2: " + allLegacy},
		{"-protocols legacy -fault initialize-once", update, "4: " + allLegacy},
		{"-protocols legacy -fault same-version", legacy, "2: " + allLegacy},
		{"-protocols 2025-11-25,2024-11-05 -fault same-version", update, "4: 25-11 24-11 from 24-11"},
		{"-protocols legacy -fault same-version", update, "4: " + allLegacy},
	} {
		t.Run(fmt.Sprint(tc.flags, tc.known), func(t *testing.T) {
			pids := tempFile(t, "")
			got := older(t, fakeCommand(append(strings.Fields(tc.flags), "-pids", pids)...), tc.known)
			equal(t, fmt.Sprint(strings.Count(readFile(t, pids), "\n"), ": ", got), tc.want)
		})
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	server := fakeHandler(t, "-protocols", "2025-11-25,2025-06-18")
	var refused atomic.Bool
	limited := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get(protocolHeader) == "2025-06-18" && !refused.Swap(true) {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		server.ServeHTTP(w, req)
	})
	equal(t, older(t, Handler(limited, nil), Known{}), "25-11 25-06 from 25-06")
	equal(t, refused.Load(), true)
}

func TestWaysToRefuseAVersion(t *testing.T) {
	refusing := func(refusal string) Target {
		return fakeCommand("-protocols", "modern", "-refuse", "initialize="+refusal)
	}
	modernOnly := sdkServer([]string{firstModern})
	for want, targets := range map[string][]Target{
		"26-07 alone": {
			inMemory(modernOnly),
			Handler(sdkHandler(modernOnly, mcp.StreamableHTTPOptions{Stateless: true}), nil),
			refusing(`{"code":-32601,"message":"Method not found"}`),
			refusing(`{"code":-32000,"message":"Unsupported protocol version"}`),
		},
		"25-11 25-03 from 25-03": {Handler(fakeHandler(t, "-sessions", "-protocols", "2025-11-25,2025-03-26"), nil)},
		"on protocol version 2025-11-25: connecting: the server answered with error -32603: boom": {refusing(`{"code":-32603,"message":"boom"}`)},
	} {
		for _, target := range targets {
			contains(t, older(t, target, Known{Thorough: true}), want)
		}
	}
}
