// Package review grades the way from one version of a server to another, with
// its cost in tokens and the breaks that the author has acknowledged.
package review

import (
	"cmp"
	"fmt"
	"path"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/ledger"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

// A Version is one side of a review.
type Version struct {
	Snapshot *contract.Snapshot
	// Dir and Files are set if the version is a golden folder.
	Dir   string
	Files store.Files
}

// A Threshold is the mildest kind of change that fails a review.
type Threshold string

// The thresholds, by the names that -fail-on takes.
const (
	FailOnBreaking Threshold = "breaking"
	FailOnReview   Threshold = "review"
	FailOnAny      Threshold = "any"
	FailOnNone     Threshold = "none"
)

// Fails reports whether a change fails the review.
func (t Threshold) Fails(c grade.Change) bool {
	if c.Acknowledged != "" || t == FailOnNone {
		return false
	}
	return c.Grade == grade.Breaking || t == FailOnAny || t == FailOnReview && c.Grade == grade.Review
}

// Options adjust a review.
type Options struct {
	FailOn Threshold
	// Encoding is empty for that of the goldens, or else the default.
	Encoding string
}

// Compare reviews the way from before to after.
func Compare(name string, before, after Version, opts Options) (report.Diff, error) {
	d := report.Diff{Name: name, Fails: opts.FailOn.Fails}
	var (
		counting sync.WaitGroup
		countErr error
	)
	counting.Go(func() { d.Old, d.New, countErr = countTokens(before.Snapshot, after.Snapshot, opts.Encoding) })
	d.Changes = grade.Diff(before.Snapshot, after.Snapshot)
	if counting.Wait(); countErr != nil || after.Dir == "" {
		return d, countErr
	}

	d.BreaksFile, d.Paste = path.Join(after.Dir, store.BreaksFile), ledger.BreakLine
	locate := store.Locator(after.Dir, after.Files)
	for i := range d.Changes {
		locate(&d.Changes[i].Place)
	}
	if err := ledger.Acknowledge(d.Changes, before.Files[store.BreaksFile], after.Files[store.BreaksFile]); err != nil {
		return d, fmt.Errorf("%s/%w", after.Dir, err)
	}
	return d, nil
}

// countTokens counts two versions in the same way. Goldens hold counts that do
// not depend on the order of keys, so the other side is counted like them.
func countTokens(before, after *contract.Snapshot, encoding string) (a, b contract.Tokens, err error) {
	recorded := cmp.Or(after.Tokens, before.Tokens)
	if recorded != nil && encoding == "" {
		if _, err := tokens.Encoding(recorded.Encoding); err == nil {
			encoding = recorded.Encoding
		} else if before.Tokens != nil && after.Tokens != nil && before.Tokens.Encoding == after.Tokens.Encoding {
			return *before.Tokens, *after.Tokens, nil // by the user's own counter
		}
	}
	counter, err := tokens.Encoding(encoding)
	if err != nil {
		return a, b, err
	}
	listsOnly := before.Origin == contract.ToolList || after.Origin == contract.ToolList
	count := func(s *contract.Snapshot) contract.Tokens {
		counts := countVersion(s, counter, encoding, recorded != nil)
		if listsOnly {
			counts.Instructions = 0
		}
		return counts
	}
	a, b = count(before), count(after)
	switch { // the order of keys is no change, and format 1 does not record it
	case before.Tokens != nil && before.Tokens.Whole:
		a.KeyOrder = b.KeyOrder
	case after.Tokens != nil && after.Tokens.Whole:
		b.KeyOrder = a.KeyOrder
	case recorded != nil:
		a = tokens.Steady(a, b)
	}
	return a, b, nil
}

func countVersion(s *contract.Snapshot, counter tokens.Counter, encoding string, likeGoldens bool) contract.Tokens {
	if s.Tokens != nil && s.Tokens.Encoding == encoding && !s.Tokens.Whole {
		return *s.Tokens
	}
	pass := check.NewPass(s)
	ordered := pass
	if likeGoldens {
		ordered = store.Canonical(pass)
	}
	counts := tokens.Lines(ordered, counter)
	counts.KeyOrder = tokens.Total(pass, counter) - counts.Sum()
	return counts
}
