package contract

import "encoding/json"

// A Method is a request that a sample call can make.
type Method string

// The methods of sample calls.
const (
	CallTool     Method = "tools/call"
	GetPrompt    Method = "prompts/get"
	ReadResource Method = "resources/read"
)

// A Call is one sample request with the server's answer.
type Call struct {
	Method Method
	// Name is the name of the tool or prompt, or the URI of the resource.
	Name string
	// Label tells apart several calls with one Name.
	Label string
	// Arguments is the object as the user wrote it, or nil for none.
	Arguments json.RawMessage
	// Sent is Arguments with the values taken from earlier results filled
	// in. Goldens do not record it.
	Sent json.RawMessage
	// WantError marks a call that the user expects to fail.
	WantError bool
	// Shape marks a call whose golden holds keys and types, and no values.
	Shape bool

	Answer
	// Again is the answer to an immediate repeat, if one was made.
	Again *Answer
	// Exchanges are the requests that the call made to upstream APIs.
	Exchanges []Exchange
}

// ID names the call to a person: its name, then a dot and its label.
func (c Call) ID() string {
	if c.Label == "" {
		return c.Name
	}
	return c.Name + "." + c.Label
}

// An Answer is how a request ended. Exactly one of Result, Error and Failure is set.
type Answer struct {
	// Questions are those that the server asked on the way, if the user scripted answers.
	Questions []Question
	// Result is the JSON-RPC result, whatever its resultType.
	Result json.RawMessage
	// Error is the JSON-RPC error object.
	Error json.RawMessage
	// Failure says why there was no answer: a panic with its stack, a
	// deadline, or the server's death. Its first line is a summary.
	Failure string
}

// Failed reports whether the request was refused, went unanswered, or gave a
// result marked isError.
func (a Answer) Failed() bool {
	var result map[string]json.RawMessage
	if json.Unmarshal(a.Result, &result) != nil {
		return true
	}
	return string(result["isError"]) == "true"
}
