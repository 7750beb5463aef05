package bench

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"
	"time"
)

// jobVariable names the job that a child of the test binary is to time.
const jobVariable = "MCPSNAP_BENCH_JOB"

// A job prepares its input, and returns the work to time, which gives a count.
type job func(input []byte) (work func() int)

func TestMain(m *testing.M) {
	name := os.Getenv(jobVariable)
	if name == "" {
		os.Exit(m.Run())
	}
	work := jobs[name](must(io.ReadAll(os.Stdin)))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	count := work()
	elapsed := time.Since(start)
	runtime.ReadMemStats(&after)
	fmt.Println(count, elapsed.Nanoseconds(), after.TotalAlloc-before.TotalAlloc)
}

// cold runs a job in a new process each time, and returns its count. It reports
// the median time of the work alone, without the start of the process.
func cold(b *testing.B, name string, input []byte) (count int) {
	var times []float64
	var allocated float64
	for b.Loop() {
		child := exec.Command(must(os.Executable()))
		child.Env = append(os.Environ(), jobVariable+"="+name)
		child.Stdin, child.Stderr = bytes.NewReader(input), os.Stderr
		var elapsed float64
		must(fmt.Sscan(string(must(child.Output())), &count, &elapsed, &allocated))
		times = append(times, elapsed)
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2], "ns/op")
	b.ReportMetric(allocated, "B/op")
	b.ReportMetric(float64(count), "tokens")
	return count
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
