// Package sdkclient makes go-sdk clients that speak a chosen protocol version, for
// which the oldest go-sdk that we support has no option.
package sdkclient

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The last version with a handshake, and the first without.
const (
	Legacy = "2025-11-25"
	Modern = "2026-07-28"
)

// New returns a client that asks for the version, or for the newest if that is "".
func New(version string, options *mcp.ClientOptions) *mcp.Client {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	if version == "" || version >= Modern {
		return client
	}
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			switch params := req.GetParams().(type) {
			case *mcp.DiscoverParams: // the client then falls back to the handshake
				return nil, errors.New("not sent")
			case *mcp.InitializeParams:
				params.ProtocolVersion = version
			}
			return next(ctx, method, req)
		}
	})
	return client
}
