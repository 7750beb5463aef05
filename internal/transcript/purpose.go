package transcript

// A Purpose says why something was sent, in words that a message can use for it.
type Purpose string

// What every capture sends.
const (
	Handshake Purpose = "the handshake"
	Listing   Purpose = "a listing"
	Sample    Purpose = "a sample call"
	GivingUp  Purpose = "the cancellation of an open request"
	// Fence follows a notification or a silence, to see that the server still answers.
	Fence Purpose = "a request that it had answered before"
	// Retry is a second initialize on one connection, or the listing after it. A
	// server may refuse them.
	Retry Purpose = "a second initialize"
)

// The questions, which follow the sample calls.
const (
	Ping                Purpose = "a ping"
	StringID            Purpose = "a request whose id is a string"
	ZeroID              Purpose = "a request whose id is 0"
	Declared            Purpose = "a request that its capabilities offer"
	Undeclared          Purpose = "a request that its capabilities do not offer"
	UnknownTool         Purpose = "a call of an unknown tool"
	UnknownPrompt       Purpose = "a request for an unknown prompt"
	UnknownResource     Purpose = "a request for an unknown resource"
	UnknownMethod       Purpose = "a request with an unknown method"
	UnknownVersion      Purpose = "a request in an unknown protocol version"
	UnknownNotification Purpose = "an unknown notification"
	LateCancellation    Purpose = "the cancellation of a request that has ended"
	NoArguments         Purpose = "a call that leaves arguments out"
	NoParams            Purpose = "a request that leaves params out"
	Overlap             Purpose = "two requests at once"
	// Fetch reads a resource or gets a prompt that no sample call does.
	Fetch Purpose = "a request for what it offers"
)

// The questions that only HTTP has.
const (
	Stream        Purpose = "a GET for the event stream"
	ForeignOrigin Purpose = "a request from a foreign Origin"
	WrongHeader   Purpose = "a request whose Mcp-Method header is not its method"
	NoToken       Purpose = "a request without Authorization"
	Metadata      Purpose = "a GET for its resource metadata"
	Ending        Purpose = "the end of a session"
	EndedSession  Purpose = "a request in a session that DELETE has ended"
)
