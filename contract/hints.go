package contract

// A Hint is one of the four booleans in a tool's annotations.
type Hint struct {
	Key string
	// Default is what the spec has clients assume when the hint is left out.
	// For every hint it is also the riskier of the two values.
	Default bool
}

// The hints that the spec defines.
var (
	ReadOnlyHint    = Hint{"readOnlyHint", false}
	DestructiveHint = Hint{"destructiveHint", true}
	IdempotentHint  = Hint{"idempotentHint", false}
	OpenWorldHint   = Hint{"openWorldHint", true}
)

// Hints returns the four hints, in the spec's order.
func Hints() [4]Hint {
	return [4]Hint{ReadOnlyHint, DestructiveHint, IdempotentHint, OpenWorldHint}
}
