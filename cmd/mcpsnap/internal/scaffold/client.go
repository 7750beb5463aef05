package scaffold

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// ClientServers reads the servers in a client's config: those under
// "mcpServers", or where VS Code and Zed keep them. The notes say what of the
// file was left out.
func ClientServers(data []byte) (servers []config.Server, notes []string, err error) {
	root, err := jsonv.Parse(withoutComments(data))
	if err != nil {
		return nil, nil, err
	}
	listed := cmp.Or(root.Get("mcpServers"), root.Get("servers"), root.Get("mcp").Get("servers"), root.Get("context_servers"))
	for _, m := range listed.Members() {
		s := clientServer(m.Key, m.Value)
		if why := whyUnusable(s, m.Value); why != "" {
			notes = append(notes, fmt.Sprintf("Left out %q, which %s.", m.Key, why))
			continue
		}
		if m.Value.Get("envFile") != nil {
			notes = append(notes, fmt.Sprintf("Left out the envFile of %q: set its variables in the environment.", m.Key))
		}
		servers = append(servers, s)
	}
	if servers == nil {
		return nil, nil, errors.New(strings.Join(append([]string{`it lists no servers to check under "mcpServers"`}, notes...), "\n"))
	}
	return servers, notes, nil
}

// withoutComments blanks the comments and trailing commas that editors allow in
// their JSON, and keeps the line numbers.
func withoutComments(data []byte) []byte {
	for _, extra := range []string{`//.*|/\*(?s:.*?)\*/`, `,\s*[]}]`} {
		data = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|`+extra).ReplaceAllFunc(data, func(match []byte) []byte {
			switch match[0] {
			case '/':
				return bytes.Repeat([]byte("\n"), bytes.Count(match, []byte("\n")))
			case ',':
				return match[1:]
			}
			return match
		})
	}
	return data
}

func clientServer(name string, v *jsonv.Value) config.Server {
	s := config.Server{Name: name, Header: http.Header{}}
	if url := cmp.Or(v.Get("url"), v.Get("httpUrl"), v.Get("serverUrl")); url.Text() != "" {
		s.URL = translate(url)
		for _, h := range v.Get("headers").Members() {
			s.Header.Add(h.Key, translate(h.Value))
		}
		return s
	}
	if program := v.Get("command"); program.Text() != "" {
		s.Command = []string{translate(program)}
		// Some clients take a whole command line here. A path may have spaces too.
		if words := strings.Fields(s.Command[0]); len(words) > 1 && !strings.ContainsAny(words[0], `/\`) {
			s.Command = words
		}
		for _, word := range v.Get("args").Items() {
			s.Command = append(s.Command, translate(word))
		}
	}
	if dir := v.Get("cwd"); dir.Text() != "" {
		s.Dir = translate(dir)
	}
	for _, e := range v.Get("env").Members() {
		if e.Value.Kind() != jsonv.Null {
			s.Env = append(s.Env, e.Key+"="+translate(e.Value))
		}
	}
	return s
}

func whyUnusable(s config.Server, v *jsonv.Value) string {
	switch {
	case v.Get("disabled").IsTrue() || v.Get("enabled").IsFalse():
		return "is disabled"
	case cmp.Or(v.Get("type"), v.Get("transport")).Text() == "sse":
		return "is on the older HTTP+SSE transport"
	case s.URL == "" && s.Command == nil:
		return "has neither a command nor a url"
	}
	return ""
}

// translate returns a scalar as text, with the placeholders of editors, such as
// ${env:NAME} and ${input:name}, as mcpsnap.yaml spells them.
func translate(v *jsonv.Value) string {
	if v.Kind() != jsonv.String {
		return v.String()
	}
	return reference().ReplaceAllStringFunc(v.Text(), func(whole string) string {
		switch kind, name, _ := strings.Cut(whole[len("${"):len(whole)-1], ":"); kind {
		case "workspaceFolder", "workspaceRoot":
			return "."
		case "userHome":
			return "${HOME}"
		case "pathSeparator", "/":
			return "/"
		case "env":
			return "${" + name + "}"
		case "input", "config":
			return "${" + variableName(name) + "}"
		}
		return whole
	})
}
