package core_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
)

func TestBatchItemsSettleAlone(t *testing.T) {
	type in struct{ Items []string }
	do := func(_ context.Context, item string) (string, error) {
		switch item {
		case "fail":
			return "", errors.New("down")
		case "panic":
			panic(secret)
		case "exit":
			runtime.Goexit()
		}
		return item, nil
	}
	tool := running(func(ctx context.Context, in in) (core.Result[core.BatchResult[string]], error) {
		return core.Result[core.BatchResult[string]]{Data: core.Batch(ctx, in.Items, 2, do)}, nil
	})
	told := 0
	registrar := quiet()
	registrar.FormatError = func(err error) string { return "Sorry: " + err.Error() }
	registrar.OnError = func(context.Context, *mcp.CallToolRequest, error) { told++ }
	session := serve(t, registrar, tool)
	for items, want := range map[string]string{
		`[]`:       `{"succeeded":[],"failed":[]}`,
		`["fail"]`: `{"succeeded":[],"failed":[{"index":0,"error":"Sorry: down"}]}`,
		`["a","panic","exit","b"]`: `{"succeeded":[{"index":0,"value":"a"},{"index":3,"value":"b"}],` +
			`"failed":[{"index":1,"error":"Sorry: internal error"},{"index":2,"error":"Sorry: the item did not finish"}]}`,
	} {
		result := call(t, session, `{"Items":`+items+`}`)
		wantSuccess(t, result)
		wantEqual(t, textOf(result), want)
	}
	wantEqual(t, told, 3)
}

func TestBatchLimit(t *testing.T) {
	for limit, want := range map[int]int32{0: 1, 3: 3, 99: 10} {
		synctest.Test(t, func(t *testing.T) {
			var started atomic.Int32
			release := make(chan none)
			go core.Batch(t.Context(), make([]int, 10), limit, func(context.Context, int) (none, error) {
				started.Add(1)
				return <-release, nil
			})
			synctest.Wait()
			wantEqual(t, started.Load(), want)
			close(release)
			synctest.Wait()
			wantEqual(t, started.Load(), 10)
		})
	}
}

func TestBatchStopsWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := core.Batch(ctx, []int{7, 8}, 1, func(_ context.Context, n int) (int, error) { cancel(); return n, nil })
	wantEqual(t, fmt.Sprint(result), "{[{0 7}] [{1 context canceled context canceled}]}")
}
