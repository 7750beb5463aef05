package config

import (
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// MaskParts returns the key by which users write a mask, and its text. A
// ready-made mask has no key.
func MaskParts(m store.Mask) (key, text string) {
	switch {
	case m.Path != "":
		return "path", m.Path
	case m.Pattern != "":
		return "pattern", m.Pattern
	case m.Unordered != "":
		return "unordered", m.Unordered
	}
	return "", m.Preset
}

// SpellMasks returns the line of a config that makes masks.
func SpellMasks(masks []store.Mask) string {
	var items []string
	for _, m := range masks {
		key, text := MaskParts(m)
		if key != "" {
			text = "{" + key + ": " + jsonv.NewString(text).String() + "}"
		}
		items = append(items, text)
	}
	return "masks: [" + strings.Join(items, ", ") + "]"
}
