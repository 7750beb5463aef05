package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// patience is how long a wait may last before a terminal is told what it is for.
const patience = time.Second

func isTerminal(f *os.File) bool { return isatty.IsTerminal(f.Fd()) && os.Getenv("TERM") != "dumb" }

func (inv *invocation) reportOptions() report.Options {
	return report.Options{Format: inv.format, Color: isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "", Version: version()}
}

// showPath returns a path as a report gives it: from the current directory, or
// for GitHub from the top of its checkout.
func (inv *invocation) showPath(path string) string {
	base := "."
	if inv.format == report.GitHub || inv.format == report.SARIF {
		base = cmp.Or(os.Getenv("GITHUB_WORKSPACE"), base)
	}
	base, baseErr := filepath.Abs(base)
	full, fullErr := filepath.Abs(path)
	relative, err := filepath.Rel(base, full)
	if cmp.Or(baseErr, fullErr, err) != nil || filepath.IsAbs(path) && len(relative) > len(path) {
		return path
	}
	return relative
}

// showProgress has a job tell a terminal of each wait that lasts, until the
// function that it returns is called.
func showProgress(job *suite.Job) (stop func()) {
	var (
		mu    sync.Mutex
		timer = time.NewTimer(0)
		name  = cmp.Or(job.Name, "mcpsnap")
	)
	job.Progress = func(waitingFor string) {
		mu.Lock()
		defer mu.Unlock()
		timer.Stop()
		if waitingFor != "" && isTerminal(os.Stderr) {
			timer = time.AfterFunc(patience, func() { fmt.Fprintln(os.Stderr, report.Plain(name+": waiting for "+waitingFor)) })
		}
	}
	progress := job.Progress
	return func() { progress("") }
}
