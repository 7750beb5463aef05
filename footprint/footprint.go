// Package footprint measures what a server's tools and instructions take of a
// model's context, finds what is wasted, and holds the total to a budget.
//
// Counts are exact for OpenAI's encodings, and need no network. For other
// models they are estimates, unless you bring a [Counter] of your own.
package footprint

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/budget"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

type (
	// A Counter counts the tokens in a text, with its method Count(string) int.
	// The functions here call it from one goroutine at a time, and take nil for
	// o200k_base. Goldens record the result of its method Name() string, if it
	// has one, and else "custom".
	Counter = tokens.Counter
	// A CounterFunc is a func(text string) int that serves as a [Counter].
	CounterFunc = tokens.CounterFunc
	// A Measurement is what a server costs: Tools, Instructions, their Total, and PerTool.
	Measurement = tokens.Measurement
	// A ToolCost is the Total of one tool, and that of its Description, Input and Output.
	ToolCost = tokens.ToolCost
	// Wasted is one thing that is unused or repeated: its Kind, Name, Places and Tokens.
	Wasted = tokens.Wasted
	// A WasteKind is a way in which a tool list spends tokens for nothing.
	WasteKind = tokens.WasteKind
	// Options are what [Check] holds a server to: a Budget, or else the counts
	// that are Recorded in goldens, against today's Lines.
	Options = budget.Options
)

// The kinds of waste.
const (
	UnusedDefinition    = tokens.UnusedDefinition
	RestatedName        = tokens.RestatedName
	GeneratedPattern    = tokens.GeneratedPattern
	DuplicateDefinition = tokens.DuplicateDefinition
	RepeatedDefinition  = tokens.RepeatedDefinition
	RepeatedSchema      = tokens.RepeatedSchema
	RepeatedDescription = tokens.RepeatedDescription
)

// Encoding returns the counter for "o200k_base", which "" also names, or for
// "cl100k_base". It is safe for concurrent use, and costs nothing until it counts.
func Encoding(name string) (Counter, error) { return tokens.Encoding(name) }

// Measure counts the tools and instructions of s, without icons and app-only tools.
func Measure(s *contract.Snapshot, c Counter) Measurement { return tokens.Measure(check.NewPass(s), c) }

// Lines counts only what tokens.tsv records: each tool, and the instructions.
func Lines(s *contract.Snapshot, c Counter) contract.Tokens { return tokens.Lines(check.NewPass(s), c) }

// Waste returns what is unused or repeated in the tools of s, costliest first.
func Waste(s *contract.Snapshot, c Counter) []Wasted { return tokens.Waste(check.NewPass(s), c) }

// Rules returns the rules of the token-budget check.
func Rules() []*contract.Rule { return budget.New(Measurement{}, Options{}).Rules }

// Check returns the faults of s, given its measurement.
func Check(s *contract.Snapshot, m Measurement, opts Options) []contract.Finding {
	return budget.New(m, opts).On(s)
}
