package core

import (
	"errors"
	"math/bits"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Hints tell clients the worst that a tool can do. A tool has exactly one of
// ReadOnly, Additive and Destructive, and Idempotent and OpenWorld at will.
type Hints uint8

const (
	// ReadOnly tools change nothing.
	ReadOnly Hints = 1 << iota
	// Additive tools create things, and never overwrite or remove any.
	Additive
	// Destructive tools may overwrite or remove things.
	Destructive
	// Idempotent tools have no further effect when a call is repeated.
	Idempotent
	// OpenWorld tools reach an open set of things, as a web search does.
	OpenWorld
)

func (h Hints) check() error {
	switch bits.OnesCount8(uint8(h & (ReadOnly | Additive | Destructive))) {
	case 0:
		return errors.New("missing hints: set one of ReadOnly, Additive and Destructive")
	case 1:
		return nil
	default:
		return errors.New("contradictory hints: set only one of ReadOnly, Additive and Destructive")
	}
}

// annotations states all four hints, as two of the protocol's defaults are true.
func (h Hints) annotations(title string) *mcp.ToolAnnotations {
	destructive, openWorld := h&Destructive != 0, h&OpenWorld != 0
	return &mcp.ToolAnnotations{
		Title:           title,
		ReadOnlyHint:    h&ReadOnly != 0,
		DestructiveHint: &destructive,
		IdempotentHint:  h&Idempotent != 0,
		OpenWorldHint:   &openWorld,
	}
}
