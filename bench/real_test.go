//go:build unix

package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// BenchmarkRealServers times a check of a Node and of a Python server, in turn
// with the least that any client must do. The servers are those of e2e/run, found
// through MCPSNAP_NPM and MCPSNAP_PYTHON.
func BenchmarkRealServers(b *testing.B) {
	mcpsnap := build(b, "../cmd/mcpsnap", "build")
	for _, server := range []struct {
		name, needs string
		argv        []string
	}{
		{"node", "MCPSNAP_NPM", []string{"node", filepath.Join(os.Getenv("MCPSNAP_NPM"), "node_modules/@modelcontextprotocol/server-memory/dist/index.js")}},
		{"python", "MCPSNAP_PYTHON", []string{os.Getenv("MCPSNAP_PYTHON"), "testdata/server.py"}},
	} {
		b.Run(server.name, func(b *testing.B) {
			if os.Getenv(server.needs) == "" {
				b.Skipf("%s is not set", server.needs)
			}
			b.Setenv("MEMORY_FILE_PATH", filepath.Join(b.TempDir(), "memory.jsonl"))
			check := slices.Concat([]string{mcpsnap, "-dir", b.TempDir(), "--"}, server.argv)
			execute(b, slices.Insert(slices.Clone(check), 1, "-accept")...)
			var checks, floors, peers []float64
			for b.Loop() {
				checks = append(checks, timed(func() { execute(b, check...) }))
				floors = append(floors, timed(func() { startListAndExit(b, server.argv) }))
				if peer := peerOn(server.argv); peer != nil {
					peers = append(peers, timed(func() { execute(b, peer...) }))
				}
			}
			if peers != nil {
				b.ReportMetric(median(peers), "peer-ns/op")
			}
			b.ReportMetric(median(checks), "ns/op")
			b.ReportMetric(median(floors), "floor-ns/op")
			b.ReportMetric(median(checks)/median(floors), "x-floor")
		})
	}
}

func timed(run func()) float64 {
	start := time.Now()
	run()
	return float64(time.Since(start))
}

func median(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }

// startListAndExit is a bare client: it starts a server, lists its tools and
// waits for its exit.
func startListAndExit(b *testing.B, argv []string) {
	cmd := exec.Command(argv[0], argv[1:]...)
	stdin, stdout := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	must(0, cmd.Start())
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bare","version":"1"}}}`)
	must(stdout.ReadBytes('\n'))
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
	if list := must(stdout.ReadBytes('\n')); !bytes.Contains(list, []byte(`"inputSchema"`)) {
		b.Fatalf("no tools in %s", list)
	}
	must(0, stdin.Close())
	must(0, cmd.Wait())
}
