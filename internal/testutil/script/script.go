// Package script runs the project's script tests, with the commands that they
// need beyond testscript's own.
package script

import (
	"encoding/json"
	"maps"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// A Command is one that scripts can use.
type Command = func(ts *testscript.TestScript, negated bool, args []string)

// Run runs the scripts in dir with the given variables and further commands.
// All scripts can use these:
//
//	status N CMD ARG...   run a program, which must exit with status N
//	times N CMD ARG...    run a program, which must succeed N times in a row
//	remember DIR          note the name and content of every file under DIR
//	unchanged DIR         DIR must hold exactly what was last remembered
//	replace FILE OLD NEW  edit a file, which must contain OLD
//	await FILE [VAR]      wait until a file has content, and set VAR to that
func Run(t *testing.T, dir string, env map[string]string, more map[string]Command) {
	commands := map[string]Command{"status": status, "remember": remember, "unchanged": unchanged, "replace": replace, "await": await, "times": times}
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

// GoEnv returns the variables by which a script's go command shares this one's
// caches, and CHECKOUT, the root of this module.
func GoEnv(t *testing.T) map[string]string {
	t.Helper()
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS", "GOMOD"}
	out, err := exec.Command("go", append([]string{"env", "-json"}, names...)...).Output()
	env := map[string]string{}
	if err == nil {
		err = json.Unmarshal(out, &env)
	}
	if err != nil {
		t.Fatal(err)
	}
	env["CHECKOUT"] = filepath.Dir(env["GOMOD"])
	env["GOFLAGS"] += " -trimpath=false" // a script that wants it says so
	delete(env, "GOMOD")
	return env
}
