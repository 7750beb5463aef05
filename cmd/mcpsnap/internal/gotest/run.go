// Package gotest runs the suites in Go packages on behalf of the command.
package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/handoff"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// Run runs the tests of those packages among patterns that use mcptest, and
// returns a report for each suite, with absolute paths. A test that fails for
// another reason gives a report with only a failure, as it may hide a suite. A
// golden folder whose test is gone, or a suite that was skipped, gives one with only a finding.
func Run(ctx context.Context, patterns []string, mode suite.Mode, request handoff.Request) ([]suite.Result, error) {
	found, err := find(ctx, patterns)
	if err != nil {
		return nil, err
	}
	if request.ReportDir, err = os.MkdirTemp("", "mcpsnap"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(request.ReportDir) //nolint:errcheck // it is in the temporary folder
	request.Key = handoff.NewKey()
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "go", append([]string{"test", "-json", "-count=1"}, found.tested...)...)
	cmd.Env = append(os.Environ(), handoff.UpdateEnv+"="+string(mode), handoff.RequestEnv+"="+string(encoded))
	cmd.WaitDelay = 2 * time.Second
	interruptAll(cmd)
	events, testErr := cmd.Output()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	answers, err := handoff.ReadAnswers(request.ReportDir)
	if err != nil {
		return nil, err
	}
	redact := request.Redactor()
	var runs []suite.Result
	for _, a := range answers {
		if err := quoteOwnChecks(a.Run, found.byDir[a.Dir], events, redact); err != nil {
			return nil, err
		}
		a.Run.Name = found.qualify(found.byDir[a.Dir], a.Run.Name)
		if !a.Run.Skipped {
			runs = append(runs, a.Run)
		}
	}
	tests := readTranscript(events)
	for _, failed := range tests.otherFailures(found, answers) {
		if failed.Failure, err = redact(failed.Failure); err != nil {
			return nil, fmt.Errorf("%s failed, and its output may hold secrets: %w", failed.Name, err)
		}
		runs = append(runs, failed)
	}
	switch {
	case testErr != nil && !slices.ContainsFunc(runs, suite.Result.Fails):
		return nil, commandError("go test", testErr)
	case runs == nil:
		return nil, errors.New("the tests passed, but none of them ran a suite")
	}
	for _, s := range tests.skippedSuites(found, answers) {
		why, err := redact(s.why)
		if err != nil {
			return nil, err
		}
		runs = append(runs, suite.Skipped(s.name, why, request.Settings)...)
	}
	return append(runs, orphans(patterns, found, tests, answers, request.Settings)...), nil
}

func commandError(name string, err error) error {
	var exit *exec.ExitError
	if errors.As(err, &exit) && len(exit.Stderr) > 0 {
		return fmt.Errorf("%s: %s", name, bytes.TrimSpace(exit.Stderr))
	}
	return fmt.Errorf("%s: %w", name, err)
}
