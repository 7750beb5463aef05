package host

import (
	"context"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"weak"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// requestKey holds the context of the HTTP request. The SDK hands a request's
// values on to its handlers, but before protocol 2026-07-28 not its end.
type requestKey struct{}

// tied holds the servers that have perRequest already, since a Constructor may
// return the same one each time.
var tied sync.Map // weak.Pointer[mcp.Server] → *sync.Once

// tieToRequest gives the server the perRequest middleware, and returns the request
// to serve it with.
func tieToRequest(server *mcp.Server, r *http.Request) *http.Request {
	key := weak.Make(server)
	once, _ := tied.LoadOrStore(key, new(sync.Once))
	once.(*sync.Once).Do(func() {
		server.AddReceivingMiddleware(perRequest)
		runtime.AddCleanup(server, func(key weak.Pointer[mcp.Server]) { tied.Delete(key) }, key)
	})
	return r.WithContext(context.WithValue(r.Context(), requestKey{}, r.Context()))
}

// perRequest cancels a handler when its HTTP request ends, after which a stateless
// server has no way to deliver the result, and keeps the result out of shared caches.
func perRequest(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		request, gated := ctx.Value(requestKey{}).(context.Context)
		if !gated || strings.HasPrefix(method, "notifications/") { // those are handled after their request has ended
			return next(ctx, method, req)
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(request, cancel)()
		// On the SDK's goroutine, a runtime.Goexit would leave the request open for ever.
		var handler sync.WaitGroup
		result, err := mcp.Result(nil), error(&jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "internal error"})
		handler.Go(func() { result, err = next(ctx, method, req) })
		handler.Wait()
		if err != nil {
			return result, err
		}
		return private(result), nil
	}
}

// private returns a result with the cacheScope "private", in place of the SDK's
// "public". It changes a copy, since a handler may give one result to all callers.
func private(result mcp.Result) mcp.Result {
	const scope = "private"
	switch r := result.(type) {
	case *mcp.DiscoverResult:
		return edited(r, func(c *mcp.DiscoverResult) { c.CacheScope = scope })
	case *mcp.ListToolsResult:
		return edited(r, func(c *mcp.ListToolsResult) { c.CacheScope = scope })
	case *mcp.ListPromptsResult:
		return edited(r, func(c *mcp.ListPromptsResult) { c.CacheScope = scope })
	case *mcp.ListResourcesResult:
		return edited(r, func(c *mcp.ListResourcesResult) { c.CacheScope = scope })
	case *mcp.ListResourceTemplatesResult:
		return edited(r, func(c *mcp.ListResourceTemplatesResult) { c.CacheScope = scope })
	case *mcp.ReadResourceResult:
		return edited(r, func(c *mcp.ReadResourceResult) { c.CacheScope = scope })
	}
	return result
}

func edited[T any](original *T, edit func(*T)) *T {
	if original == nil {
		return nil
	}
	c := *original
	edit(&c)
	return &c
}
