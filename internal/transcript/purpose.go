package transcript

// A Purpose says why something was sent, in words that can follow "after".
type Purpose string

// What every capture sends.
const (
	Handshake Purpose = "the handshake"
	Listing   Purpose = "a listing"
	Sample    Purpose = "a sample call"
	GivingUp  Purpose = "the cancellation of a request that timed out"
	// Fence follows a notification or a silence, to see that the server still answers.
	Fence Purpose = "a request that it had answered before"
	// Retry is a second initialize on one connection, which a server may refuse.
	Retry Purpose = "a second initialize"
)
