// Package gitbase reads files as they were at the merge base with a git ref,
// without a checkout.
package gitbase

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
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
}

type blob struct {
	path, id string
	link     bool
}

// Open finds the merge base of HEAD and ref, in the current repository.
func Open(ctx context.Context, ref string) (*Base, error) {
	b := &Base{}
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
	listing, err := b.git(ctx, "", "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
			b.blobs = append(b.blobs, blob{name, fields[2], fields[0] == "120000"})
		}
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
func (b *Base) IsUnder(dir, root string) bool {
	if !filepath.IsAbs(root) {
		root = filepath.Join(b.top, b.here, root)
	}
	way, err := filepath.Rel(withoutLinks(root), filepath.Join(b.top, filepath.FromSlash(dir)))
	return err == nil && filepath.IsLocal(way)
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
func (b *Base) IsLeftOut(ctx context.Context, file string) (bool, error) {
	status, err := b.line(ctx, "ls-files", "-t", "--", ":(literal)"+file)
	return strings.HasPrefix(status, "S"), err
}

// Dirs returns the folders that hold a file of the given name, at the base or
// in the work tree, as slash paths from the top. Ignored files do not count.
func (b *Base) Dirs(ctx context.Context, name string) ([]string, error) {
	listing, err := b.git(ctx, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*"+name)
	if err != nil {
		return nil, err
	}
	files := strings.Split(string(listing), "\x00")
	for _, blob := range b.blobs {
		files = append(files, blob.path)
	}
	var dirs []string
	for _, file := range files {
		if path.Base(file) == name {
			dirs = append(dirs, path.Dir(file))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), nil
}

// Folder returns those files under dir at the base whose paths from there are wanted.
func (b *Base) Folder(ctx context.Context, dir string, wanted func(name string) bool) (fs.FS, error) {
	prefix := strings.TrimPrefix(dir+"/", "./")
	first, _ := slices.BinarySearchFunc(b.blobs, prefix, func(x blob, p string) int { return strings.Compare(x.path, p) })
	var (
		blobs []blob
		ids   strings.Builder
	)
	for _, blob := range b.blobs[first:] {
		name, inside := strings.CutPrefix(blob.path, prefix)
		if !inside {
			break
		}
		if blob.path = name; wanted(name) {
			blobs = append(blobs, blob)
			ids.WriteString(blob.id + "\n")
		}
	}
	batch, err := b.git(ctx, ids.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	folder := fstest.MapFS{}
	for _, blob := range blobs {
		header, rest, _ := bytes.Cut(batch, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cannot read %s: %s", blob.path, header)
		}
		folder[blob.path], batch = &fstest.MapFile{Data: rest[:size]}, rest[size+1:]
		if blob.link {
			folder[blob.path].Mode = fs.ModeSymlink
		}
	}
	return folder, nil
}

func (b *Base) line(ctx context.Context, args ...string) (string, error) {
	out, err := b.git(ctx, "", args...)
	return strings.TrimRight(string(out), "\r\n"), err
}

func (b *Base) git(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin = b.top, strings.NewReader(stdin)
	out, err := cmd.Output()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}
