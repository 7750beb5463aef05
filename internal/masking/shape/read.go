package shape

import (
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// Choices returns the values that one value of a written shape stands for: one of each type.
func Choices(v *jsonv.Value) []*jsonv.Value {
	if choices := v.Get(anyOfKey); choices != nil {
		return choices.Items()
	}
	return []*jsonv.Value{v}
}

// Member returns the name in a key of a written shape, and whether only some objects have it.
func Member(key string) (name string, optional bool) { return strings.CutSuffix(key, optionalSuffix) }
