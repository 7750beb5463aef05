package text

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest is the length in bytes past which a name is nobody's typo.
const longest = 200

// Hint returns the tail of a message that suggests the known name nearest to a
// mistyped one, such as `; did you mean "budget"?`. It is empty if none is near.
func Hint(typed string, known []string) string {
	fold := strings.NewReplacer("_", "", "-", "")
	typed = fold.Replace(strings.ToLower(typed))
	best, bound := "", 2+len(typed)/3
	for _, name := range known {
		if len(typed) > longest || len(name) > longest {
			continue
		}
		folded := fold.Replace(strings.ToLower(name))
		distance := levenshtein.ComputeDistance(typed, folded)
		if abbreviates(typed, folded) || abbreviates(folded, typed) {
			distance = min(distance, 2)
		}
		if distance < bound && distance < len(folded) {
			best, bound = name, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// abbreviates reports whether short is a part of long, as "args" is of "arguments".
func abbreviates(short, long string) bool {
	short = strings.TrimSuffix(short, "s")
	return len(short) >= 3 && strings.Contains(long, short)
}
