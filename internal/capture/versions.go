package capture

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

const (
	firstModern = transcript.FirstModern
	lastLegacy  = "2025-11-25"
)

// Protocols returns the protocol versions that a capture speaks, newest first.
func Protocols() []string {
	return []string{firstModern, lastLegacy, "2025-06-18", "2025-03-26", "2024-11-05"}
}

func modern(version string) bool { return transcript.Modern(version) }

// newest returns the newest of the offered versions that we speak, or "".
func newest(offered []string) string {
	for _, version := range Protocols() {
		if slices.Contains(offered, version) {
			return version
		}
	}
	return ""
}

// before returns those of the versions that are older than limit.
func before(limit string, versions []string) []string {
	return slices.DeleteFunc(versions, func(v string) bool { return v >= limit })
}

// versionList reads an array of versions, and gives nil for anything else.
func versionList(array json.RawMessage) (versions []string) {
	if json.Unmarshal(array, &versions) != nil {
		return nil
	}
	return versions
}

// offeredIn returns the versions that a refusal names as supported.
func offeredIn(err error) []string {
	refusal, ok := as[*rpcError](err)
	if !ok {
		return nil
	}
	return versionList(refusal.value.Get("data").Get("supported").Raw())
}

// A versionError says that the server offers only versions that we do not speak.
type versionError struct{ offered string }

func (e versionError) Error() string {
	return fmt.Sprintf("the server offers protocol version %s, which mcpsnap does not speak", e.offered)
}

// ListPrevious lists the tools of a second, fresh server on the protocol
// version before current, or on a still older one if the server asks for that.
// It returns nil, and no error, if the server speaks no earlier version.
// [Options.Protocol] plays no part.
//
// For a [Pipe] it waits until any open session is closed.
func ListPrevious(ctx context.Context, t Target, o Options, current string) (*contract.Snapshot, error) {
	for version := newest(before(current, Protocols())); version != ""; {
		snap, err := listOn(ctx, t, o, version, current)
		if !refusesVersion(err, current) {
			if err != nil {
				err = withDetail(fmt.Errorf("on protocol version %s: %w", version, err),
					"This second session compares protocol versions. If the server takes only one, pin the version.")
			}
			return snap, err
		}
		version = newest(before(version, offeredIn(err)))
	}
	return nil, nil
}

// listOn asks for a legacy version, and lists the tools if the server agrees on
// any that is older than current.
func listOn(ctx context.Context, t Target, o Options, version, current string) (*contract.Snapshot, error) {
	s, err := newSession(t, o)
	if err != nil {
		return nil, err
	}
	progress := s.opts.Progress
	s.opts.Progress = func(waitingFor string) { progress(waitingFor + ", again on protocol version " + version) }
	if err := s.openLegacy(ctx, version); err != nil {
		return nil, handshakeError{err}
	}
	defer s.Close() //nolint:errcheck // The listing is whole, however the server ends.
	if s.protocol >= current {
		return nil, nil
	}
	snap := s.identity()
	if snap.Tools, err = s.listTools(ctx); err != nil {
		return nil, err
	}
	return snap, nil
}

// A handshakeError is a failure before anything was listed.
type handshakeError struct{ error }

func (e handshakeError) Unwrap() error { return e.error }

// refusesVersion reports whether err is how a server that speaks current says
// that it does not speak an earlier version.
func refusesVersion(err error, current string) bool {
	if _, ok := as[handshakeError](err); !ok {
		return false
	}
	if _, ok := as[versionError](err); ok {
		return true
	}
	if hasCode(err, mcp.CodeUnsupportedProtocolVersion) || offeredIn(err) != nil || mentions(err, "version") {
		return true
	}
	// To a server that is modern only, initialize is an unknown method with
	// the wrong params and headers, and the spec lets it say any of that.
	refusal, ok := as[*httpError](err)
	return modern(current) && (ok && refusal.status == http.StatusBadRequest ||
		hasCode(err, jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidParams, jsonrpc.CodeInvalidRequest, mcp.CodeHeaderMismatch))
}
