package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcpsnap/mcpsnap/internal/testutil/fakeserver"
	"github.com/mcpsnap/mcpsnap/internal/testutil/script"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mcpsnap": main, "wrapper": wrapperMain, "fake": fakeserver.Main})
}

func TestScripts(t *testing.T) {
	env := script.GoEnv(t)
	env["GORACE"] = "atexit_sleep_ms=0" // or each short process lingers for a second
	script.Run(t, "../../testdata/scripts", env, map[string]script.Command{"gone": gone, "mockapi": mockAPI, "resave": resave, "quoted": quoted})
}

// gone FILE wants each process whose ID is in the file to have ended.
func gone(ts *testscript.TestScript, _ bool, args []string) {
	for field := range strings.FieldsSeq(ts.ReadFile(args[0])) {
		pid, err := strconv.Atoi(field)
		ts.Check(err)
		stat, _ := os.ReadFile("/proc/" + field + "/stat") // a zombie has ended too
		if p, err := os.FindProcess(pid); err == nil && p.Signal(syscall.Signal(0)) == nil && !strings.Contains(string(stat), ") Z ") {
			ts.Fatalf("process %d is still running", pid)
		}
	}
}

// resave PATH... writes each file at or under the paths again as PowerShell
// would: in UTF-16, with a byte order mark and CRLF.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	for _, root := range args {
		ts.Check(filepath.WalkDir(ts.MkAbs(root), func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n"))
			ts.Check(err)
			return os.WriteFile(name, []byte(text), 0o666)
		}))
	}
}

// quoted PAGE FILE wants a page of the manual to show a file, or stdout, whole.
func quoted(ts *testscript.TestScript, _ bool, args []string) {
	if text := ts.ReadFile(args[1]); text == "" || !strings.Contains(ts.ReadFile(filepath.Join(ts.Getenv("CHECKOUT"), args[0])), text) {
		ts.Fatalf("%s does not show:\n%s", args[0], text)
	}
}
