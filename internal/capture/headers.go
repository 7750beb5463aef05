package capture

import (
	"encoding/base64"
	"math"
	"net/http"
	"strconv"
	"strings"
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
	if !modern(m.protocol) {
		return header
	}
	header.Set("Mcp-Method", m.method)
	if m.call != nil {
		header.Set("Mcp-Name", encodeHeader(m.call.name))
		mirrorArguments(header, member(m.call.tool, "inputSchema"), m.call.args)
	}
	return header
}

// mirrorArguments adds a header for each argument whose property has an
// x-mcp-header. One that is invalid, which a check reports, is passed over.
func mirrorArguments(header http.Header, schema, args []byte) {
	values := map[string][]byte{}
	eachMember(args, func(key string, value []byte) { values[key] = value })
	eachMember(member(schema, "properties"), func(key string, property []byte) {
		value := values[key]
		if !present(value) {
			return
		}
		if value[0] == '{' {
			mirrorArguments(header, property, value)
		}
		name := text(member(property, "x-mcp-header"))
		if content, ok := headerValue(value); ok && isToken(name) {
			header.Set("Mcp-Param-"+name, encodeHeader(content))
		}
	})
}

// headerValue spells a string, a boolean or a safe integer for a header.
func headerValue(value []byte) (string, bool) {
	switch value[0] {
	case '"':
		return text(value), true
	case 't', 'f':
		return string(value), true
	}
	n, err := strconv.ParseFloat(string(value), 64)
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
