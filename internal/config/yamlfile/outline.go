package yamlfile

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// This file reads parts of a config for those who start no server.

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
	d, err := parseFile(file)
	if err != nil {
		return 0
	}
	return d.lines[d.root.Get("servers").Get(server)]
}

// FoldersOfConfigs returns the golden folders of all servers in all the configs
// in dir, whatever those files are called.
func FoldersOfConfigs(dir string) (folders []string) {
	names, _ := fs.Glob(os.DirFS(dir), "*.y*ml") // the pattern is valid
	for _, name := range names {
		folders = append(folders, Folders(filepath.Join(dir, name))...)
	}
	return folders
}

// Folders returns the golden folders of all servers in a file, and none if it is
// no config. Only the variables in those paths have to be set.
func Folders(file string) (folders []string) {
	d, err := parseFile(file)
	if err != nil {
		return nil
	}
	for _, m := range d.root.Get("servers").Members() {
		r := reader{document: d, variables: map[string]string{}}
		folders = append(folders, r.goldens(m.Key, m.Value))
	}
	return folders
}

func parseFile(file string) (*document, error) {
	data, err := text.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return parseYAML(file, data)
}
