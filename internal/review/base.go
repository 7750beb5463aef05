package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/review/gitbase"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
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
}

// SinceBase reviews the golden folders of the repository from the merge base
// with ref to the work tree: all, or those at or under only. Folders are named
// by what show makes of their paths.
func SinceBase(ctx context.Context, ref, only string, show func(string) string, opts Options) ([]report.Diff, error) {
	base, err := gitbase.Open(ctx, ref)
	if err != nil {
		return nil, err
	}
	name := func(dir string) string { return filepath.ToSlash(show(base.Path(dir))) }
	folders, err := readFolders(ctx, base, only, name)
	if err != nil {
		return nil, err
	}
	// Of several folders for one server, each is followed by its own name.
	folders = followMoves(folders, func(dir string, s *contract.Snapshot) [2]string { return [2]string{s.Name, path.Base(dir)} })
	folders = followMoves(folders, func(_ string, s *contract.Snapshot) [2]string { return [2]string{s.Name} })

	var diffs []report.Diff
	for _, f := range folders {
		if !f.wanted {
			continue
		}
		a, b := f.before, f.after
		b.Dir = name(f.dir)
		a.Snapshot, b.Snapshot = orNothing(a.Snapshot, b.Snapshot), orNothing(b.Snapshot, a.Snapshot)
		d, err := Compare(b.Dir, a, b, opts)
		if err != nil {
			return nil, err
		}
		if f.before.Snapshot == nil {
			d.Changes = append(d.Changes, grade.NewServer(b.Snapshot.Name))
			grade.Sort(d.Changes)
		}
		diffs = append(diffs, d)
	}
	switch {
	case diffs != nil:
		return diffs, nil
	case only != "":
		return nil, fmt.Errorf("-dir %s holds no golden folder, at %s or in the work tree", only, ref)
	}
	return nil, fmt.Errorf("there is no golden folder at %s or in the work tree; mcpsnap -update writes one", ref)
}

// readFolders reads the golden folders under only, and the deleted ones elsewhere.
func readFolders(ctx context.Context, base *gitbase.Base, only string, name func(string) string) ([]*folder, error) {
	dirs, err := base.Dirs(ctx, store.ServerFile)
	if err != nil {
		return nil, err
	}
	var folders []*folder
	for _, dir := range dirs {
		f := &folder{dir: dir, wanted: only == "" || base.IsUnder(dir, only)}
		if _, err := os.Stat(filepath.Join(base.Path(dir), store.ServerFile)); err == nil && !f.wanted {
			continue
		}
		f.before, f.after, err = versionsOf(ctx, base, dir)
		if err != nil && f.wanted {
			return nil, fmt.Errorf("%s: %w", name(dir), err)
		}
		if err == nil && (f.before.Snapshot != nil || f.after.Snapshot != nil) {
			folders = append(folders, f)
		}
	}
	return folders, nil
}

// versionsOf reads one folder on both sides, unless its server.json is another tool's.
func versionsOf(ctx context.Context, base *gitbase.Base, dir string) (before, after Version, err error) {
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
	if after.Files, err = store.Load(base.Path(dir)); err == nil {
		after.Snapshot, err = snapshotOf(after.Files)
	}
	if err != nil || after.Snapshot != nil {
		return before, after, err
	}
	leftOut, err := base.IsLeftOut(ctx, path.Join(dir, store.ServerFile))
	if leftOut {
		err = errors.New("the sparse checkout leaves it out; run git sparse-checkout add, or choose other folders with -dir")
	}
	return before, after, err
}

// isGoldenFolder looks for a format number, as the MCP registry has a server.json too.
func isGoldenFolder(ctx context.Context, base *gitbase.Base, dir string) (bool, error) {
	old, err := base.Folder(ctx, dir, func(name string) bool { return name == store.ServerFile })
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc([]fs.FS{old, os.DirFS(base.Path(dir))}, func(side fs.FS) bool {
		data, _ := fs.ReadFile(side, store.ServerFile)
		data, _ = text.Read(bytes.NewReader(data), store.ServerFile)
		return jsonv.Of(data).Get("format").Kind() == jsonv.Number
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

// orNothing lets a folder that was added or deleted be compared with the same
// server when it offers nothing.
func orNothing(s, other *contract.Snapshot) *contract.Snapshot {
	if s != nil {
		return s
	}
	return &contract.Snapshot{Origin: contract.Goldens, Name: other.Name, Info: other.Info, Capabilities: other.Capabilities}
}

// followMoves takes a deleted folder and an added one for a move, as after the
// renaming of a test, if they alone have some key.
func followMoves(folders []*folder, key func(dir string, s *contract.Snapshot) [2]string) []*folder {
	deleted, added := map[[2]string][]*folder{}, map[[2]string][]*folder{}
	for _, f := range folders {
		switch a, b := f.before.Snapshot, f.after.Snapshot; {
		case b == nil:
			deleted[key(f.dir, a)] = append(deleted[key(f.dir, a)], f)
		case a == nil:
			added[key(f.dir, b)] = append(added[key(f.dir, b)], f)
		}
	}
	moved := map[*folder]bool{}
	for k, from := range deleted {
		if to := added[k]; len(from) == 1 && len(to) == 1 {
			to[0].before, moved[from[0]] = from[0].before, true
		}
	}
	return slices.DeleteFunc(folders, func(f *folder) bool { return moved[f] })
}
