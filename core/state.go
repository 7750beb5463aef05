package core

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// Between the runs of one call, the client carries its questions and answers as
// requestState, so that the server need keep nothing. The client could change them
// or bring them to another call, so they are signed together with the tool, the
// arguments and the caller. They are not encrypted: it gave the answers itself.

const (
	stateLifetime  = 15 * time.Minute
	minStateKeyLen = 32
)

var (
	errForeignState = errors.New("the answer does not belong to this call, or was meant for another instance of the server; call the tool again")
	errExpiredState = errors.New("the answer came too late; call the tool again")
)

// processKey stands in for a missing Registrar.StateKey.
var processKey = sync.OnceValue(func() []byte { return []byte(rand.Text() + rand.Text()) })

type state struct {
	Expires int64      `json:"expires"`
	History []exchange `json:"history"`
}

func sealState(key []byte, req *mcp.CallToolRequest, history []exchange) string {
	data, _ := json.Marshal(state{time.Now().Add(stateLifetime).Unix(), history}) // cannot fail: the answers were read from JSON
	payload := base64.RawURLEncoding.EncodeToString(data)
	return payload + "." + signature(key, req, payload)
}

// openState returns the history in the request's state, which has at least one question.
func openState(key []byte, req *mcp.CallToolRequest) ([]exchange, error) {
	payload, signed, _ := strings.Cut(req.Params.RequestState, ".")
	if !hmac.Equal([]byte(signed), []byte(signature(key, req, payload))) {
		return nil, errForeignState
	}
	var s state
	if data, err := base64.RawURLEncoding.DecodeString(payload); err != nil || json.Unmarshal(data, &s) != nil || len(s.History) == 0 {
		return nil, errForeignState
	}
	if time.Now().Unix() > s.Expires {
		return nil, errExpiredState
	}
	return s.History, nil
}

func signature(key []byte, req *mcp.CallToolRequest, payload string) string {
	if len(key) == 0 {
		key = processKey()
	}
	// By their identity, since a client may spell the same arguments in another way.
	arguments, _ := parseObject(req.Params.Arguments, new(jsontree.Report))
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(digest([]string{"core.Ask", req.Params.Name, arguments.Identity(), caller(req), payload})))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// caller tells one caller from another. The header comes first, because it is the
// same in every instance of the server, and the UserID from a host.Gate is not.
func caller(req *mcp.CallToolRequest) string {
	switch extra := req.Extra; {
	case extra == nil:
		return ""
	case extra.Header.Get("Authorization") == "" && extra.TokenInfo != nil:
		return extra.TokenInfo.UserID
	default:
		return extra.Header.Get("Authorization")
	}
}

// digest returns a hash of a value that marshals to JSON.
func digest(value any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(value)
	return base64.RawURLEncoding.EncodeToString(hash.Sum(nil))
}
