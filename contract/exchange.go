package contract

import (
	"encoding/json"
)

// An Exchange is one HTTP request that a server sent to an API that it wraps,
// with the response. It holds no credentials.
type Exchange struct {
	// Upstream is the user's name for the API.
	Upstream string
	// Method and Path, with Upstream, make the endpoint. The path has no query.
	Method, Path string
	// Request is an object with the rest of the request: "query", "headers",
	// and a body under one of "json", "form", "parts", "text" and "base64".
	Request json.RawMessage
	// Response is an object of "status", "headers" and a body. It is nil if
	// none was recorded.
	Response json.RawMessage
}

// Endpoint names the request to a person, as in "GET /issues".
func (e Exchange) Endpoint() string { return e.Method + " " + e.Path }
