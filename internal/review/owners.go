package review

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/review/gitbase"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// This file finds the golden folders that have lost their owner: the server in a
// config, or the Go test, that they are named for. Such a folder stays as it was
// whatever becomes of the server, so it must be reviewed as a deleted one.

// A ConfigReader returns the servers in a config, whose golden folders are given
// from where the file's name is. It fails for what is no config.
type ConfigReader func(file string, data []byte) ([]config.Server, error)

// findOwners tells each folder whether it has an owner, and whether it had one.
func findOwners(ctx context.Context, base *gitbase.Base, folders []*folder, read ConfigReader) error {
	mayBeConfig := func(file string) bool {
		dir, name := path.Split(file)
		return (path.Ext(name) == ".yaml" || path.Ext(name) == ".yml") &&
			(strings.Contains(name, "mcpsnap") || slices.ContainsFunc(folders, func(f *folder) bool { return strings.HasPrefix(f.dir, dir) }))
	}
	old, err := base.Folder(ctx, ".", mayBeConfig)
	if err != nil {
		return err
	}
	now := os.DirFS(base.Path("."))
	had, has := map[string]config.Server{}, map[string]config.Server{}
	for _, file := range base.Files(mayBeConfig) {
		before, _ := serversIn(old, file, read)
		after, broken := serversIn(now, file, read)
		if broken { // a check of the servers reports that
			after = before
		}
		for _, s := range before {
			had[filepath.ToSlash(s.Goldens)] = s
		}
		for _, s := range after {
			has[filepath.ToSlash(s.Goldens)] = s
		}
	}
	for _, f := range folders {
		server, configured := has[f.dir]
		test := testOf(f.dir)
		tested := test.signsIn(now)
		f.settings, f.owned = server.Settings, configured || tested > 0
		if _, was := had[f.dir]; configured || f.before.Snapshot == nil || f.after.Snapshot == nil {
			continue
		} else if f.orphaned = was && !f.owned; tested == len(test.signs) {
			continue
		}
		oldTests, err := base.Folder(ctx, ".", test.isSource)
		if err != nil {
			return err
		}
		f.orphaned = f.orphaned || test.signsIn(oldTests) > tested
	}
	return nil
}

func serversIn(side fs.FS, file string, read ConfigReader) (servers []config.Server, broken bool) {
	data, err := fs.ReadFile(side, file)
	if err != nil || !bytes.Contains(text.Decode(data), []byte("servers")) {
		return nil, false
	}
	servers, err = read(filepath.FromSlash(file), text.Decode(data))
	return servers, err != nil
}

// A goTest is the test that a golden folder in some package's testdata would belong to.
type goTest struct {
	pkg string
	// signs are what its source says if the folder is named for it: its
	// declaration, and the name of each subtest on the way.
	signs []string
	// chosen is what the source says if it names the folder itself.
	chosen string
}

func testOf(dir string) goTest {
	at := strings.LastIndex("/"+dir, "/testdata/")
	if at < 0 {
		return goTest{}
	}
	names := strings.Split(path.Base(dir), ".")
	t := goTest{path.Clean(dir[:at]), []string{"func " + names[0] + "("}, strconv.Quote(dir[at:])}
	for _, subtest := range names[1:] {
		t.signs = append(t.signs, strconv.Quote(subtest))
	}
	return t
}

func (t goTest) isSource(file string) bool {
	return path.Dir(file) == t.pkg && strings.HasSuffix(file, "_test.go")
}

// signsIn counts the signs, from the first on, that one side's sources have.
func (t goTest) signsIn(side fs.FS) (n int) {
	var sources []byte
	entries, _ := fs.ReadDir(side, t.pkg) // a package that is gone says nothing
	for _, entry := range entries {
		if file := path.Join(t.pkg, entry.Name()); t.isSource(file) {
			data, _ := fs.ReadFile(side, file)
			sources = append(sources, data...)
		}
	}
	if bytes.Contains(sources, []byte(t.chosen)) {
		return len(t.signs)
	}
	for n < len(t.signs) && bytes.Contains(sources, []byte(t.signs[n])) {
		n++
	}
	return n
}
