package yamlfile

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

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
	data, err := text.ReadFile(file)
	if err != nil {
		return nil
	}
	d, err := parseYAML(file, data)
	if err != nil {
		return nil
	}
	for _, m := range d.root.Get("servers").Members() {
		r := reader{document: d, variables: map[string]string{}}
		folders = append(folders, r.goldens(m.Key, m.Value))
	}
	return folders
}
