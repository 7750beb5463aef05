package suite

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/testutil/fakeserver"
)

// jobFor returns a job for a server whose one tool has no description, which is a finding.
func jobFor(t *testing.T, tool, dir string) Job {
	t.Helper()
	file := filepath.Join(t.TempDir(), "server.json")
	if err := os.WriteFile(file, []byte(`{"tools":[{"name":"`+tool+`","inputSchema":{"type":"object"}}]}`), 0o666); err != nil {
		t.Fatal(err)
	}
	handler, err := fakeserver.Handler("-file", file)
	if err != nil {
		t.Fatal(err)
	}
	target := capture.Handler(handler, nil)
	job := Job{Target: &target}
	job.Goldens, job.Strict = dir, true
	return job
}

func TestAnUpdateIsDecidedUnderTheLock(t *testing.T) {
	dir := t.TempDir()
	run := func(tool string, mode Mode) *Outcome {
		job := jobFor(t, tool, dir)
		job.Mode = mode
		return Run(t.Context(), job)
	}
	run("a", Accept).Write()

	// Both have loaded the folder before either writes, and the slow one has
	// nothing to change in the accepted.txt that it saw.
	slow, fast := run("a", Accept), run("b", Accept)
	fast.Write()
	slow.Write()
	if check := run("a", Compare); check.Fails() || check.Accepted == 0 || check.Accepted != slow.Accepted {
		t.Errorf("after both, a check gives %+v", check.Result)
	}

	slow, fast = run("a", Update), run("b", Accept)
	fast.Write()
	if slow.Write(); !slow.Fails() {
		t.Error("an update passed on the strength of lines that were no longer in accepted.txt")
	}
}
