package transcript

import (
	"cmp"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// Capture follows these URIs, and the protocol check looks up what it found.

// AppURI returns the resource in which an MCP Apps host shows a tool, or "".
func AppURI(tool *jsonv.Value) string {
	meta := tool.Get("_meta")
	return cmp.Or(meta.Get("ui").Get("resourceUri").Text(), meta.Get("ui/resourceUri").Text())
}

// Links returns the URIs of the resource links in the result of a tool or prompt.
func Links(result *jsonv.Value) (uris []string) {
	blocks := result.Get("content").Items()
	for _, message := range result.Get("messages").Items() {
		blocks = append(blocks, message.Get("content"))
	}
	for _, block := range blocks {
		if block.Get("type").Text() == "resource_link" {
			uris = append(uris, block.Get("uri").Text())
		}
	}
	return uris
}

// MetadataURL returns the resource_metadata of the response's challenge, or "".
func (r *Response) MetadataURL() string {
	_, value, _ := strings.Cut(strings.Join(r.Header.Values("WWW-Authenticate"), ","), "resource_metadata=")
	if quoted, ok := strings.CutPrefix(value, `"`); ok {
		value, _, _ = strings.Cut(quoted, `"`)
		return value
	}
	value, _, _ = strings.Cut(value, ",")
	return strings.TrimSpace(value)
}
