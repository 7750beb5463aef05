package capture

import (
	"encoding/json"
	"strings"
)

// Every byte that a server sends passes through here, so the common tokens are
// measured by hand. The rare ones are judged by encoding/json.

func skipSpace(data []byte, i int) int {
	for i < len(data) && (data[i] == ' ' || data[i] == '\n' || data[i] == '\r' || data[i] == '\t') {
		i++
	}
	return i
}

// tokenLength returns the length of the JSON token that data starts with, or 0
// if there is none.
func tokenLength(data []byte) int {
	if len(data) == 0 {
		return 0
	}
	switch data[0] {
	case '{', '}', '[', ']', ':', ',':
		return 1
	case '"':
		return stringLength(data)
	}
	n := 0
	for n < len(data) && inLiteral(data[n]) {
		n++
	}
	if !json.Valid(data[:n]) {
		return 0
	}
	return n
}

// inLiteral reports whether c can be part of a number, true, false or null.
func inLiteral(c byte) bool {
	return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '.' || c == '-' || c == '+' || c == 'E'
}

func stringLength(data []byte) int {
	for i := 1; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			return i + 1
		case c == '\\':
			n := escapeLength(data[i+1:])
			if n == 0 {
				return 0
			}
			i += n
		case c < ' ':
			return 0
		}
	}
	return 0
}

// escapeLength measures what follows a backslash, and gives 0 if it is invalid.
func escapeLength(data []byte) int {
	switch {
	case len(data) > 0 && strings.IndexByte(`"\/bfnrt`, data[0]) >= 0:
		return 1
	case len(data) > 4 && data[0] == 'u' && strings.Trim(string(data[1:5]), "0123456789abcdefABCDEF") == "":
		return 5
	}
	return 0
}
