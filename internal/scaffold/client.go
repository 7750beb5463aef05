package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

// ClientServers reads the servers in a client's config: those under
// "mcpServers", or under "servers" as VS Code has it.
func ClientServers(data []byte) ([]config.Server, error) {
	root, err := jsonv.Parse(data)
	if err != nil {
		return nil, err
	}
	var servers []config.Server
	for _, m := range cmp.Or(root.Get("mcpServers"), root.Get("servers"), root.Get("mcp").Get("servers")).Members() {
		v := m.Value
		s := config.Server{Name: m.Key, Dir: v.Get("cwd").Text(), Header: http.Header{}}
		s.URL = cmp.Or(v.Get("url"), v.Get("httpUrl"), v.Get("serverUrl")).Text()
		if s.URL == "" && v.Get("command").Text() == "" {
			return nil, fmt.Errorf("the server %q has neither a command nor a url", m.Key)
		}
		for _, word := range append([]*jsonv.Value{v.Get("command")}, v.Get("args").Items()...) {
			s.Command = append(s.Command, plain(word))
		}
		if s.URL != "" {
			s.Dir = ""
			for _, h := range v.Get("headers").Members() {
				s.Header.Add(h.Key, plain(h.Value))
			}
		} else {
			for _, e := range v.Get("env").Members() {
				s.Env = append(s.Env, e.Key+"="+plain(e.Value))
			}
		}
		servers = append(servers, s)
	}
	if servers == nil {
		return nil, errors.New(`it lists no servers under "mcpServers"`)
	}
	return servers, nil
}

func plain(v *jsonv.Value) string {
	if v.Kind() == jsonv.String {
		return v.Text()
	}
	return v.String()
}
