// Package scaffold writes a user's first config or test.
package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/runvar"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

const extras = `    # budget: 5000           # the most tokens that tools and instructions may cost
    # calls:                 # nothing is called unless it is listed here
    #   - tool: find-notes
    #     arguments: {searchText: milk}
    # masks: [uuid, timestamp]
`

// Config returns a commented mcpsnap.yaml for the given servers, and the
// variables that it needs. What may be a credential is never copied: a variable
// stands in its place.
func Config(servers []config.Server) (text string, variables []string) {
	var w writer
	w.line("# yaml-language-server: $schema=%s", config.SchemaURL)
	w.line("# Run mcpsnap -accept once. Then mcpsnap checks these servers, and -update refreshes their goldens.")
	w.line("servers:")
	h := hidden{}
	for i, s := range servers {
		s.Name = cmp.Or(s.Name, nameOf(s), "server")
		w.server(h.server(s))
		if i == 0 {
			w.WriteString(extras)
		}
	}
	for _, whole := range reference().FindAllString(w.String(), -1) {
		if !strings.Contains(whole, ":-") && runvar.In(whole) == nil {
			variables = append(variables, strings.Trim(whole, "${}"))
		}
	}
	slices.Sort(variables)
	return w.String(), slices.Compact(variables)
}

type writer struct{ strings.Builder }

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *writer) server(s config.Server) {
	w.line("  %s:", quote(s.Name))
	if s.URL != "" {
		w.line("    url: %s", quote(s.URL))
	}
	if s.Command != nil {
		var words []string
		for _, word := range s.Command {
			words = append(words, quote(word))
		}
		w.line("    command: [%s]", strings.Join(words, ", "))
	}
	if s.Dir != "" {
		w.line("    dir: %s", quote(s.Dir))
	}
	if len(s.Env) > 0 {
		w.line("    env:")
	}
	for _, pair := range s.Env {
		key, value, _ := strings.Cut(pair, "=")
		w.line("      %s: %s", quote(key), quote(value))
	}
	if len(s.Header) > 0 {
		w.line("    headers:")
	}
	for _, key := range slices.Sorted(maps.Keys(s.Header)) {
		w.line("      %s: %s", quote(key), quote(s.Header.Get(key)))
	}
}

// nameOf makes up a name from a server's host, or from its script or package.
func nameOf(s config.Server) string {
	if u, err := url.Parse(s.URL); err == nil && u.Host != "" && s.Command == nil {
		return u.Hostname()
	}
	for _, word := range s.Command {
		base, _, _ := strings.Cut(path.Base(strings.ReplaceAll(word, `\`, "/")), "@")
		base = strings.TrimSuffix(base, path.Ext(base))
		switch base {
		case "", "node", "npx", "bun", "bunx", "deno", "python", "python3", "uv", "uvx", "go", "run", "-y", "-m":
		case "index", "main", "docker":
			return ""
		default:
			if strings.HasPrefix(base, "-") || secret.LooksGenerated(base) || strings.ContainsAny(word, "=$") || strings.Contains(word, "://") {
				return "" // this, or what follows, may be a credential
			}
			return base
		}
	}
	return ""
}

// quote spells text as a YAML scalar, bare where that is safe.
func quote(text string) string {
	odd := func(r rune) bool { return isSeparator(r) && !strings.ContainsRune("_-./", r) }
	if strings.ContainsFunc(text, odd) || text == "" || text == "-" || strings.EqualFold(text, "null") {
		return jsonv.NewString(text).String()
	}
	return text
}
