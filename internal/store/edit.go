package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// ReadAccepted returns the folder's [AcceptedFile] alone, or nil if it has none.
// It is for the one beside golden folders, which [Folder.EditAccepted] replaces in one step.
func (f Folder) ReadAccepted() ([]byte, error) {
	file := filepath.Join(f.Dir, AcceptedFile)
	switch info, err := os.Lstat(file); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", filepath.ToSlash(file))
	}
	data, err := text.ReadFile(file)
	return append([]byte{}, data...), err
}

// EditAccepted passes the folder's [AcceptedFile] through edit, under the folder's
// lock. Nil stands for no file, on either side.
func (f Folder) EditAccepted(ctx context.Context, edit func(data []byte) ([]byte, error)) (changed bool, err error) {
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return false, err
	}
	defer root.Close() //nolint:errcheck // holds no data
	lock := lockFor(f.Dir)
	if err := f.await(ctx, lock.TryLock); err != nil {
		return false, err
	}
	defer lock.Close() //nolint:errcheck // closing frees the lock in any case
	old, err := f.ReadAccepted()
	if err != nil {
		return false, err
	}
	data, err := edit(old)
	switch {
	case err != nil, (data == nil) == (old == nil) && Same(AcceptedFile, old, data):
		return false, err
	case data == nil:
		return true, root.Remove(AcceptedFile)
	}
	const staged = ".mcpsnap-" + AcceptedFile
	if err = root.RemoveAll(staged); err == nil { // an interrupted edit may have left one
		err = create(root, staged, data, true)
	}
	if err != nil {
		return false, err
	}
	return true, root.Rename(staged, AcceptedFile)
}
