// Package report puts findings, changes and token counts into words, in each
// of the formats that people and their tools read.
package report

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// A Format is a way to write a report. The zero Format is [Text].
type Format string

// The formats, by the names that -format takes.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	GitHub   Format = "github"
	JUnit    Format = "junit"
	SARIF    Format = "sarif"
)

// ParseFormat returns the format with the given name.
func ParseFormat(name string) (Format, error) {
	switch f := Format(name); f {
	case Text, JSON, Markdown, GitHub, JUnit, SARIF:
		return f, nil
	}
	return "", fmt.Errorf("unknown format %q: use text, json, markdown, github, junit or sarif", name)
}

// Options say how to write a report.
type Options struct {
	Format Format
	// Color adds terminal colours to text.
	Color bool
	// Version is that of mcpsnap, for SARIF.
	Version string
}

// errNoServer stands in for a report on nothing, which would look like a pass.
var errNoServer = errors.New("there is no server to report on")

// WriteChecks writes the report of a check, an update or a lint, of one run or more.
func WriteChecks(w io.Writer, runs []suite.Result, opts Options) error {
	if len(runs) == 0 {
		return errNoServer
	}
	if opts.Format == JSON {
		return writeJSON(w, checksJSON(runs))
	}
	return checkDocument(runs).write(w, opts)
}

// WriteDiffs writes the report of one diff or more.
func WriteDiffs(w io.Writer, diffs []review.Diff, opts Options) error {
	if len(diffs) == 0 {
		return errNoServer
	}
	if opts.Format == JSON {
		return writeJSON(w, diffsJSON(diffs))
	}
	return diffDocument(diffs).write(w, opts)
}

// Findings returns findings as text, errors first, with no final newline.
func Findings(findings []contract.Finding) string { return itemsText(findingItems(findings)) }

// Changes returns changes as text, breaks first, with no final newline.
func Changes(changes []grade.Change) string {
	return itemsText(changeItems(review.Diff{Changes: changes}))
}

func itemsText(items []*item) string {
	return strings.TrimSuffix(entriesText(fold(items), false), "\n")
}

func (d document) write(w io.Writer, opts Options) error {
	switch opts.Format {
	case Text, "":
		return writeString(w, d.forPeople().text(opts.Color))
	case Markdown:
		return writeString(w, d.forPeople().markdown())
	case GitHub:
		return writeString(w, d.github())
	case JUnit:
		return writeXML(w, d.junit())
	case SARIF:
		return writeJSON(w, d.sarif(opts.Version))
	}
	_, err := ParseFormat(string(opts.Format))
	return err
}

// writeListing writes what has no verdict, and so no form for CI: blocks for
// people, or value as JSON.
func writeListing(w io.Writer, blocks []block, value any, opts Options) error {
	switch opts.Format {
	case Text, "":
		return writeString(w, renderText(blocks, opts.Color))
	case Markdown:
		return writeString(w, strings.TrimSuffix(renderMarkdown(blocks), "\n"))
	case JSON:
		return writeJSON(w, value)
	}
	return fmt.Errorf("the %s format is for check, lint and diff: use text, json or markdown", opts.Format)
}

func writeString(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}
