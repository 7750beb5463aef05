package text

import "testing"

func TestHint(t *testing.T) {
	for typed, want := range map[string]string{
		"bugdet":      `; did you mean "budget"?`,
		"read_only":   `; did you mean "readOnlyHint"?`,
		"environment": `; did you mean "env"?`,
		"colour":      "",
		"x":           "",
	} {
		if got := Hint(typed, []string{"env", "budget", "readOnlyHint", "y"}); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}
