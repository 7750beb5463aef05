package script

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
)

func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

type memoryKey struct{}

func memory(ts *testscript.TestScript) *map[string]string {
	return ts.Value(memoryKey{}).(*map[string]string)
}

func remember(ts *testscript.TestScript, _ bool, args []string) { *memory(ts) = readTree(ts, args[0]) }

func unchanged(ts *testscript.TestScript, negated bool, args []string) {
	if diff := cmp.Diff(*memory(ts), readTree(ts, args[0])); (diff != "") != negated {
		ts.Fatalf("differences in %s: %s", args[0], diff)
	}
}

func readTree(ts *testscript.TestScript, dir string) map[string]string {
	files, root := map[string]string{}, os.DirFS(ts.MkAbs(dir))
	ts.Check(fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files[name] = string(data)
		return err
	}))
	return files
}

func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o666))
}

func await(ts *testscript.TestScript, _ bool, args []string) {
	for range 3000 {
		if data, _ := os.ReadFile(ts.MkAbs(args[0])); len(data) > 0 {
			if len(args) > 1 {
				ts.Setenv(args[1], strings.TrimSpace(string(data)))
			}
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Fatalf("%s was never written", args[0])
}

func times(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[0])
	ts.Check(err)
	for range n {
		ts.Check(ts.Exec(args[1], args[2:]...))
	}
}
