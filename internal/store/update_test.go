package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcpsnap/mcpsnap/contract"
)

func TestUpdate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "testdata", "mcpsnap", "x")
	equal(t, "missing folder", must(load(dir)), Files{})
	first := must(render(named("a", "b", "c"))).with(AcceptedFile, "x\n")
	equal(t, "first", must(update(dir, first)), Written{Added: []string{AcceptedFile, ServerFile, "tools/a.json", "tools/b.json", "tools/c.json"}})

	mine := Files{BreaksFile: []byte("mine"), ".gitattributes": nil, "tools/.DS_Store": nil, "Thumbs.db": nil, "tools/a.json.orig": nil}
	writeFiles(t, dir, mine)
	past := time.Now().Add(-time.Hour).Truncate(time.Second)
	watched := []string{"tools/a.json", "tools", "."}
	for _, name := range watched {
		equal(t, "error", os.Chtimes(filepath.Join(dir, name), past, past), nil)
	}
	modified := func(name string) time.Time { return must(os.Stat(filepath.Join(dir, name))).ModTime() }
	equal(t, "second", must(update(dir, first)), Written{})
	for _, name := range watched {
		equal(t, "time of "+name, modified(name).Unix(), past.Unix())
	}

	next := must(render(withTools(`{"name":"a"}`, `{"name":"b","title":"B"}`, `{"name":"C"}`)))
	equal(t, "third", must(update(dir, next.with(BreaksFile, "not mine"))),
		Written{Added: []string{"tools/C.json"}, Changed: []string{"tools/b.json"}, Removed: []string{"tools/c.json"}})
	equal(t, "time of the unchanged file", modified("tools/a.json").Unix(), past.Unix())
	equal(t, "fourth", must(update(dir, next.with(AcceptedFile, ""))), Written{Removed: []string{AcceptedFile}})
	maps.Copy(next, mine)
	equal(t, "folder", onDisk(t, dir), next.texts())
}

func TestUpdateMendsDamage(t *testing.T) {
	fresh := must(render(sample()))
	for name, stored := range map[string]Files{
		"merge markers":  fresh.with(ServerFile, conflict).with(tokensFile, conflict+string(fresh[tokensFile])).with("tools/gone.json", conflict),
		"cut short":      fresh.with(ServerFile, `{"for`).with("tools/addNote.json", ""),
		"no server.json": fresh.less(ServerFile),
		"staged":         fresh.with(stagedName(0), "x"),
		"unfinished":     fresh.with(unfinishedFile, "").less(ServerFile).with(instructionsFile, "old"),
	} {
		dir := t.TempDir()
		writeFiles(t, dir, stored)
		must(update(dir, fresh))
		equal(t, name, onDisk(t, dir), fresh.texts())
	}
}

func TestUpdateRefuses(t *testing.T) {
	old, fresh := must(render(named("a"))), must(render(named("b")))
	unanswered := renderCalls(contract.Call{Name: "t", Answer: contract.Answer{Failure: "panic: boom\nstack"}})
	for words, c := range map[string]struct{ stored, fresh Files }{
		`not goldens: "main.go";`:                   {old.with("main.go", "package main"), fresh},
		`not goldens: "fixtures";`:                  {old.with("fixtures/a.json", "{}"), fresh},
		`not goldens: "tools/notes.txt";`:           {old.with("tools/notes.txt", "x"), fresh},
		`not goldens: "tools/mine.json";`:           {old.with("tools/mine.json", `{"mine":1}`), fresh},
		`not goldens: "calls/mine.json";`:           {old.with("calls/mine.json", `[]`), fresh},
		`not goldens: "server.json";`:               {Files{ServerFile: []byte(`{"name":"io.example/mine"}`)}, fresh},
		`not goldens: "instructions.md";`:           {Files{instructionsFile: []byte("mine")}, fresh},
		`not goldens: "prompts.json";`:              {old.with(promptsFile, `{"greetings":["Hi."]}`), fresh},
		`not goldens: "tokens.tsv";`:                {old.with(tokensFile, "user\tsecret\n"), fresh},
		`not goldens: "calls/job.json";`:            {old.with("calls/job.json", `{"result":1}`), fresh},
		`"tools" is not a folder`:                   {Files{toolsDir: []byte("mine")}, fresh},
		"accepted.txt has unresolved merge markers": {old.with(AcceptedFile, conflict), fresh.with(AcceptedFile, "x")},
		"have no server.json":                       {old, nil},
		`"../x.json" is not the name of a golden`:   {old, fresh.with("../x.json", "{}")},
		"calls/t.json got no answer: panic: boom":   {old, unanswered},
	} {
		dir := t.TempDir()
		writeFiles(t, dir, c.stored)
		_, err := update(dir, c.fresh)
		wantError(t, err, words)
		equal(t, words, onDisk(t, dir), c.stored.texts())
	}
}

