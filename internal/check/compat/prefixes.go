package compat

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// shownName is what VS Code puts before the names of a server's tools.
func (p *pass) shownName() string { return cmp.Or(jsonv.Of(p.Info).Get("title").Text(), p.Name, p.key) }

// configuredName is what the other clients put there: the key that a user gives
// the server in the client's config. The likeliest are the server's own name
// and the key in mcpsnap.yaml, and the longer must fit.
func (p *pass) configuredName() string {
	if utf8.RuneCountInString(p.key) > utf8.RuneCountInString(p.Name) {
		return p.key
	}
	return p.Name
}

// vscodePrefix is the longest that it can be if the server's name is unknown.
func vscodePrefix(server string) string {
	const longest = 13
	if server == "" {
		server = strings.Repeat("x", longest)
	}
	// Each run of other characters becomes one underscore, at the ends too.
	name := strings.Join(strings.FieldsFunc("x"+strings.ToLower(server)+"x", text.NotAlnumOr("_.-")), "_")
	name = name[1 : len(name)-1]
	return "mcp_" + name[:min(len(name), longest)] + "_"
}

func vscodeName(server, tool string) string {
	name := vscodePrefix(server) + replace(tool, "_-")
	return name[:min(len(name), 64)]
}

func geminiPrefix(server string) string { return "mcp_" + strings.TrimPrefix(server+"_", "mcp_") }

func geminiName(server, tool string) string {
	name := replace(geminiPrefix(server)+tool, "_.:-")
	if len(name) > 63 {
		return name[:30] + "..." + name[len(name)-30:]
	}
	return name
}

// replace puts an underscore for each character that is outside extra.
func replace(name, extra string) string {
	refused := text.NotAlnumOr(extra)
	return strings.Map(func(r rune) rune {
		if refused(r) {
			return '_'
		}
		return r
	}, name)
}
