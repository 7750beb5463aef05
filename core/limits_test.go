package core_test

import (
	"context"
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type lists struct {
	Ints    []int `json:"ints,omitempty"`
	Anys    []any `json:"anys,omitempty"`
	Objects []struct {
		A int `json:"a" default:"1"`
		B int `json:"b" default:"2"`
	} `json:"objects,omitempty"`
}

// All that a call allocates, garbage included, stays under 100 MB plus 20 times its input.
func TestLargeCallsStayWithinTheirMemory(t *testing.T) {
	for _, c := range []struct {
		key, item string
		count     int
		failure   string
	}{
		{"ints", "0", 499_999, ""},
		{"ints", "0", 500_000, "is too large: it holds 500001 values, and the limit is 500000"},
		{"anys", "[0]", 925_000, "is too large"},
		{"anys", `{"id":"n1","text":"a, b, [c] and {d}"}`, 95_000, ""},
		{"ints", "1e999", 200_000, "ints[0]: must be from"},
		{"objects", "{}", 100_000, ""},
		{"objects", "{}", 400_000, "leaves more than 200000 fields to their defaults"},
	} {
		server := newServer()
		wantEqual(t, quiet().Register(server, returning[lists](none{})), nil)
		arguments := json.RawMessage(`{"` + c.key + `":[` + strings.Repeat(c.item+",", c.count-1) + c.item + `]}`)
		var before, after runtime.MemStats
		server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
				if params, ok := req.GetParams().(*mcp.CallToolParamsRaw); ok {
					params.Arguments = arguments
					runtime.ReadMemStats(&before)
					defer runtime.ReadMemStats(&after)
				}
				return next(ctx, method, req)
			}
		})
		result := call(t, connect(t, server), `{}`)
		if result.IsError != (c.failure != "") || !strings.Contains(textOf(result), c.failure) {
			t.Errorf("%d of %s: got %.200q, want %q", c.count, c.item, textOf(result), c.failure)
		}
		if used, most := after.TotalAlloc-before.TotalAlloc, uint64(100e6+20*len(arguments)); used > most {
			t.Errorf("%d of %s took %d MB, and may take %d", c.count, c.item, used/1e6, most/1e6)
		}
	}
}
