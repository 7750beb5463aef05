// Package corpus gives tests the captures of real servers. These belong to
// their authors and live outside the project, in the folder that
// MCPSNAP_CORPUS names. Without it, a test that asks for them is skipped.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of one file of the corpus.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("MCPSNAP_CORPUS")
	if dir == "" {
		t.Skip("MCPSNAP_CORPUS is not set")
	}
	return filepath.Join(dir, name)
}

// Files returns the names of all the captures.
func Files(t testing.TB) []string {
	t.Helper()
	names, err := filepath.Glob(Path(t, "*.json"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no captures in MCPSNAP_CORPUS: %v", err)
	}
	for i, name := range names {
		names[i] = filepath.Base(name)
	}
	return names
}

// Read returns the content of one file of the corpus.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
