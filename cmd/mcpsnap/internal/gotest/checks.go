package gotest

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// quoteOwnChecks puts into a suite's report what the test's own checks of results
// said when they failed. Their findings come with only a subtest's name as their detail.
func quoteOwnChecks(run suite.Result, pkg string, events []byte, redact func(string) (string, error)) (err error) {
	for i, f := range run.Findings {
		if f.Rule.ID != calls.ExpectFailed.ID || !strings.HasPrefix(f.Detail, run.Name+"/") {
			continue
		}
		if run.Findings[i].Detail, err = redact(excerpt(outputOf(events, pkg, f.Detail))); err != nil {
			return err
		}
	}
	return nil
}

// outputOf returns the lines that a subtest and its own subtests printed.
func outputOf(events []byte, pkg, subtest string) (lines []string) {
	for line := range bytes.Lines(events) {
		var e event
		if json.Unmarshal(line, &e) == nil && e.Package == pkg && strings.HasPrefix(e.Test+"/", subtest+"/") {
			lines = append(lines, e.Output)
		}
	}
	return lines
}
