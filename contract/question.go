package contract

import "encoding/json"

// A Question is what a server asked of the client in the course of a call: a
// request for elicitation, sampling or roots, on any protocol version.
type Question struct {
	// Method is that of the request, such as "elicitation/create".
	Method string
	Params json.RawMessage
	// Answer is the client's result, or nil if the user had scripted none.
	Answer json.RawMessage
}
