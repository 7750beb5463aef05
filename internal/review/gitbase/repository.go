package gitbase

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The modes of entries that are no plain files.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// list adds the files of one repository: those of a commit, if one is given, and
// those of its work tree. Repo is its folder from the top, which for all but the
// top itself is a submodule.
func (b *Base) list(ctx context.Context, repo, commit string) error {
	var tree []byte
	var err error
	if commit != "" {
		if tree, err = b.git(ctx, repo, "", "ls-tree", "-r", "-z", commit); err != nil {
			return err
		}
	}
	index, err := b.git(ctx, repo, "", "ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	submodules := map[string][2]string{} // the commit of each, at the base and now
	for entry := range strings.SplitSeq(string(tree), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		switch fields := strings.Fields(about); { // mode, type and id
		case len(fields) != 3:
		case fields[0] == submoduleMode:
			submodules[path.Join(repo, name)] = [2]string{fields[2]}
		default:
			b.blobs = append(b.blobs, blob{path.Join(repo, name), repo, fields[2], fields[0] == linkMode})
		}
	}
	for entry := range strings.SplitSeq(string(index), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if untracked, ok := strings.CutPrefix(entry, "? "); ok {
			b.current[path.Join(repo, untracked)] = true
		} else if fields := strings.Fields(about); len(fields) == 4 && fields[1] == submoduleMode { // tag, mode, id and stage
			submodules[path.Join(repo, name)] = [2]string{submodules[path.Join(repo, name)][0], fields[2]}
		} else if len(fields) == 4 {
			b.current[path.Join(repo, name)] = fields[0] != "S"
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(submodules)) {
		b.listSubmodule(ctx, dir, submodules[dir][0], submodules[dir][1])
	}
	return nil
}

// listSubmodule notes why a submodule cannot be read, unless it has not changed.
func (b *Base) listSubmodule(ctx context.Context, dir, was, now string) {
	_, err := os.Stat(filepath.Join(b.top, filepath.FromSlash(dir), ".git"))
	switch {
	case err == nil:
		if err := b.list(ctx, dir, was); err != nil {
			b.Unread = append(b.Unread, Unread{dir, fmt.Errorf("its commit at the base cannot be read (%w); run git fetch in it", err)})
		}
	case now == "":
		b.Unread = append(b.Unread, Unread{dir, errors.New("it was removed")})
	case now != was:
		b.Unread = append(b.Unread, Unread{dir, errors.New("it has changed, and is not checked out; run git submodule update --init --recursive")})
	}
}

func (b *Base) line(ctx context.Context, args ...string) (string, error) {
	out, err := b.git(ctx, ".", "", args...)
	return strings.TrimRight(string(out), "\r\n"), err
}

func (b *Base) git(ctx context.Context, repo, stdin string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin = filepath.Join(b.top, filepath.FromSlash(repo)), strings.NewReader(stdin)
	if repo != "." { // in a hook, these speak of the top repository
		cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
		})
	}
	out, err := cmd.Output()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}
