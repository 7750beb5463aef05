package host_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/host"
)

// One server, built for each caller, behind a token check against its API.
func Example() {
	api := httptest.NewServer(http.HandlerFunc(me))
	defer api.Close()

	newServer := func(host.Credentials) (*mcp.Server, error) {
		return mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1.0.0"}, nil), nil
	}
	gate := host.Gate{
		Validate: host.Probe{BaseURL: api.URL, Path: "/me"}.Validate,
		Cache:    host.CacheOptions{TTL: time.Minute},
	}
	site := httptest.NewServer(gate.Handler(newServer, nil))
	defer site.Close()

	for _, token := range []string{"writer-token", "reader-token", "stale-token"} {
		req, err := http.NewRequest(http.MethodPost, site.URL, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
		if err != nil {
			log.Panic(err)
		}
		req.Header.Set("Authorization", "Bearer "+token)
		req.Header.Set("Content-Type", "application/json")
		req.Header.Set("Accept", "application/json, text/event-stream")
		resp, err := site.Client().Do(req)
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(token, resp.StatusCode, resp.Header.Values("WWW-Authenticate"))
		_ = resp.Body.Close()
	}
	// Output:
	// writer-token 200 []
	// reader-token 403 [Bearer error="insufficient_scope"]
	// stale-token 401 [Bearer error="invalid_token"]
}

// me stands in for an API's "who am I" resource.
func me(w http.ResponseWriter, r *http.Request) {
	switch r.Header.Get("Authorization") {
	case "Bearer writer-token":
		w.WriteHeader(http.StatusOK)
	case "Bearer reader-token":
		w.WriteHeader(http.StatusForbidden)
	default:
		w.WriteHeader(http.StatusUnauthorized)
	}
}

// Some APIs answer 403 to a rate limit, which is no verdict on the token.
func ExampleProbe_classify() {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(http.StatusForbidden)
	}))
	defer api.Close()

	probe := host.Probe{
		BaseURL: api.URL,
		Path:    "/me",
		Classify: func(header http.Header, _ []byte) host.Verdict {
			if header.Get("Retry-After") != "" {
				return 0
			}
			return host.Forbidden
		},
	}
	_, err := probe.Validate(context.Background(), host.Credentials{Token: "writer-token"})
	fmt.Println(err)
	// Output: host: token check answered 403 Forbidden
}

func ExampleChallenge_Header() {
	challenge := host.Challenge{
		Scopes:           []string{"notes:write"},
		ResourceMetadata: "https://example.com/.well-known/oauth-protected-resource",
	}
	fmt.Println(challenge.Header(host.Forbidden))
	// Output: Bearer error="insufficient_scope", scope="notes:write", resource_metadata="https://example.com/.well-known/oauth-protected-resource"
}
