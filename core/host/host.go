// Package host is the contract between an MCP server and a host that serves
// it, perhaps beside others, to callers who bring a bearer token.
//
// The server supplies a [Constructor] and a [Validator], which is often a
// [Probe]. The host puts both behind a [Gate], which answers 401, 403 or 503
// unless the token is valid. The gate's parts can be used alone: [Cached],
// [Challenge] and [IsTransient].
//
// No error that this package returns, and nothing that it logs or sends to a
// client, holds a token.
package host

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Constructor builds a server that acts with one caller's credentials. Over
// stateless HTTP it runs for every request, so it should do no I/O.
type Constructor func(Credentials) (*mcp.Server, error)

// A Validator judges credentials. It returns an error for anything that is no
// verdict on the token, such as an outage; a verdict beside an error is
// ignored.
//
// It is called concurrently. Callers with the same credentials may share one
// answer, so the verdict must not depend on the values in ctx.
type Validator func(ctx context.Context, creds Credentials) (Verdict, error)

// A Verdict is what a [Validator] says of a token. The zero Verdict is no
// verdict, and admits nobody.
type Verdict int

// The verdicts.
const (
	Valid     Verdict = iota + 1 // the token may be used
	Invalid                      // it is unknown, expired or revoked
	Forbidden                    // it is real, but lacks the scope or the rights
)

// String returns "valid", "invalid" or "forbidden", and Verdict(N) for any
// other value.
func (v Verdict) String() string {
	switch v {
	case Valid:
		return "valid"
	case Invalid:
		return "invalid"
	case Forbidden:
		return "forbidden"
	}
	return fmt.Sprintf("Verdict(%d)", int(v))
}

// known reports whether v is one of the three verdicts.
func (v Verdict) known() bool {
	return v == Valid || v == Invalid || v == Forbidden
}
