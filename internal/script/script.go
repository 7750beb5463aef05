// Package script runs the project's script tests, with the commands that they
// need beyond testscript's own.
package script

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
)

// A Command is one that scripts can use.
type Command = func(ts *testscript.TestScript, negated bool, args []string)

// Run runs the scripts in dir with the given variables and further commands.
// All scripts can use these:
//
//	status N CMD ARG...   run a program, which must exit with status N
//	remember DIR          note the name and content of every file under DIR
//	unchanged DIR         DIR must hold exactly what was last remembered
func Run(t *testing.T, dir string, env map[string]string, more map[string]Command) {
	commands := map[string]Command{"status": status, "remember": remember, "unchanged": unchanged}
	maps.Copy(commands, more)
	testscript.Run(t, testscript.Params{
		Dir:  dir,
		Cmds: commands,
		Setup: func(e *testscript.Env) error {
			for name, value := range env {
				e.Setenv(name, value)
			}
			e.Values[memoryKey{}] = new(map[string]string)
			return nil
		},
		RequireExplicitExec: true,
	})
}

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
