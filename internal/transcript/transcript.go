// Package transcript holds what a live capture saw beyond the contract: the
// messages that went each way, the facts of HTTP, and how the server took the
// questions that real clients ask. Capture fills it and judges nothing; the
// protocol check judges it and talks to no server.
//
// Its text is not redacted. It may leave a run only inside findings, and a text
// that is cut must end in "…".
package transcript

import (
	"encoding/json"
	"net/http"

	"github.com/mcpsnap/mcpsnap/contract"
)

// FirstModern is the first protocol version that puts the handshake's content
// into every request. The legacy versions before it start with initialize.
const FirstModern = "2026-07-28"

// Modern reports whether a version is FirstModern or later.
func Modern(version string) bool { return version >= FirstModern }

// A Transcript covers every connection of one capture. The zero value is that
// of a server that was read from files.
type Transcript struct {
	// Relisted is a second listing of the tools, from the same connection.
	Relisted []contract.Tool
	// Exchanges are what was sent, in the order in which each ended.
	Exchanges []Exchange
	// Unasked are the messages that answered no open request. Of very many, only
	// the first are kept.
	Unasked []Message
	// Slips are the further faults that capture passed over, each once.
	Slips []Slip
	// Lingered says that a command had to be stopped, well after its stdin was closed.
	Lingered bool
}

// An Exchange is one request or notification, and what came of it.
type Exchange struct {
	Purpose Purpose
	// Protocol is the version that it was sent in. It is empty for initialize.
	Protocol string
	// Method is that of JSON-RPC, or else that of HTTP. Name is the tool, prompt
	// or URI that it was about, if any.
	Method, Name string
	// Request is the whole message.
	Request json.RawMessage

	// Answer is the whole response with nothing inside its result, or nil.
	Answer json.RawMessage
	// Result is the result. A list in it is emptied, unless it is Undeclared. A
	// very large one of a sample tool call is left to the snapshot.
	Result json.RawMessage
	// HTTP is nil on other transports, and if there was no response.
	HTTP *Response
	// Failure says why a request has no Answer. Its first line is a summary.
	Failure string
	// Ignored says that the server left it unanswered, and answered the next.
	// Fatal says that from then on the server answered nothing, or had gone.
	// Garbled says that HTTP gave a success, with something other than the answer.
	Ignored, Fatal, Garbled bool
	// Limited says that the server's rate limit refused a question.
	Limited bool

	// Sent and Ended are moments on the clock of [Message.At].
	Sent, Ended int64
}

// A Response is what HTTP made of a request.
type Response struct {
	Status int
	Header http.Header
	// Body is the start of a body that was not read as messages.
	Body string
}

// A Message is a notification, a request or a stray answer from the server.
type Message struct {
	// Protocol is empty until one is agreed.
	Protocol string
	// Raw is the whole message, with nothing inside any result.
	Raw json.RawMessage
	// Repeated marks a second answer to a request.
	Repeated bool
	// Aside marks one from the HTTP stream that belongs to no request, whose
	// order among the other messages is a matter of chance.
	Aside bool
	// At counts the events of the capture that came before it.
	At int64
}

// A Slip is a fault that no one message shows.
type Slip int

// The slips.
const (
	Batch           Slip = iota // an array of messages, which nothing asked for
	NotUTF8                     // bytes that are not UTF-8
	ByteOrderMark               // before a JSON body
	UnfinishedEvent             // a last event with no blank line after it
	EmptyCursor                 // "" as the end of a list
)
