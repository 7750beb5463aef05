package store

import (
	"os"
	"path/filepath"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// Protocols returns the protocol versions that the folder records, without
// loading the rest of it. They are nil if it has none that can be read, for
// which [Folder.Load] and the comparison give the reason.
func (f Folder) Protocols() (versions []string) {
	file := filepath.Join(f.Dir, ServerFile)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := text.ReadFile(file)
	for _, version := range jsonv.Of(data).Get(protocolsKey).Items() {
		versions = append(versions, version.Text())
	}
	return versions
}
