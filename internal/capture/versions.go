package capture

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

const (
	firstModern        = transcript.FirstModern
	firstVersionHeader = "2025-06-18"
	lastLegacy         = "2025-11-25"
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

// refusesVersion reports whether err is how a server says that it does not speak
// the version that initialize asked for.
func refusesVersion(err error, onlyModern bool) bool {
	if _, ok := as[versionError](err); ok {
		return true
	}
	if hasCode(err, mcp.CodeUnsupportedProtocolVersion) || offeredIn(err) != nil || mentions(err, "version") {
		return true
	}
	// To a server that is modern only, initialize is an unknown method with
	// the wrong params and headers, and the spec lets it say any of that.
	refusal, ok := as[*httpError](err)
	return onlyModern && (ok && refusal.status == http.StatusBadRequest ||
		hasCode(err, jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidParams, jsonrpc.CodeInvalidRequest, mcp.CodeHeaderMismatch))
}
