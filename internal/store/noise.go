package store

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// This file takes out what changes while the contract stays the same.

// without returns an object less the members that drop picks, and any other
// value as it is.
func without(v *jsonv.Value, drop func(jsonv.Member) bool) *jsonv.Value {
	if !slices.ContainsFunc(v.Members(), drop) {
		return v
	}
	return jsonv.NewObject(slices.DeleteFunc(slices.Clone(v.Members()), drop)...)
}

// edit returns v with one member passed through f, if v has that member.
func edit(v *jsonv.Value, key string, f func(*jsonv.Value) *jsonv.Value) *jsonv.Value {
	if old := v.Get(key); old != nil {
		if edited := f(old); edited != old {
			return v.With(key, edited)
		}
	}
	return v
}

func replaceWith(text string) func(*jsonv.Value) *jsonv.Value {
	return func(*jsonv.Value) *jsonv.Value { return jsonv.NewString(text) }
}

func isEmpty(v *jsonv.Value) bool {
	return v.Kind() == jsonv.Null || v.Kind() == jsonv.Object && len(v.Members()) == 0
}

// denoiseCapabilities drops the members that say the same as their absence,
// which SDKs spell out or not from one protocol version to the next.
func denoiseCapabilities(capabilities *jsonv.Value) *jsonv.Value {
	for _, feature := range []string{"tools", "prompts", "resources"} {
		capabilities = edit(capabilities, feature, func(flags *jsonv.Value) *jsonv.Value {
			return without(flags, func(m jsonv.Member) bool {
				return (m.Key == "listChanged" || m.Key == "subscribe") && (m.Value.IsFalse() || m.Value.Kind() == jsonv.Null)
			})
		})
	}
	return without(capabilities, func(m jsonv.Member) bool {
		return m.Value.Kind() == jsonv.Null || (m.Key == "experimental" || m.Key == "extensions") && isEmpty(m.Value)
	})
}

// denoiseEntry hides when a resource, or a block of content, was last modified.
func denoiseEntry(entry *jsonv.Value) *jsonv.Value {
	return edit(entry, "annotations", func(annotations *jsonv.Value) *jsonv.Value {
		return edit(annotations, "lastModified", replaceWith("<timestamp>"))
	})
}

// denoiseResult drops the protocol's own members from a result, and sums up its
// binary content. A result that is not complete keeps its resultType.
func denoiseResult(result *jsonv.Value) *jsonv.Value {
	result = edit(result, "_meta", func(meta *jsonv.Value) *jsonv.Value { return without(meta, isProtocolMeta) })
	result = edit(result, "requestState", replaceWith("<opaque>"))
	result = without(result, func(m jsonv.Member) bool {
		switch m.Key {
		case "resultType":
			return m.Value.Text() == "complete"
		case "isError":
			return m.Value.IsFalse()
		case "_meta":
			return isEmpty(m.Value)
		}
		return m.Key == "ttlMs" || m.Key == "cacheScope"
	})
	return editBlocks(result, func(block *jsonv.Value) *jsonv.Value {
		if kind := block.Get("type").Text(); kind == "image" || kind == "audio" {
			block = edit(block, "data", summariseBinary)
		}
		return edit(denoiseEntry(block), "blob", summariseBinary)
	})
}

func isProtocolMeta(m jsonv.Member) bool {
	return strings.HasPrefix(m.Key, "io.modelcontextprotocol/") ||
		slices.Contains([]string{"progressToken", "traceparent", "tracestate", "baggage"}, m.Key)
}

// summariseBinary replaces base64 by the size and hash of its bytes. The summary is not
// base64 itself, so a second pass keeps it.
func summariseBinary(encoded *jsonv.Value) *jsonv.Value {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded.Text(), "=\r\n"))
	if err != nil || len(data) == 0 {
		return encoded
	}
	return jsonv.NewString(fmt.Sprintf("<%d bytes, sha256 %x>", len(data), sha256.Sum256(data)))
}

// editBlocks passes every block of a result through f, inner ones first.
func editBlocks(v *jsonv.Value, f func(*jsonv.Value) *jsonv.Value) *jsonv.Value {
	block := func(b *jsonv.Value) *jsonv.Value { return f(editBlocks(b, f)) }
	for _, key := range textform.BlockKeys() {
		v = edit(v, key, func(held *jsonv.Value) *jsonv.Value {
			if held.Kind() == jsonv.Object {
				return block(held)
			}
			return mapItems(held, block)
		})
	}
	return v
}
