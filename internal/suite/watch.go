package suite

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// largestRead is the size up to which a file is known by its content. A larger
// one is known by its size and time.
const largestRead = 1 << 20

// A folderState has a mark for each file under a folder, by slash path, that
// changes with the file.
type folderState map[string]string

// stateOf reads a folder as well as it can, since a server may be writing to it.
func stateOf(dir string) folderState {
	state, root := folderState{}, os.DirFS(dir)
	_ = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil && entry.Type().IsRegular() {
			info, _ = entry.Info() // nil for a file that is gone by now
		}
		switch {
		case info == nil:
		case strings.HasSuffix(name, "-shm"), strings.HasSuffix(name, "-wal") && info.Size() == 0:
			// SQLite writes these for a mere query.
		case info.Size() > largestRead:
			state[name] = fmt.Sprint(info.Size(), info.ModTime())
		default:
			data, _ := fs.ReadFile(root, name)
			state[name] = fmt.Sprint(len(data), crc32.ChecksumIEEE(data))
		}
		return nil
	})
	return state
}

// changesTo returns the files that are added, changed or gone in a later state, sorted.
func (s folderState) changesTo(later folderState) []string {
	changed := maps.Clone(s)
	for name, mark := range later {
		changed[name] = mark
		if s[name] == mark {
			delete(changed, name)
		}
	}
	return slices.Sorted(maps.Keys(changed))
}
