// Package review grades the way from one version of a server to another, with
// its cost in tokens and the breaks that the author has acknowledged.
package review

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"reflect"

	"golang.org/x/sync/errgroup"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/ledger"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

// A Version is one side of a review.
type Version struct {
	Snapshot *contract.Snapshot
	// Dir, Files and Breaks are set if the version is a golden folder.
	Dir    string
	Files  store.Files
	Breaks ledger.Breaks
	// File and Data are set if it is a saved list or capture.
	File string
	Data []byte
}

// Load reads a golden folder.
func Load(ctx context.Context, folder store.Folder) (v Version, err error) {
	if v.Files, err = folder.Load(ctx); err != nil {
		return v, err
	}
	v.Dir, v.Breaks.Own = filepath.ToSlash(folder.Dir), v.Files[store.BreaksFile]
	v.Breaks.ReadShared(os.DirFS(filepath.Join(folder.Dir, "..")))
	return v, nil
}

// Locator returns a function that gives a place its file and line in the version.
func (v Version) Locator() func(*contract.Place) {
	if v.File != "" {
		return store.SavedLocator(v.File, v.Data)
	}
	return store.Locator(v.Dir, v.Files)
}

// Options adjust a review.
type Options struct {
	FailOn Threshold
	// Of the Settings, the encoding, the clients and the rules count. An empty
	// encoding is that of the goldens, or else the default.
	Settings config.Settings
}

// Compare reviews the way from before to after. A version without a snapshot is
// a server that was added or deleted.
func Compare(name string, before, after Version, opts Options) (Diff, error) {
	d := Diff{Name: name, Dir: after.Dir, File: after.File, FailOn: opts.FailOn}
	a, b := orNothing(before.Snapshot, after.Snapshot), orNothing(after.Snapshot, before.Snapshot)
	a, b = store.Align(store.Restate(a, b, nil), b)
	var (
		beside   errgroup.Group
		findings []contract.Finding
	)
	beside.Go(func() (err error) {
		d.Old, d.New, err = countTokens(a, b, opts.Settings.Encoding)
		return err
	})
	beside.Go(func() (err error) {
		if after.Snapshot != nil && !reflect.DeepEqual(a, b) {
			findings, err = newFindings(a, b, opts.Settings)
		}
		return err
	})
	d.Changes = grade.Diff(a, b)
	if err := beside.Wait(); err != nil {
		return d, err
	}
	if before.Snapshot == nil {
		d.Changes = append(d.Changes, grade.NewServer(b.Name))
		for i := range findings {
			findings[i].Severity = contract.Warning // no client had the server to lose
		}
	}
	d.Changes = withFindings(d.Changes, findings, a)
	locate := after.Locator()
	for i := range d.Changes {
		locate(&d.Changes[i].Place)
	}
	return d, ledger.Acknowledge(d.Changes, after.Dir, before.Breaks, after.Breaks)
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
