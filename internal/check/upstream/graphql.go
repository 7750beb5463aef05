package upstream

import (
	"cmp"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

const mutation = "mutation"

// graphQLOperation returns the kind of operation that a request runs: "query",
// "mutation" or "subscription". It is "" for a request that is not GraphQL. Of a
// batch, a mutation counts.
func graphQLOperation(request *jsonv.Value) (kind string) {
	if request.Get("headers").Get("content-type").Text() == "application/graphql" {
		return operationIn(request.Get("text").Text(), "")
	}
	for _, params := range append(request.Get("json").Items(), request.Get("json"), request.Get("form"), request.Get("query")) {
		found := operationIn(params.Get("query").Text(), params.Get("operationName").Text())
		kind = cmp.Or(kind, found)
		if found == mutation {
			return found
		}
	}
	return kind
}

// operationIn returns the kind of the named operation in a document, or of the
// first for no name. It returns "" for other text, such as the words of a search.
//
// A document is a row of definitions. Each has a few words, such as "mutation
// Rename", and ends with a block in braces.
func operationIn(document, name string) (kind string) {
	var words []string // of the definition so far, outside any brackets
	depth := 0
	for rest := document; rest != ""; {
		var token string
		switch token, rest = nextToken(rest); token {
		case "":
		case "(", "{":
			depth++
		case ")":
			depth--
		case "}":
			if depth--; depth != 0 {
				continue
			}
			words = append(words, "", "")
			switch first := cmp.Or(words[0], "query"); first {
			case "query", mutation, "subscription":
				if kind == "" && (name == "" || name == words[1]) {
					kind = first
				}
			case "fragment":
			default:
				return ""
			}
			words = nil
		default:
			if depth == 0 {
				words = append(words, token)
			}
		}
	}
	if depth != 0 || words != nil {
		return ""
	}
	return kind
}

// nextToken returns a name or a bracket, or "" for anything else, such as a string.
func nextToken(text string) (token, rest string) {
	end := strings.IndexFunc(text, func(r rune) bool { return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') })
	switch {
	case end < 0:
		return text, ""
	case end > 0:
		return text[:end], text[end:]
	case strings.IndexByte("(){}", text[0]) >= 0:
		return text[:1], text[1:]
	case text[0] == '#':
		_, rest, _ = strings.Cut(text, "\n")
		return "", rest
	case text[0] != '"':
		return "", text[1:]
	}
	quote := `"`
	if strings.HasPrefix(text, `"""`) {
		quote = `"""`
	}
	for rest = text[len(quote):]; rest != "" && !strings.HasPrefix(rest, quote); rest = rest[1:] {
		if rest[0] == '\\' && len(rest) > 1 {
			rest = rest[1:]
		}
	}
	return "", strings.TrimPrefix(rest, quote)
}
