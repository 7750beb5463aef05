package footprint

import (
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

// compact drops the white space of JSON and respells its strings as jsonv does.
// It builds no tree, which would take longer than the count itself.
func compact(raw []byte) string {
	var out strings.Builder
	text, kept := string(raw), 0 // out lacks text[kept:]
	replace := func(start, end int, with string) {
		out.WriteString(text[kept:start])
		out.WriteString(with)
		kept = end
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ' ', '\t', '\r', '\n':
			replace(i, i+1, "")
		case '"':
			end, respell := scanString(text, i)
			if respell {
				if v := jsonv.Of(raw[i:end]); v != nil {
					replace(i, end, v.String())
				}
			}
			i = end - 1
		}
	}
	if kept == 0 {
		return text
	}
	return out.String() + text[kept:]
}

// scanString returns the end of the string that starts at text[start], and
// whether it has an escape that could be spelt shorter.
func scanString(text string, start int) (end int, respell bool) {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i + 1, respell
		case '\\':
			i++
			respell = respell || i < len(text) && (text[i] == 'u' || text[i] == '/')
		}
	}
	return len(text), respell
}

// members returns the JSON of each member of a compact object, by its key.
func members(object string) map[string]string {
	found := map[string]string{}
	key, depth, start := "", 0, 1
	for i := 0; i < len(object); i++ {
		c := object[i]
		switch c {
		case '"':
			end, _ := scanString(object, i)
			i = end - 1
		case '{', '[':
			depth++
		case ':':
			if depth == 1 {
				key, start = strings.Trim(object[start:i], `"`), i+1
			}
		case ',', '}', ']':
			if depth == 1 {
				found[key], start = object[start:i], i+1
			}
			if c != ',' {
				depth--
			}
		}
	}
	return found
}
