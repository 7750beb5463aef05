package capture

import (
	"encoding/base64"
	"maps"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

const (
	protocolHeader = "Mcp-Protocol-Version"
	sessionHeader  = "Mcp-Session-Id"
	maxSafeInteger = 1<<53 - 1
)

// headersFor returns the headers that the spec asks for on the POST of m.
func headersFor(m *outgoing) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, " + eventStream}}
	if m.protocol != "" {
		header.Set(protocolHeader, m.protocol)
	}
	if modern(m.protocol) {
		header.Set("Mcp-Method", m.method)
		if m.call != nil {
			header.Set("Mcp-Name", encodeHeader(m.call.name))
			mirrorArguments(header, jsonv.Of(m.call.tool).Get("inputSchema"), jsonv.Of(m.call.args))
		}
	}
	maps.Copy(header, m.header)
	return header
}

// mirrorArguments adds a header for each argument whose property has an
// x-mcp-header. One that is invalid, which a check reports, is passed over.
func mirrorArguments(header http.Header, schema, args *jsonv.Value) {
	for _, property := range schema.Get("properties").Members() {
		value := args.Get(property.Key)
		if value.Kind() == jsonv.Object {
			mirrorArguments(header, property.Value, value)
		}
		name := property.Value.Get("x-mcp-header").Text()
		if content, ok := headerValue(value); ok && isToken(name) {
			header.Set("Mcp-Param-"+name, encodeHeader(content))
		}
	}
}

// headerValue spells a string, a boolean or a safe integer for a header.
func headerValue(value *jsonv.Value) (string, bool) {
	switch value.Kind() {
	case jsonv.String:
		return value.Text(), true
	case jsonv.Bool:
		return value.String(), true
	}
	n, err := strconv.ParseFloat(value.String(), 64)
	return strconv.FormatInt(int64(n), 10), err == nil && n == math.Trunc(n) && math.Abs(n) <= maxSafeInteger
}

// encodeHeader wraps in Base64 a value that would not survive as it is.
func encodeHeader(value string) string {
	const prefix, suffix = "=?base64?", "?="
	plain := value == strings.Trim(value, " ") &&
		!strings.ContainsFunc(value, func(c rune) bool { return c < ' ' || c > '~' }) &&
		(!strings.HasPrefix(value, prefix) || !strings.HasSuffix(value, suffix))
	if plain {
		return value
	}
	return prefix + base64.StdEncoding.EncodeToString([]byte(value)) + suffix
}

// isToken reports whether name can be part of a header's name.
func isToken(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(c rune) bool {
		return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c)
	})
}
