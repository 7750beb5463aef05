package zerovalue

import "github.com/mcpsnap/mcpsnap/contract"

var (
	zeroValue = &contract.Rule{
		ID: "output-zero-value", Check: contract.CheckCompatibility, Severity: contract.Error,
		Reason: "Whenever the handler leaves the field empty, the result breaks the output schema, and the server or the client fails the call.",
		Fix:    "Send [] or {} in place of null, or make the field optional and leave it out.",
	}
	wrongEncoding = &contract.Rule{
		ID: "output-encoding", Check: contract.CheckCompatibility, Severity: contract.Error,
		Reason: "What the Go type encodes to is not what the output schema describes, so the server or the client fails each call that sends it.",
		Fix:    "Change the schema or the Go type so that they agree.",
	}
)

// Rules returns the rules of [Check].
func Rules() []*contract.Rule { return []*contract.Rule{zeroValue, wrongEncoding} }

// Covers gives the IDs of the rules that one of these describes better.
func Covers() map[*contract.Rule][]string {
	return map[*contract.Rule][]string{wrongEncoding: {"output-bytes"}}
}
