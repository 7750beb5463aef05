// Package text holds the small jobs on text that many packages share: reading a
// person's file, cutting a text or a list to size, splitting a name into words,
// guessing at a typo, and telling which characters a reader cannot see.
package text

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Clip cuts a text to limit characters. It marks the cut with an ellipsis, by
// which a secret that was cut short is still found.
func Clip(s string, limit int) string {
	if len(s) <= limit || utf8.RuneCountInString(s) <= limit {
		return s
	}
	return fmt.Sprintf("%.*s…", limit, s)
}

// ClipBytes is [Clip] for a limit in bytes. It splits no character.
func ClipBytes(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return s[:RuneStart(s, limit)] + "…"
}

// RuneStart returns where the character starts that has the byte s[i].
func RuneStart(s string, i int) int {
	for i > 0 && i < len(s) && !utf8.RuneStart(s[i]) {
		i--
	}
	return i
}

// ClipLines keeps the first lines of a text, whole.
func ClipLines(s string, most int) string {
	lines := strings.SplitN(s, "\n", most+1)
	if len(lines) > most {
		lines[most] = "…"
	}
	return strings.Join(lines, "\n")
}

// List joins the first few items and counts the rest: "a, b and 3 more".
func List(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
