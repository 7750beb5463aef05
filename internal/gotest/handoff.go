// Package gotest runs the suites in Go packages on behalf of the command, and
// carries requests and reports between it and the test binaries.
package gotest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/report"
)

// The environment variables that a test binary reads. Users may set UpdateEnv
// themselves; requestEnv is between the command and mcptest.
const (
	UpdateEnv  = "MCPSNAP_UPDATE"
	requestEnv = "MCPSNAP_REQUEST"
)

// A Request is what the command asks of every suite.
type Request struct {
	// Settings are laid over the suite's own.
	Settings config.Settings
	// ReportDir is where reports go. It is empty under a plain go test.
	ReportDir string
}

// A handoff is the report of one suite.
type handoff struct {
	// Dir is the working directory of the test, which paths in Run start from.
	Dir string
	Run report.Run
}

// Requested returns the command's request, or an empty one.
func Requested() (Request, error) {
	var r Request
	if text := os.Getenv(requestEnv); text != "" {
		if err := json.Unmarshal([]byte(text), &r); err != nil {
			return r, fmt.Errorf("%s is not from this release of mcpsnap: %w", requestEnv, err)
		}
	}
	return r, nil
}

// Answer hands the command a suite's report, if it asked for one.
func (r Request) Answer(run report.Run) error {
	if r.ReportDir == "" {
		return nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(r.ReportDir, "*.json")
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(handoff{dir, run}), file.Close())
}