func TestUpdateLeavesAUsersFolderAlone(t *testing.T) {
	fresh := must(render(sample())).with(AcceptedFile, "")
	mine := Files{instructionsFile: []byte("Mine."), "tools/mine.json": []byte(`{"name":"mine"}`), tokensFile: []byte("a\t1\n")}
	folders := []Files{
		{AcceptedFile: []byte("Invitations accepted\n")},
		fresh.less(AcceptedFile).with(ServerFile, "// mine\n{}"),
	}
	for _, server := range []string{
		"// mine\n{\"name\": \"x\"}", `{"name": "x",}`, "name: x\n", "", "\n", "{", conflict, `{"format": 1}`,
		`{"format": 1, "name": "x", "port": 80}`, `{"format": 1, "name": "x",}`, `{"format": "1", "name": "x"}`,
	} {
		folders = append(folders, mine.with(ServerFile, server), Files{ServerFile: []byte(server)})
	}
	for _, stored := range folders {
		dir := t.TempDir()
		writeFiles(t, dir, stored)
		_, err := update(dir, fresh)
		wantError(t, err, "not goldens")
		equal(t, "folder", onDisk(t, dir), stored.texts())
	}
}

func TestUpdateTakesAFolderOfDecisionsAlone(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, Files{AcceptedFile: []byte("# mine\n\nhint-missing old\nhint-missing a")})
	equal(t, "changed", must(update(dir, must(render(named("a"))).with(AcceptedFile, "hint-missing a\n"))).Changed, []string{AcceptedFile})
}

func TestAWaitForTheLockIsToldAndEnds(t *testing.T) {
	dir, fresh := t.TempDir(), must(render(named("a")))
	other := lockFor(dir)
	equal(t, "error", other.Lock(), nil)
	for _, use := range []func(context.Context, Folder) error{
		func(ctx context.Context, f Folder) error { _, err := f.Load(ctx); return err },
		func(ctx context.Context, f Folder) error { _, err := f.Update(ctx, always(fresh)); return err },
	} {
		wantError(t, use(t.Context(), Folder{Dir: dir, Timeout: time.Millisecond}), "did not free it within 1ms")
		ctx, cancel := context.WithCancelCause(t.Context())
		wantError(t, use(ctx, Folder{Dir: dir, Notify: func(notice string) { cancel(errors.New(notice)) }}), "waiting for "+filepath.ToSlash(dir))
	}
	written := must(Folder{Dir: dir, Notify: func(string) { _ = other.Close() }}.Update(t.Context(), always(fresh)))
	equal(t, "added once the lock is free", len(written.Added), 2)
}

func TestLinksAreNotFollowed(t *testing.T) {
	fresh := must(render(named("a")))
	for link, target := range map[string]string{toolsDir: "", "tools/a.json": "a.json", AcceptedFile: "a.json", stageDir: ""} {
		dir, outside := t.TempDir(), t.TempDir()
		theirs := Files{"a.json": []byte(`{"name":"secret"}`), "new/0": nil}
		writeFiles(t, outside, theirs)
		equal(t, "error", os.MkdirAll(filepath.Dir(filepath.Join(dir, link)), 0o777), nil)
		if err := os.Symlink(filepath.Join(outside, target), filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
		_, err := load(dir)
		wantError(t, err, "is a symbolic link")
		_, err = update(dir, fresh)
		wantError(t, err, "is a symbolic link")
		equal(t, "outside", onDisk(t, outside), theirs.texts())
	}
}

func TestLoadRefusesAHugeFile(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, Files{ServerFile: nil})
	equal(t, "error", os.Truncate(filepath.Join(dir, ServerFile), maxFileSize+1), nil)
	_, err := load(dir)
	wantError(t, err, "larger than the limit of 256 MiB")
}

