package mcptest

import (
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// Capture returns what a client sees of a server, for the packages nullability,
// annotations, footprint and golden, or for checks of your own. The server is a
// constructor, as for [Suite], or a [Target].
//
// It makes the sample calls that the options list, and applies their masks and
// secrets. It judges nothing, and neither reads nor writes a golden. If the
// server cannot be listed or a call gets no answer, it ends the test. With
// [Upstreams], it replays the recordings in the folder that [Dir] names.
func Capture[S Constructor | Target](t *testing.T, server S, options ...Option) *contract.Snapshot {
	t.Helper()
	target, isTarget := any(server).(Target)
	if !isTarget {
		target = inMemoryTarget(t, server)
	}
	job, _, err := newJob(t, target, options)
	if err != nil {
		t.Fatal(err)
	}
	job.Mode = suite.Lint
	if target.isOutside() {
		defeatTestCache(packageDir())
	}
	snapshot, err := suite.Capture(t.Context(), job)
	if t.Skipped() { // by the function that makes the server
		t.SkipNow()
	} else if err != nil {
		t.Fatal(report.Plain(err.Error()))
	}
	return snapshot
}
