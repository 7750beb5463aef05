package config

import (
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking"
)

// SpellMasks returns the line of a config that makes masks.
func SpellMasks(masks []masking.Mask) string {
	var items []string
	for _, m := range masks {
		key, text := masking.Parts(m)
		if key != "" {
			text = "{" + key + ": " + jsonv.NewString(text).String() + "}"
		}
		items = append(items, text)
	}
	return "masks: [" + strings.Join(items, ", ") + "]"
}
