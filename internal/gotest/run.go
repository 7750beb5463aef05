package gotest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

const harness = "github.com/mcpsnap/mcpsnap/mcptest"

// ErrNoModule is the error for a directory outside any Go module, or a machine without Go.
var ErrNoModule = errors.New("not in a Go module")

// Run runs the tests of those packages among patterns that use mcptest, and
// returns a report for each suite, with absolute paths. A test that fails for
// another reason gives a report with only a failure, as it may hide a suite.
func Run(ctx context.Context, patterns []string, mode suite.Mode, request Request) ([]report.Run, error) {
	packages, err := find(ctx, patterns)
	if err != nil {
		return nil, err
	}
	if request.ReportDir, err = os.MkdirTemp("", "mcpsnap"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(request.ReportDir) //nolint:errcheck // it is in the temporary folder
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	cmd := goCommand(ctx, append([]string{"test", "-json", "-count=1"}, packages.importPaths()...)...)
	cmd.Env = append(os.Environ(), UpdateEnv+"="+string(mode), requestEnv+"="+string(encoded))
	events, testErr := cmd.Output()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	answers, err := readAnswers(request.ReportDir)
	if err != nil {
		return nil, err
	}
	var runs []report.Run
	for _, a := range answers {
		runs = append(runs, a.Run.Rebase(func(path string) string { return absolute(a.Dir, path) }))
	}
	runs = append(runs, otherFailures(events, packages, answers)...)
	switch {
	case testErr != nil && !slices.ContainsFunc(runs, report.Run.Fails):
		return nil, commandError("go test", testErr)
	case runs == nil:
		return nil, errors.New("the tests passed, but none of them ran a suite")
	}
	return runs, nil
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// goCommand interrupts the go command when ctx ends, so that it stops its tests.
func goCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

func commandError(name string, err error) error {
	var exit *exec.ExitError
	if errors.As(err, &exit) && len(exit.Stderr) > 0 {
		return fmt.Errorf("%s: %s", name, bytes.TrimSpace(exit.Stderr))
	}
	return fmt.Errorf("%s: %w", name, err)
}

// packageDirs holds the directory of each package, by import path.
type packageDirs map[string]string

func (p packageDirs) importPaths() []string { return slices.Sorted(maps.Keys(p)) }

// find returns the packages whose tests link mcptest, even through a helper.
func find(ctx context.Context, patterns []string) (packageDirs, error) {
	listing, err := goCommand(ctx, append([]string{"list", "-test", "-json=ImportPath,Dir,Deps", "--"}, patterns...)...).Output()
	if err != nil {
		if mod, _ := goCommand(ctx, "env", "GOMOD").Output(); !bytes.Contains(mod, []byte("go.mod")) {
			return nil, ErrNoModule
		}
		return nil, commandError("go list", err)
	}
	packages := packageDirs{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); ; {
		var p struct {
			ImportPath, Dir string
			Deps            []string
		}
		if err := decoder.Decode(&p); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		if tested, ok := strings.CutSuffix(p.ImportPath, ".test"); ok && tested != harness && slices.Contains(p.Deps, harness) {
			packages[tested] = p.Dir
		}
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("no test in %s uses mcptest; mcpsnap init writes one", strings.Join(patterns, " "))
	}
	return packages, nil
}

func readAnswers(dir string) ([]handoff, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	answers := make([]handoff, len(files))
	for i, file := range files {
		data, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err == nil {
			err = json.Unmarshal(data, &answers[i])
		}
		if err != nil {
			return nil, fmt.Errorf("reading a suite's report: %w", err)
		}
	}
	slices.SortFunc(answers, func(a, b handoff) int {
		return cmp.Or(strings.Compare(a.Dir, b.Dir), strings.Compare(a.Run.Name, b.Run.Name), strings.Compare(a.Run.Dir, b.Run.Dir))
	})
	return answers, nil
}
