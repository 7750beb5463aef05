// Package handoff carries requests and results between the command and the
// test binaries that it runs.
package handoff

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// The environment variables that a test binary reads. Users may set UpdateEnv and
// RecordEnv themselves; RequestEnv is between the command and mcptest.
const (
	UpdateEnv  = "MCPSNAP_UPDATE"
	RecordEnv  = "MCPSNAP_RECORD"
	RequestEnv = "MCPSNAP_REQUEST"
)

// A Request is what the command asks of every suite.
type Request struct {
	// Settings are laid over the suite's own.
	Settings config.Settings
	// ReportDir is where reports go. It is empty under a plain go test.
	ReportDir string
	// Key locks the secrets that suites leave in ReportDir.
	Key []byte
}

// An Answer is the result of one suite.
type Answer struct {
	// Dir is the folder of the test's package.
	Dir string
	// Run has absolute paths.
	Run suite.Result
}

// Requested returns the command's request, or an empty one.
func Requested() (Request, error) {
	var r Request
	if text := os.Getenv(RequestEnv); text != "" {
		if err := json.Unmarshal([]byte(text), &r); err != nil {
			return r, fmt.Errorf("%s is not from this release of mcpsnap: %w", RequestEnv, err)
		}
	}
	return r, nil
}

// Answer hands the command the report of a suite in the package at dir, if it
// asked for one.
func (r Request) Answer(dir string, run suite.Result) error {
	if r.ReportDir == "" {
		return nil
	}
	file, err := os.CreateTemp(r.ReportDir, "*.json")
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(Answer{dir, run}), file.Close())
}

// ReadAnswers returns the answers in a request's ReportDir, in order.
func ReadAnswers(dir string) ([]Answer, error) {
	files, err := fs.Glob(os.DirFS(dir), "*.json")
	if err != nil {
		return nil, err
	}
	answers := make([]Answer, len(files))
	for i, file := range files {
		data, err := os.ReadFile(filepath.Join(dir, file))
		if err == nil {
			err = json.Unmarshal(data, &answers[i])
		}
		if err != nil {
			return nil, fmt.Errorf("reading a suite's report: %w", err)
		}
	}
	slices.SortFunc(answers, func(a, b Answer) int {
		return cmp.Or(strings.Compare(a.Dir, b.Dir), strings.Compare(a.Run.Name, b.Run.Name), strings.Compare(a.Run.Dir, b.Run.Dir))
	})
	return answers, nil
}
