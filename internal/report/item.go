package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
)

// A level is a section of a report. The most important comes first.
type level int

const (
	levelFailure level = iota
	levelBreaking
	levelError
	levelPaste
	levelAcknowledged
	levelReview
	levelWarning
	levelSafe
	levelFiles
	levelTokens
	levels // how many there are
)

// levelWords are what a level is called before an entry, above a section and
// after a count.
var levelWords = [levels]struct {
	label         span
	heading, noun string
}{
	levelFailure:      {span{redLabel, "failed"}, "", "failure"},
	levelBreaking:     {span{redLabel, "breaking"}, "Breaking", "breaking change"},
	levelError:        {span{redLabel, "error"}, "Errors", "error"},
	levelPaste:        {noun: "line to paste"},
	levelAcknowledged: {span{yellowLabel, "acknowledged"}, "Acknowledged breaks", "acknowledged break"},
	levelReview:       {span{yellowLabel, "review"}, "To review", "change to review"},
	levelWarning:      {span{yellowLabel, "warning"}, "Warnings", "warning"},
	levelSafe:         {span{greenLabel, "safe"}, "Safe", "safe change"},
	levelFiles:        {heading: "Goldens", noun: "file name"},
	levelTokens:       {heading: "Tokens", noun: "token count"},
}

// An item is a finding, a change or a failure, in the one form that all
// formats but JSON are made from.
type item struct {
	level level
	// fails is set if the item makes the command exit with an error.
	fails bool
	// check is the subtest that the item belongs under.
	check string
	// rule has nothing for a failure, and a reason only for a finding.
	rule contract.Rule
	contract.Place
	message, detail string
	reason, fix     string

	witness      string
	edit         edit
	texts        []grade.Text
	acknowledged string
	// paste is the line that acknowledges a break, once it is in breaksFiles.
	// repeated says that they have a line like it already, for an earlier break.
	paste       string
	breaksFiles []string
	repeated    bool
	// servers are named if the item is on a page for several, and not of them all.
	servers []string
	// under is the start of the path, if the item is shown by its end alone.
	under string
}

// The stand-ins for a check, where an item has none.
const (
	checkChanges = "changes"
	checkRun     = "run"
)

func failureItem(failure string) *item {
	message, detail, _ := strings.Cut(failure, "\n")
	return &item{level: levelFailure, fails: true, check: checkRun, message: message, detail: detail}
}

// findingItems returns errors, then warnings.
func findingItems(findings []contract.Finding) []*item {
	items := make([]*item, len(findings))
	for i, f := range findings {
		items[i] = &item{
			level: levelWarning, check: string(f.Rule.Check), rule: *f.Rule, Place: f.Place,
			message: f.Message, detail: f.Detail, reason: f.Reason, fix: f.Fix,
		}
		if f.Severity == contract.Error {
			items[i].level, items[i].fails = levelError, true
		}
	}
	return byLevel(items)
}

// changeItems returns the changes of d, breaks first.
func changeItems(d review.Diff) []*item {
	items := make([]*item, len(d.Changes))
	for i, c := range d.Changes {
		items[i] = &item{
			level: changeLevel(c), fails: d.FailOn.Fails(c), check: checkChanges, rule: contract.Rule{ID: c.Rule, Reason: c.Reason}, Place: c.Place,
			message: c.Message, witness: compact(c.Witness), edit: diffWords(c.OldText, c.NewText),
			texts: c.Texts, reason: c.Reason, fix: c.Fix,
			acknowledged: c.Acknowledged, paste: paste(d, c), breaksFiles: []string{d.BreaksFile()}, repeated: c.Repeated,
		}
	}
	return byLevel(items)
}

func changeLevel(c grade.Change) level {
	switch {
	case c.Grade == grade.Safe:
		return levelSafe
	case c.Grade != grade.Breaking:
		return levelReview
	case c.Acknowledged != "":
		return levelAcknowledged
	}
	return levelBreaking
}

func byLevel(items []*item) []*item {
	var sorted [levels][]*item
	for _, it := range items {
		sorted[it.level] = append(sorted[it.level], it)
	}
	return slices.Concat(sorted[:]...)
}

func compact(value json.RawMessage) string {
	var b bytes.Buffer
	if json.Compact(&b, value) != nil {
		return string(value)
	}
	return b.String()
}

// title is the item on one line, as text.
func (it *item) title() string {
	return oneLine(join(": ", it.Subject(), it.message))
}

// story is all that there is to say of the item, as text, for the formats that
// list items one by one.
func (it *item) story() string {
	blocks := slices.Concat(evidence([]*item{it}, 0), advice(it.reason, it.fix, 0), pasteBlocks([]*item{it}))
	return strings.TrimSuffix(defuse(it.title()+"\n")+renderText(blocks, false), "\n")
}

// alarm picks from a format's words for an item that fails the run, one that
// deserves a look, and one that is only news.
func (it *item) alarm(failing, doubtful, harmless string) string {
	switch {
	case it.fails:
		return failing
	case it.level == levelSafe || it.level == levelAcknowledged:
		return harmless
	}
	return doubtful
}

// id is the ID of the item's rule, or stands in for one.
func (it *item) id() string { return cmp.Or(it.rule.ID, "run-failed") }
