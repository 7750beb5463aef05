package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// MarksGoldens reports whether a [ServerFile] is that of a golden folder. It looks
// for a format number, as the MCP registry has a file of that name too.
func MarksGoldens(serverFile []byte) bool {
	return jsonv.Of(serverFile).Get("format").Kind() == jsonv.Number
}

// FoldersIn returns the golden folders in parent, but for the given ones.
func FoldersIn(parent string, except []string) (folders []string) {
	entries, _ := os.ReadDir(parent) // where it cannot be read, no goldens can
	for _, entry := range entries {
		folder := filepath.Join(parent, entry.Name())
		if slices.ContainsFunc(except, func(other string) bool { return SameFolder(folder, other) }) {
			continue
		}
		if data, err := text.ReadFile(filepath.Join(folder, ServerFile)); err == nil && MarksGoldens(data) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// SameFolder reports whether two paths lead to one folder.
func SameFolder(a, b string) bool {
	if !strings.EqualFold(filepath.Base(a), filepath.Base(b)) {
		return false
	}
	x, _ := os.Stat(a)
	y, _ := os.Stat(b)
	return os.SameFile(x, y)
}

// FolderOfTest returns the name of a Go test's golden folder. That of a subtest
// lies beside its parent's, and not inside it.
func FolderOfTest(test string) string { return SafeName(strings.ReplaceAll(test, "/", ".")) }
