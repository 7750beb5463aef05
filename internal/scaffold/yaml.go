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
	"unicode"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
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
	w := writer{variables: map[string]bool{}}
	w.line("# yaml-language-server: $schema=%s", config.SchemaURL)
	w.line("# mcpsnap -update writes the goldens of these servers, and mcpsnap checks them.")
	w.line("servers:")
	for i, s := range servers {
		w.server(s)
		if i == 0 {
			w.WriteString(extras)
		}
	}
	return w.String(), slices.Sorted(maps.Keys(w.variables))
}

type writer struct {
	strings.Builder
	variables map[string]bool
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *writer) server(s config.Server) {
	name := cmp.Or(s.Name, nameOf(s), "server")
	w.line("  %s:", quote(name))
	if s.URL != "" {
		w.line("    url: %s", quote(w.url(name, s.URL)))
	} else {
		w.line("    command: [%s]", strings.Join(w.command(name, s.Command), ", "))
	}
	if s.Dir != "" {
		w.line("    dir: %s", quote(s.Dir))
	}
	if len(s.Env) > 0 {
		w.line("    env:")
	}
	for _, pair := range s.Env {
		key, value, _ := strings.Cut(pair, "=")
		w.line("      %s: %s", quote(key), quote(w.hide(key, value)))
	}
	if len(s.Header) > 0 {
		w.line("    headers:")
	}
	for _, key := range slices.Sorted(maps.Keys(s.Header)) {
		value := strings.Join(s.Header[key], ", ")
		if token, ok := strings.CutPrefix(value, "Bearer "); ok {
			value = "Bearer " + w.hide(name+"_token", token)
		} else {
			value = w.hide(name+"_"+key, value)
		}
		w.line("      %s: %s", quote(key), quote(value))
	}
}

// hide returns a variable to stand for value, unless that is one already.
func (w *writer) hide(name, value string) string {
	if strings.HasPrefix(value, "${") && strings.Index(value, "}") == len(value)-1 {
		// VS Code writes ${env:NAME} and ${input:name}.
		name = strings.TrimPrefix(strings.TrimPrefix(value[2:len(value)-1], "env:"), "input:")
		name, _, _ = strings.Cut(name, ":-")
	} else if !secret.CouldBe(value) {
		return value
	}
	name = strings.ToUpper(strings.Join(strings.FieldsFunc(name, isSeparator), "_"))
	w.variables[name] = true
	return "${" + name + "}"
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// url hides the whole of an address that has a query or userinfo.
func (w *writer) url(name, address string) string {
	if u, err := url.Parse(address); err != nil || u.RawQuery != "" || u.User != nil {
		return w.hide(name+"_url", address)
	}
	return address
}

func (w *writer) command(name string, argv []string) []string {
	words := make([]string, len(argv))
	for i, word := range argv {
		switch key, value, paired := strings.Cut(word, "="); {
		case i > 0 && strings.HasPrefix(argv[i-1], "-") && !strings.Contains(argv[i-1], "=") && !strings.HasPrefix(word, "-") && namesSecret(argv[i-1]):
			word = w.hide(name+"_"+argv[i-1], word)
		case strings.Contains(key, "://"):
			word = w.url(name, word)
		case paired && namesSecret(key):
			word = key + "=" + w.hide(key, value)
		case paired && strings.Contains(value, "://"):
			word = key + "=" + w.url(key, value)
		}
		words[i] = quote(word)
	}
	return words
}

func namesSecret(flag string) bool {
	return slices.ContainsFunc([]string{"key", "token", "secret", "pass", "auth", "credential", "header", "bearer"},
		func(word string) bool { return strings.Contains(strings.ToLower(flag), word) })
}

// nameOf makes up a name from a server's host, or from its script or package.
func nameOf(s config.Server) string {
	if u, err := url.Parse(s.URL); err == nil && u.Host != "" {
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
			if strings.HasPrefix(base, "-") {
				return "" // what follows may be its value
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
