package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/host"
)

// newHandler serves one store, through a new server for each request, to callers
// who bring the token.
func newHandler(token string) http.Handler {
	store, want := sampleStore(), sha256.Sum256([]byte(token))
	gate := host.Gate{
		Challenge: host.Challenge{Realm: "notes"},
		Validate: func(_ context.Context, caller host.Credentials) (host.Verdict, error) {
			if got := sha256.Sum256([]byte(caller.Token)); subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
				return host.Valid, nil
			}
			return host.Invalid, nil
		},
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", gate.Handler(func(host.Credentials) (*mcp.Server, error) { return serverFor(store) }, nil))
	return mux
}

// serveHTTP prints the endpoint's URL on standard error, and serves until ctx is done.
func serveHTTP(ctx context.Context, address, token string) error {
	if token == "" {
		return errors.New("set NOTES_TOKEN to the bearer token that callers must send")
	}
	listener, err := listen(address)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "notes: serving http://%s/mcp\n", listener.Addr())
	server := &http.Server{Handler: newHandler(token), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		return server.Shutdown(grace)
	}
}

// listen takes an address without a host to mean loopback, not every interface.
func listen(address string) (net.Listener, error) {
	name, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	return net.Listen("tcp", net.JoinHostPort(cmp.Or(name, "127.0.0.1"), port))
}
