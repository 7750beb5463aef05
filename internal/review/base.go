package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/review/gitbase"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A folder is the two versions of one golden folder. A side without goldens has
// no snapshot.
type folder struct {
	dir           string // from the top of the repository
	before, after Version
	// wanted is unset for a folder that is read only since a wanted one may have moved from it.
	wanted bool
	// from is the folder that before was read from, if that is another.
	from string
	// owned says that a config or a test is known to use the folder, and orphaned
	// that one did at the base and none does now. The settings are the config's.
	owned, orphaned bool
	settings        config.Settings
}

// A Repository says how to read the repository that the command is run in.
type Repository struct {
	// Ref is the git ref whose merge base is the old version.
	Ref string
	// Only, if set, is the path that the folders to review are at or under.
	Only string
	// Show turns a path into the name that a report gives it.
	Show       func(string) string
	ReadConfig ConfigReader
	// Folder returns the golden folder at a path, with the way to wait for its lock.
	Folder func(dir string) store.Folder
}

// SinceBase reviews the golden folders of a repository, from the merge base to the work tree.
func SinceBase(ctx context.Context, repo Repository, opts Options) ([]Diff, error) {
	base, err := gitbase.Open(ctx, repo.Ref)
	if err != nil {
		return nil, err
	}
	name := func(dir string) string { return filepath.ToSlash(repo.Show(base.Path(dir))) }
	folders, err := readFolders(ctx, base, repo, name)
	if err == nil {
		err = findOwners(ctx, base, folders, repo.ReadConfig)
	}
	if err != nil {
		return nil, err
	}
	for _, f := range folders {
		if f.orphaned {
			f.after.Snapshot = nil
		}
	}
	var diffs []Diff
	folders = followMoves(folders)
	for _, f := range folders {
		if !f.wanted {
			continue
		}
		if err := f.readOldBreaks(ctx, base); err != nil {
			return nil, err
		}
		f.followLists(folders)
		f.after.Dir = name(f.dir)
		f.settings.Encoding = "" // the goldens name their own encoding
		f.settings.Overlay(opts.Settings)
		d, err := Compare(f.after.Dir, f.before, f.after, Options{opts.FailOn, f.settings})
		if err != nil {
			return nil, err
		}
		if f.from != "" {
			d.Note = "takes the place of " + name(f.from)
		} else if f.orphaned {
			d.Note = "the server or test that used it is gone"
		}
		diffs = append(diffs, d)
	}
	switch {
	case diffs != nil:
		return diffs, nil
	case repo.Only != "":
		return nil, fmt.Errorf("-dir %s holds no golden folder, at %s or in the work tree", repo.Only, repo.Ref)
	}
	return nil, fmt.Errorf("there is no golden folder at %s or in the work tree; mcpsnap -update writes one", repo.Ref)
}

// readOldBreaks reads the files that had acknowledged breaks at the base. If the
// folder has moved, the lines that it finds beside it are old as well.
func (f *folder) readOldBreaks(ctx context.Context, base *gitbase.Base) error {
	f.before.Breaks.Own = f.before.Files[store.BreaksFile]
	for _, parent := range slices.Compact([]string{path.Dir(cmp.Or(f.from, f.dir)), path.Dir(f.dir)}) {
		old, err := base.Folder(ctx, parent, func(name string) bool { return path.Base(name) == store.BreaksFile })
		if err != nil {
			return err
		}
		f.before.Breaks.ReadShared(old)
	}
	if f.dir == "." { // what lies beside the repository is no part of it
		f.after.Breaks.Shared = nil
	}
	return nil
}

// readFolders reads the golden folders of the repository. One that is not under
// repo.Only is left out if it cannot be read.
func readFolders(ctx context.Context, base *gitbase.Base, repo Repository, name func(string) string) ([]*folder, error) {
	only := repo.Only
	for _, sub := range base.Unread {
		if only == "" || base.Overlaps(sub.Dir, only) {
			return nil, fmt.Errorf("the submodule %s may hold goldens, but %w; to leave it out, choose folders with -dir", name(sub.Dir), sub.Cause)
		}
	}
	var folders []*folder
	for _, file := range base.Files(func(file string) bool { return path.Base(file) == store.ServerFile }) {
		dir := path.Dir(file)
		f := &folder{dir: dir, wanted: only == "" || base.IsUnder(dir, only)}
		var err error
		f.before, f.after, err = versionsOf(ctx, base, dir, repo.Folder(base.Path(dir)))
		if err != nil && f.wanted {
			return nil, fmt.Errorf("%s: %w", name(dir), err)
		}
		if err == nil && (f.before.Snapshot != nil || f.after.Snapshot != nil) {
			folders = append(folders, f)
		}
	}
	slices.SortFunc(folders, func(a, b *folder) int { return cmp.Compare(a.dir, b.dir) })
	return folders, nil
}

// versionsOf reads one folder on both sides, unless its server.json is another tool's.
func versionsOf(ctx context.Context, base *gitbase.Base, dir string, onDisk store.Folder) (before, after Version, err error) {
	if ours, err := isGoldenFolder(ctx, base, dir); !ours {
		return before, after, err
	}
	old, err := base.Folder(ctx, dir, func(string) bool { return true })
	if err != nil {
		return before, after, err
	}
	if before.Files, err = store.LoadFS(old); err == nil {
		before.Snapshot, err = snapshotOf(before.Files)
	}
	if err != nil {
		return before, after, fmt.Errorf("at the base: %w", err)
	}
	if after, err = Load(ctx, onDisk); err == nil {
		after.Snapshot, err = snapshotOf(after.Files)
	}
	if err == nil && after.Snapshot == nil && base.IsLeftOut(path.Join(dir, store.ServerFile)) {
		err = errors.New("the sparse checkout leaves it out; run git sparse-checkout add, or choose other folders with -dir")
	}
	return before, after, err
}

// isGoldenFolder reports whether dir holds goldens on either side.
func isGoldenFolder(ctx context.Context, base *gitbase.Base, dir string) (bool, error) {
	old, err := base.Folder(ctx, dir, func(name string) bool { return name == store.ServerFile })
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc([]fs.FS{old, os.DirFS(base.Path(dir))}, func(side fs.FS) bool {
		data, _ := fs.ReadFile(side, store.ServerFile)
		data, _ = text.Read(bytes.NewReader(data), store.ServerFile)
		return store.MarksGoldens(data)
	}), nil
}

// snapshotOf returns nil for a folder that holds no more than the user's decisions.
func snapshotOf(files store.Files) (*contract.Snapshot, error) {
	for name := range files {
		if name != store.AcceptedFile && name != store.BreaksFile {
			return files.Snapshot()
		}
	}
	return nil, nil
}
