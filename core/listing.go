package core

import (
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

const maxToolName = 128

func checkName(name string) error {
	if !isName(name, maxToolName) {
		return fmt.Errorf("invalid name: use 1 to %d ASCII letters, digits, hyphens, underscores and dots", maxToolName)
	}
	return nil
}

func isName(s string, maxLength int) bool {
	isOther := func(r rune) bool {
		isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !isAlphanumeric && r != '_' && r != '-' && r != '.'
	}
	return s != "" && len(s) <= maxLength && !strings.ContainsFunc(s, isOther)
}

// titleOf turns "Notes" and "find-notes" into "Notes: Find Notes".
func titleOf(prefix, name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	title := strings.Join(words, " ")
	if title == "" {
		title = name
	}
	if prefix == "" {
		return title
	}
	return prefix + ": " + title
}

// completeMeta returns a copy of a tool's _meta that names its user interface, if
// it has one, in both the nested and the flat form: hosts read one or the other.
func completeMeta(meta mcp.Meta) (mcp.Meta, error) {
	const flatKey, nestedKey = "ui/resourceUri", "resourceUri"
	meta, err := copyMeta(meta)
	if err != nil {
		return nil, err
	}
	ui, isObject := meta["ui"].(map[string]any)
	switch flat, nested := meta[flatKey], ui[nestedKey]; {
	case flat == nil && nested != nil:
		meta[flatKey] = nested
	case flat == nil || nested != nil:
	case isObject:
		ui[nestedKey] = flat
	case meta["ui"] == nil:
		meta["ui"] = map[string]any{nestedKey: flat}
	default:
		return nil, errors.New("_meta.ui must be an object")
	}
	return meta, nil
}

// copyMeta returns a deep copy of meta as plain JSON values. It fails here on what
// would otherwise fail the whole response when the SDK encodes it.
func copyMeta(meta mcp.Meta) (plain mcp.Meta, err error) {
	if len(meta) == 0 {
		return nil, nil
	}
	defer catch(&err)
	tree, err := jsontree.Marshal(meta)
	if err != nil {
		return nil, fmt.Errorf("_meta: %w", err)
	}
	err = tree.Unmarshal(&plain)
	return plain, err
}
