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
		if broken { // the check says what is wrong with it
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
		words := testWords(f.dir)
		tested := mentions(now, testsOf(f.dir), words)
		f.settings, f.owned = server.Settings, configured || tested > 0
		if _, was := had[f.dir]; configured || f.before.Snapshot == nil || f.after.Snapshot == nil {
			continue
		} else if f.orphaned = was && !f.owned; tested == len(words) {
			continue
		}
		oldTests, err := base.Folder(ctx, ".", func(file string) bool { return matches(testsOf(f.dir), file) })
		if err != nil {
			return err
		}
		f.orphaned = f.orphaned || mentions(oldTests, testsOf(f.dir), words) > tested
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

// testWords returns what the source of a test says if a folder is named for it:
// its declaration, and the name of each subtest on the way.
func testWords(dir string) []string {
	if !strings.HasSuffix("/"+path.Dir(dir), "/"+config.GoldenRoot) {
		return nil
	}
	names := strings.Split(path.Base(dir), ".")
	words := []string{"func " + names[0] + "("}
	for _, subtest := range names[1:] {
		words = append(words, strconv.Quote(subtest))
	}
	return words
}

// testsOf returns the pattern of the test files in the package of a golden folder.
func testsOf(dir string) string { return path.Join(dir, "../../..", "*_test.go") }

func matches(pattern, file string) bool {
	ok, _ := path.Match(pattern, file) // a folder with an odd name matches nothing
	return ok
}

// mentions counts the words, from the first on, that the matching files have.
func mentions(side fs.FS, pattern string, words []string) (n int) {
	if words == nil {
		return 0
	}
	var sources []byte
	files, _ := fs.Glob(side, pattern)
	for _, file := range files {
		data, _ := fs.ReadFile(side, file) // what cannot be read mentions nothing
		sources = append(sources, data...)
	}
	for n < len(words) && bytes.Contains(sources, []byte(words[n])) {
		n++
	}
	return n
}
