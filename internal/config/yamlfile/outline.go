package yamlfile

import (
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// Outline returns what a review needs of each server in a config: its name,
// golden folder and settings. It asks for no variable to be set.
func Outline(file string, data []byte) (servers []config.Server, err error) {
	d, err := parseYAML(file, data)
	if err == nil {
		err = d.check()
	}
	if err != nil {
		return nil, err
	}
	for _, m := range d.root.Get("servers").Members() {
		r := reader{document: d, variables: map[string]string{}}
		servers = append(servers, config.Server{Name: m.Key, Goldens: r.goldens(m.Key, m.Value), Settings: r.settings(m.Value)})
	}
	return servers, nil
}

// Line returns where a server's settings start in a config, or 0 if it cannot tell.
func Line(file, server string) int {
	data, err := text.ReadFile(file)
	if err != nil {
		return 0
	}
	d, err := parseYAML(file, data)
	if err != nil {
		return 0
	}
	return d.lines[d.root.Get("servers").Get(server)]
}
