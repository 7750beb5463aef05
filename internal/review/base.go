package review

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/golden"
	"github.com/mcpsnap/mcpsnap/internal/gitbase"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/textfile"
)

// serverFile marks a golden folder, if it has a format number. The MCP registry
// has a file of the same name.
const serverFile = "server.json"

// SinceBase reviews every golden folder of the repository, or only the one that
// is given, from the merge base with ref to the work tree. Folders are named by
// what show makes of their absolute paths.
func SinceBase(ctx context.Context, ref, only string, show func(string) string, opts Options) ([]report.Diff, error) {
	base, err := gitbase.Open(ctx, ref)
	if err != nil {
		return nil, err
	}
	dirs, err := base.Dirs(ctx, serverFile, only)
	if err != nil {
		return nil, err
	}
	before, after := map[string]Version{}, map[string]Version{}
	for _, dir := range dirs {
		shown := filepath.ToSlash(show(base.Path(dir)))
		if before[shown], after[shown], err = versionsOf(ctx, base, dir); err != nil {
			return nil, fmt.Errorf("%s: %w", shown, err)
		}
		if before[shown].Snapshot == nil && after[shown].Snapshot == nil {
			delete(after, shown) // another tool's server.json
		}
	}
	if len(after) == 0 {
		return nil, fmt.Errorf("there is no golden folder at %s or in the work tree; mcpsnap -update writes one", ref)
	}
	followMoves(before, after)

	var diffs []report.Diff
	for _, dir := range slices.Sorted(maps.Keys(after)) {
		a, b := before[dir], after[dir]
		b.Dir = dir
		a.Snapshot, b.Snapshot = orNothing(a.Snapshot, b.Snapshot), orNothing(b.Snapshot, a.Snapshot)
		d, err := Compare(dir, a, b, opts)
		if err != nil {
			return nil, err
		}
		diffs = append(diffs, d)
	}
	return diffs, nil
}

// versionsOf reads one folder on both sides. A side without goldens has no snapshot.
func versionsOf(ctx context.Context, base *gitbase.Base, dir string) (before, after Version, err error) {
	if ours, err := isGoldenFolder(ctx, base, dir); !ours {
		return before, after, err
	}
	old, err := base.Folder(ctx, dir, func(string) bool { return true })
	if err != nil {
		return before, after, err
	}
	if before.Files, err = golden.LoadFS(old); err == nil {
		before.Snapshot, err = snapshotOf(before.Files)
	}
	if err != nil {
		return before, after, fmt.Errorf("at the base: %w", err)
	}
	if after.Files, err = golden.Load(base.Path(dir)); err == nil {
		after.Snapshot, err = snapshotOf(after.Files)
	}
	return before, after, err
}

func isGoldenFolder(ctx context.Context, base *gitbase.Base, dir string) (bool, error) {
	old, err := base.Folder(ctx, dir, func(name string) bool { return name == serverFile })
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc([]fs.FS{old, os.DirFS(base.Path(dir))}, func(side fs.FS) bool {
		data, _ := fs.ReadFile(side, serverFile)
		data, _ = textfile.Read(bytes.NewReader(data), serverFile)
		return jsonv.Of(data).Get("format").Kind() == jsonv.Number
	}), nil
}

// snapshotOf returns nil for a folder that holds no more than the user's decisions.
func snapshotOf(files golden.Files) (*contract.Snapshot, error) {
	for name := range files {
		if name != golden.AcceptedFile && name != golden.BreaksFile {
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
// renaming of a test, if they alone hold a server of that name.
func followMoves(before, after map[string]Version) {
	deleted, added := map[string][]string{}, map[string][]string{}
	for dir := range after {
		switch a, b := before[dir].Snapshot, after[dir].Snapshot; {
		case b == nil:
			deleted[a.Name] = append(deleted[a.Name], dir)
		case a == nil:
			added[b.Name] = append(added[b.Name], dir)
		}
	}
	for name, from := range deleted {
		if to := added[name]; len(from) == 1 && len(to) == 1 {
			before[to[0]] = before[from[0]]
			delete(after, from[0])
		}
	}
}
