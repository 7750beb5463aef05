//go:build unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

// build compiles a main package, or with test a package's tests, into a new folder.
func build(b *testing.B, dir string, verb ...string) string {
	binary := filepath.Join(b.TempDir(), "program")
	if out, err := exec.Command("go", slices.Concat([]string{"-C", dir}, verb, []string{"-o", binary})...).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

func save(b *testing.B, data []byte) string {
	file := filepath.Join(b.TempDir(), "capture.json")
	must(0, os.WriteFile(file, data, 0o666))
	return file
}

// execute runs a program, which may find faults but must do its job.
func execute(b *testing.B, argv ...string) *os.ProcessState {
	cmd := exec.Command(argv[0], argv[1:]...)
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode()&^1 != 0 {
		b.Fatalf("%s: %v", argv[0], err)
	}
	return cmd.ProcessState
}

// whole reports the median time of a whole process, and its peak memory. That
// never reads below this process's own, which a child inherits on Linux.
func whole(b *testing.B, argv ...string) {
	var times []float64
	var peak int64
	for b.Loop() {
		start := time.Now()
		state := execute(b, argv...)
		times = append(times, float64(time.Since(start)))
		peak = max(peak, state.SysUsage().(*syscall.Rusage).Maxrss)
	}
	if runtime.GOOS == "darwin" {
		peak /= 1024 // bytes there, and kilobytes elsewhere
	}
	b.ReportMetric(median(times), "ns/op")
	b.ReportMetric(float64(peak)/1024, "peak-MB")
}

// BenchmarkCheck times a full check over stdio, of a server that is started once
// and of one that is started twice. It also times the peer, if there is one.
func BenchmarkCheck(b *testing.B) {
	mcpsnap, replay := build(b, "../cmd/mcpsnap", "build"), build(b, "replay", "build")
	for _, capture := range captures() {
		b.Run(capture.name, func(b *testing.B) {
			server := []string{replay, "-file", save(b, capture.read(b))}
			for _, eras := range [][2]string{{"one-era", "legacy"}, {"both-eras", "all"}} {
				check := slices.Concat([]string{mcpsnap, "-dir", b.TempDir(), "--"}, server, []string{"-protocols", eras[1]})
				execute(b, slices.Insert(slices.Clone(check), 1, "-accept")...)
				b.Run(eras[0], func(b *testing.B) { whole(b, check...) })
			}
			if peer := peerOn(server); peer != nil {
				b.Run("peer", func(b *testing.B) { whole(b, peer...) })
			}
		})
	}
}

// peerOn returns the command line in MCPSNAP_PEER with a server's own in place
// of the word {}, or nil if there is none.
func peerOn(server []string) []string {
	peer := strings.Fields(os.Getenv("MCPSNAP_PEER"))
	i := slices.Index(peer, "{}")
	if i < 0 {
		return nil
	}
	peer[i] = strings.Join(server, " ")
	return peer
}

// BenchmarkDiff times the diff of two releases of a real server.
func BenchmarkDiff(b *testing.B) {
	before, after := corpus.Path(b, "github-mcp-server@2026-02-21-d982175.json"), corpus.Path(b, "github-mcp-server@2026-08-20-64a49f3.json")
	whole(b, build(b, "../cmd/mcpsnap", "build"), "diff", before, after)
}

// BenchmarkCalls times a check with more calls, and with larger results.
func BenchmarkCalls(b *testing.B) {
	mcpsnap, replay := build(b, "../cmd/mcpsnap", "build"), build(b, "replay", "build")
	for _, size := range []struct{ calls, rows int }{{100, 10}, {1000, 10}, {1, 2000}, {1, 20_000}} {
		b.Run(fmt.Sprintf("%d-calls/%d-rows", size.calls, size.rows), func(b *testing.B) {
			check := []string{mcpsnap, "-dir", b.TempDir(), "-mask", "uuid", "-mask", "unordered=rows"}
			check = append(check, slices.Repeat([]string{"-call", "list"}, size.calls)...)
			check = append(check, "--", replay, "-file", save(b, listing(size.rows)))
			execute(b, slices.Insert(slices.Clone(check), 1, "-accept")...)
			whole(b, check...)
		})
	}
}

// BenchmarkGoTest times a test binary that does not import mcptest, one that
// only imports it, and one that runs Suite on a server with three tools.
func BenchmarkGoTest(b *testing.B) {
	without, with := build(b, "small", "test", "-c"), build(b, "small", "test", "-c", "-tags", "suite")
	b.Chdir(b.TempDir())
	execute(b, with, "-update")
	b.Run("without", func(b *testing.B) { whole(b, without) })
	b.Run("imported", func(b *testing.B) { whole(b, with, "-test.skip=TestSuite") })
	b.Run("suite", func(b *testing.B) { whole(b, with) })
}
