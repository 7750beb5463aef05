package schema

import (
	"errors"
	"fmt"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A validation may evaluate baseSteps subschemas, and stepsPerValue more for
// each value in the instance. References can multiply the work without bound.
const (
	baseSteps     = 100_000
	stepsPerValue = 200
)

// A pattern may take patternTimeout over one string. In one validation, all may
// take baseMatchTime, and matchTimePerValue more for each value in the instance.
const (
	patternTimeout    = time.Second
	baseMatchTime     = 2 * time.Second
	matchTimePerValue = 100 * time.Microsecond
)

// The library's time grows faster than the schema in three ways.
const (
	maxSubschemas = 20_000
	maxLevels     = 200_000 // the depths of all subschemas, added up
	maxChain      = 256     // subschemas that lead to one another at one value
)

var (
	errTooManySteps = errors.New("its references multiply past the limit of validation steps")
	errOversized    = fmt.Errorf("a number is past the limit of %d digits", jsonv.MaxDigits)
)

// excess returns an error if the schema is too much for the library to compile
// or to evaluate.
func (d *Doc) excess() error {
	if _, oversized := measure(d.Root); oversized {
		return errOversized
	}
	subschemas, levels := 0, 0
	d.Walk(func(n *Node) bool {
		subschemas, levels = subschemas+1, levels+n.depth
		return true
	})
	if subschemas > maxSubschemas {
		return fmt.Errorf("the schema has %d subschemas, past the limit of %d", subschemas, maxSubschemas)
	}
	if levels > maxLevels {
		return fmt.Errorf("the depths of its subschemas add up to %d, past the limit of %d", levels, maxLevels)
	}
	if _, longest := d.chains(); longest > maxChain {
		return fmt.Errorf("its references form a chain of %d subschemas, past the limit of %d", longest, maxChain)
	}
	return nil
}

// measure counts the values in v, and looks for a number too large to use.
func measure(v *jsonv.Value) (size int, oversized bool) {
	v.Walk(func(_ []string, inner *jsonv.Value) {
		size++
		oversized = oversized || inner.Oversized()
	})
	return size, oversized
}
