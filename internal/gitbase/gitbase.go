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
	top   string // of the work tree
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
		return nil, err
	}
	b.top = filepath.FromSlash(top)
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

// Path returns where a folder of the repository is in the work tree.
func (b *Base) Path(dir string) string { return filepath.Join(b.top, filepath.FromSlash(dir)) }

// Dirs returns the folders that hold a file of the given name, at the base or
// in the work tree, as slash paths from the top. Ignored files do not count. If
// only is a path, it returns those at or under it.
func (b *Base) Dirs(ctx context.Context, name, only string) ([]string, error) {
	listing, err := b.git(ctx, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*"+name)
	if err != nil {
		return nil, err
	}
	prefix, err := b.prefix(ctx, only)
	if err != nil {
		return nil, err
	}
	files := strings.Split(string(listing), "\x00")
	for _, blob := range b.blobs {
		files = append(files, blob.path)
	}
	var dirs []string
	for _, file := range files {
		if path.Base(file) == name && strings.HasPrefix(file, prefix) {
			dirs = append(dirs, path.Dir(file))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), nil
}

// prefix returns what the repository's paths under dir start with. The folder
// need not exist, and the way to the current one may pass through links.
func (b *Base) prefix(ctx context.Context, dir string) (string, error) {
	if dir == "" {
		return "", nil
	}
	if filepath.IsAbs(dir) {
		here, err := filepath.Abs(".")
		if err == nil {
			dir, err = filepath.Rel(here, dir)
		}
		if err != nil {
			return "", err
		}
	}
	here, err := (&Base{}).line(ctx, "rev-parse", "--show-prefix")
	return strings.TrimPrefix(path.Join(here, filepath.ToSlash(dir))+"/", "./"), err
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
