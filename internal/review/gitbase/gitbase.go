// Package gitbase reads files as they were at the merge base with a git ref,
// without a checkout. The files of submodules count as those of the repository.
package gitbase

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
)

// A Base is the commit at which the work tree's history left a ref.
type Base struct {
	top   string // of the work tree, with no link on the way
	here  string // the current folder, from the top
	blobs []blob // in order of path
	// current holds the files of the work tree that git does not ignore. It is
	// false for those that a sparse checkout leaves out.
	current map[string]bool
	// Unread are the submodules that may have changed, and cannot be read.
	Unread []Unread
}

// An Unread is a submodule whose files are missing from a Base.
type Unread struct {
	Dir   string
	Cause error
}

type blob struct {
	path, repo, id string
	link           bool
}

// Open finds the merge base of HEAD and ref, in the current repository.
func Open(ctx context.Context, ref string) (*Base, error) {
	b := &Base{current: map[string]bool{}}
	top, err := b.line(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("-base needs a git work tree: %w", err)
	}
	here, err := b.line(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	b.top, b.here = withoutLinks(filepath.FromSlash(top)), filepath.Clean(here)
	commit, err := b.mergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	if err := b.list(ctx, ".", commit); err != nil {
		return nil, err
	}
	slices.SortFunc(b.blobs, func(x, y blob) int { return strings.Compare(x.path, y.path) })
	return b, nil
}

func (b *Base) mergeBase(ctx context.Context, ref string) (string, error) {
	resolve := func(ref string) (string, error) {
		return b.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	}
	tip, unknown := resolve(ref)
	if unknown == nil {
		if commit, err := b.line(ctx, "merge-base", tip, "HEAD"); err == nil {
			return commit, nil
		}
	} else if _, err := resolve("origin/" + ref); err == nil {
		return "", fmt.Errorf("git knows no ref %q here; use -base origin/%s", ref, ref)
	}
	problem, remedy := fmt.Sprintf("HEAD and %q have no commit in common", ref), "name a ref that this branch grew from"
	if unknown != nil {
		problem = fmt.Sprintf("git knows no ref %q", ref)
		remedy = "check its name, or fetch it with git fetch origin " + strings.TrimPrefix(ref, "origin/")
	}
	if shallow, _ := b.line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		problem += " in this shallow clone"
		remedy = "run git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*', or set fetch-depth: 0 on actions/checkout"
	}
	return "", errors.New(problem + "; " + remedy)
}

// Path returns the way from the current folder to one of the repository.
func (b *Base) Path(dir string) string {
	way, _ := filepath.Rel(b.here, filepath.FromSlash(dir)) // both lead down from the top
	return way
}

// IsUnder reports whether a folder of the repository is at or under a path, which
// need not exist.
func (b *Base) IsUnder(dir, root string) bool { return filepath.IsLocal(b.way(root, dir)) }

// Overlaps is IsUnder that also holds if the path is under the folder.
func (b *Base) Overlaps(dir, root string) bool {
	return b.IsUnder(dir, root) || filepath.Base(b.way(root, dir)) == ".."
}

// way leads from a path to a folder of the repository, and is empty if none does.
func (b *Base) way(root, dir string) string {
	if !filepath.IsAbs(root) {
		root = filepath.Join(b.top, b.here, root)
	}
	way, _ := filepath.Rel(withoutLinks(root), filepath.Join(b.top, filepath.FromSlash(dir)))
	return way
}

// withoutLinks resolves the links in as much of an absolute path as exists.
func withoutLinks(file string) string {
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return resolved
	}
	if parent := filepath.Dir(file); parent != file {
		return filepath.Join(withoutLinks(parent), filepath.Base(file))
	}
	return file
}

// IsLeftOut reports whether a sparse checkout keeps a file out of the work tree.
func (b *Base) IsLeftOut(file string) bool {
	present, known := b.current[file]
	return known && !present
}

// Files returns the wanted files, at the base or in the work tree, as slash
// paths from the top. Ignored files do not count.
func (b *Base) Files(wanted func(file string) bool) []string {
	files := slices.Collect(maps.Keys(b.current))
	for _, blob := range b.blobs {
		files = append(files, blob.path)
	}
	files = slices.DeleteFunc(files, func(file string) bool { return !wanted(file) })
	slices.Sort(files)
	return slices.Compact(files)
}

// Folder returns those files under dir at the base whose paths from there are wanted.
func (b *Base) Folder(ctx context.Context, dir string, wanted func(name string) bool) (fs.FS, error) {
	prefix := strings.TrimPrefix(dir+"/", "./")
	first, _ := slices.BinarySearchFunc(b.blobs, prefix, func(x blob, p string) int { return strings.Compare(x.path, p) })
	byRepo := map[string][]blob{}
	for _, blob := range b.blobs[first:] {
		name, inside := strings.CutPrefix(blob.path, prefix)
		if !inside {
			break
		}
		blob.path = name
		if wanted(name) {
			byRepo[blob.repo] = append(byRepo[blob.repo], blob)
		}
	}
	folder := fstest.MapFS{}
	for repo, blobs := range byRepo {
		if err := b.read(ctx, repo, blobs, folder); err != nil {
			return nil, err
		}
	}
	return folder, nil
}

func (b *Base) read(ctx context.Context, repo string, blobs []blob, into fstest.MapFS) error {
	var ids strings.Builder
	for _, blob := range blobs {
		ids.WriteString(blob.id + "\n")
	}
	batch, err := b.git(ctx, repo, ids.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	for _, blob := range blobs {
		header, rest, _ := bytes.Cut(batch, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return fmt.Errorf("git cannot read %s: %s", blob.path, header)
		}
		into[blob.path], batch = &fstest.MapFile{Data: rest[:size]}, rest[size+1:]
		if blob.link {
			into[blob.path].Mode = fs.ModeSymlink
		}
	}
	return nil
}
