package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// maxFileSize is the most bytes that one golden may have.
const maxFileSize = 256 << 20

// Load reads a golden folder, with the user's [AcceptedFile] and [BreaksFile].
// A missing folder gives no files. Text comes as UTF-8 with LF line ends,
// however it was saved. Load waits for an update that is under way, follows no
// link inside the folder, and refuses a newer format. After an interrupted update,
// the files include its marker, which [Compare] and [Files.Snapshot] report.
func (f Folder) Load(ctx context.Context) (Files, error) {
	root, err := os.OpenRoot(f.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return Files{}, nil
	} else if err != nil {
		return nil, err
	}
	defer root.Close() //nolint:errcheck // only read from
	lock := lockFor(f.Dir)
	defer lock.Close() //nolint:errcheck // closing frees the lock in any case
	var files Files
	// Where locks do not work, Update refuses to run and none is needed.
	if err = f.await(ctx, lock.TryRLock); err == nil || errors.Is(err, errNoLocks) {
		files, err = LoadFS(root.FS())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Dir, err)
	}
	return files, nil
}

// LoadFS is [Folder.Load] for a golden folder at the root of fsys.
func LoadFS(fsys fs.FS) (Files, error) {
	found, err := scan(fsys)
	if err != nil {
		return nil, err
	}
	return found.files, nil
}

// contents are what a golden folder holds.
type contents struct {
	files   Files
	foreign []string // what is neither ours nor ignored
	staged  bool     // an update left its staging folder
}

func scan(fsys fs.FS) (*contents, error) {
	found := &contents{files: Files{}}
	if err := found.readDir(fsys, "."); err != nil {
		return nil, err
	}
	return found, found.files.checkFormat()
}

func (c *contents) readDir(fsys fs.FS, dir string) error {
	entries, err := fs.ReadDir(fsys, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := c.readEntry(fsys, path.Join(dir, entry.Name()), entry); err != nil {
			return err
		}
	}
	return nil
}

func (c *contents) readEntry(fsys fs.FS, name string, entry fs.DirEntry) (err error) {
	isDir := name == toolsDir || name == callsDir || name == upstreamDir || name == stageDir
	isFile := generated(name) || name == AcceptedFile || name == BreaksFile || name == unfinishedFile
	switch {
	case !isDir && !isFile:
		if !isIgnored(name) {
			c.foreign = append(c.foreign, name)
		}
		return nil
	case entry.Type()&fs.ModeSymlink != 0:
		return fmt.Errorf("%q is a symbolic link, and those in a golden folder are not followed", name)
	case isDir && entry.IsDir():
		c.staged = c.staged || name == stageDir
		return c.readDir(fsys, name)
	case isDir:
		return fmt.Errorf("%q is not a folder", name)
	case !entry.Type().IsRegular():
		return fmt.Errorf("%q is not a regular file", name)
	}
	c.files[name], err = readText(fsys, name, entry)
	return err
}

// isIgnored reports whether a file is of those that git, editors, file managers
// and interrupted updates leave about.
func isIgnored(name string) bool {
	base := strings.ToLower(path.Base(name))
	return base[0] == '.' || path.Dir(name) == stageDir || base == "thumbs.db" || base == "desktop.ini" ||
		strings.HasSuffix(base, "~") || slices.Contains([]string{".orig", ".rej", ".bak"}, path.Ext(base))
}

func readText(fsys fs.FS, name string, entry fs.DirEntry) ([]byte, error) {
	if info, err := entry.Info(); err == nil && info.Size() > maxFileSize {
		return nil, fmt.Errorf("%q is larger than the limit of %d MiB", name, maxFileSize>>20)
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return AsLoaded(data), nil
}

// AsLoaded returns the content of a file as UTF-8 with LF line ends.
func AsLoaded(data []byte) []byte {
	data = text.Decode(data)
	if bytes.IndexByte(data, '\r') >= 0 { // spares most files a copy
		data = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	}
	return data
}
