package capture

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// allEnd waits until the processes that a file lists have ended.
func allEnd(t *testing.T, file string, count int) {
	t.Helper()
	pids := strings.Fields(readFile(t, file))
	equal(t, len(pids), count)
	for _, pid := range pids {
		for deadline := time.Now().Add(10 * time.Second); running(pid); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("process %s is still running", pid)
			}
		}
	}
}

func running(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestNoProcessIsLeft(t *testing.T) {
	for faults, count := range map[string]int{
		"grandchild":                   2,
		"grandchild,linger":            2,
		"grandchild,linger,stdout-log": 2,
		"grandchild,exit-on-discover":  4,
	} {
		t.Run(faults, func(t *testing.T) {
			t.Parallel()
			pids := tempFile(t, "")
			_, err := try(t.Context(), fakeCommand("-pids", pids, "-fault", faults), Options{})
			equal(t, err != nil, strings.Contains(faults, "stdout-log"))
			allEnd(t, pids, count)
		})
	}
}

func TestGrandchildInASessionOfItsOwn(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("no setsid")
	}
	pids := tempFile(t, "")
	script := `setsid sleep 60 & echo $! >"$1"; exec "$0"`
	snapshot(t, Command([]string{"sh", "-c", script, os.Args[0], pids}, roleEnv("fake"), ""), Options{})
	allEnd(t, pids, 1)
}

func TestServerEndsWithItsClient(t *testing.T) {
	pids := tempFile(t, "")
	client := exec.Command(os.Args[0], "-pids", pids, "-fault", "grandchild,linger")
	client.Env = append(client.Environ(), roleEnv("careless")...)
	if out, err := client.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	allEnd(t, pids, 2)
}

func TestDirectoryAndSignal(t *testing.T) {
	dir := t.TempDir()
	fails(t, Command([]string{"sh", "-c", "pwd >&2; kill -KILL $$"}, nil, dir), Options{}, "ended by signal: killed", dir)
}

func TestWhatACommandLeavesOnStdout(t *testing.T) {
	for script, want := range map[string]string{
		`printf 'Continue? '; sleep 60`: "not reading its stdin.\nIts stdout ends without the line break that completes a message:\n    Continue?",
		`echo '{"id":NaN}'; sleep 60`:   "invalid character 'N'",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			fails(t, Command([]string{"sh", "-c", script}, nil, ""), Options{Timeout: time.Second}, want)
		})
	}
}
