//go:build unix

package store

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A limit on the size of files fails a write as a full disk does.
func TestAFailedWriteLeavesTheOldGoldens(t *testing.T) {
	sets := generations()
	if dir := os.Getenv(childDirVariable); dir != "" {
		var limit syscall.Rlimit
		equal(t, "error", syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit), nil)
		equal(t, "error", syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4096, Max: limit.Max}), nil)
		_, err := update(dir, sets[1].with("tools/tool-5.json", quote(strings.Repeat("x", 5000))))
		equal(t, "error", syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit), nil)
		wantError(t, err, "tools/tool-5.json: write")
		return
	}
	dir := t.TempDir()
	must(update(dir, sets[0]))
	if out, err := child(t, dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	equal(t, "folder", onDisk(t, dir), sets[0].texts())
}

func TestLoadDoesNotWaitOnAPipe(t *testing.T) {
	dir := t.TempDir()
	equal(t, "error", syscall.Mkfifo(filepath.Join(dir, ServerFile), 0o666), nil)
	_, err := load(dir)
	wantError(t, err, "is not a regular file")
}