// generations returns two sets of goldens, of which each has files to change,
// add and remove from the other.
func generations() []Files {
	a, b := manyTools(8, "old"), manyTools(10, "new")
	a.Instructions, b.Calls = "Old.", []contract.Call{call("t", `{}`)}
	return []Files{must(render(a)).with(AcceptedFile, "old\n"), must(render(b)).with(AcceptedFile, "new\n")}
}

func isOneOf(stored Files, sets []Files) bool {
	return slices.ContainsFunc(sets, func(set Files) bool { return maps.Equal(stored.texts(), set.texts()) })
}

func TestAFailedRenameIsReportedUntilMended(t *testing.T) {
	dir, sets := t.TempDir(), generations()
	must(update(dir, sets[0]))
	_, err := update(dir, sets[1].with("tools/z"+strings.Repeat("z", 300)+".json", "{}"))
	wantError(t, err, "was interrupted")
	for _, set := range sets {
		equal(t, "message", Compare(must(load(dir)), set)[0].Message, errUnfinished.Error())
	}
	must(update(dir, sets[1]))
	equal(t, "folder", onDisk(t, dir), sets[1].texts())
}

func TestConcurrentUpdates(t *testing.T) {
	t.Parallel()
	parent, sets := filepath.Join(t.TempDir(), "mcpsnap"), generations()
	var group errgroup.Group
	for i := range 8 {
		group.Go(func() error {
			dir := filepath.Join(parent, fmt.Sprint(i%2))
			for round := range 15 {
				if _, err := update(dir, sets[(i/2+round)%2]); err != nil {
					return err
				}
				if stored, err := load(dir); err != nil || !isOneOf(stored, sets) {
					return fmt.Errorf("a reader saw a mixture (error: %w)", err)
				}
			}
			return nil
		})
	}
	equal(t, "error", group.Wait(), nil)
	equal(t, "folders", len(must(os.ReadDir(parent))), 2)
}

const childDirVariable = "GOLDEN_TEST_CHILD_DIR"

// child returns a command that runs one test of this binary on a folder.
func child(t *testing.T, dir string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childDirVariable+"="+dir)
	return cmd
}

func TestKilledUpdates(t *testing.T) {
	t.Parallel()
	sets := generations()
	if dir := os.Getenv(childDirVariable); dir != "" {
		fmt.Println("started")
		for i := range 10_000 {
			must(update(dir, sets[i%2]))
		}
		return
	}
	dir, r := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	must(update(dir, sets[0]))
	start := time.Now()
	must(update(dir, sets[1]))
	oneUpdate := min(time.Since(start), 10*time.Millisecond)
	kills, halfway := 200, 0
	if testing.Short() {
		kills = 20
	}
	defer func() { t.Logf("%d kills left the folder half updated", halfway) }()
	for i := range kills {
		cmd := child(t, dir)
		out := bufio.NewReader(must(cmd.StdoutPipe()))
		equal(t, "error", cmd.Start(), nil)
		equal(t, "greeting", must(out.ReadString('\n')), "started\n")
		time.Sleep(time.Duration(r.Int64N(int64(3 * oneUpdate))))
		equal(t, "error", cmd.Process.Kill(), nil)
		_ = cmd.Wait() // it was killed

		stored := must(load(dir))
		if accepted := string(stored[AcceptedFile]); accepted != "old\n" && accepted != "new\n" {
			t.Fatalf("accepted.txt is %q", accepted)
		}
		if !isOneOf(stored, sets) {
			halfway++
			equal(t, "findings", summaries(Compare(stored, stored.less(unfinishedFile))), []string{"changed|||:0|" + errUnfinished.Error()})
		}
		// The other half of the time, the next update is killed while it mends.
		if i%2 == 1 {
			set := sets[r.IntN(2)]
			must(update(dir, set))
			equal(t, "mended folder", onDisk(t, dir), set.texts())
		}
	}
}
