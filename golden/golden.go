// Package golden turns a snapshot of a server into files that a person can
// review, and back.
//
// [Render] gives the files of a snapshot and [Load] those of a folder.
// [Compare] reports where two sets differ, and [Update] makes a folder hold a
// set, all or nothing. [ApplyMasks] takes what changes from run to run out of
// the results of sample calls, and [Unstable] finds what it has missed.
package golden

import (
	"context"
	"io/fs"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/check/snapshot"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

type (
	// Files is a map[string][]byte of one golden folder, by slash-separated
	// path. Its method Snapshot reads the goldens back.
	Files = store.Files
	// Written lists the files that an update Added, Changed and Removed.
	Written = store.Written
	// A Mask takes something that changes from run to run out of results.
	// Exactly one of its fields Path, Pattern, Preset and Unordered is set.
	Mask = store.Mask
	// An Instability is something in a result that would make its golden flake,
	// with a Message, and the Mask to add.
	Instability = store.Instability
)

// The files in which users keep their decisions. [Load] reads them, and
// [Compare] passes over them.
const (
	AcceptedFile = store.AcceptedFile
	BreaksFile   = store.BreaksFile
)

// Render returns the goldens of s. Its calls are recorded as they are, so pass
// them through [ApplyMasks] first. It fails only on JSON that is invalid or
// nested too deeply.
func Render(s *contract.Snapshot) (Files, error) { return store.Render(check.NewPass(s)) }

// Load reads a golden folder. A missing one gives no files.
func Load(dir string) (Files, error) { return store.Folder{Dir: dir}.Load(context.Background()) }

// LoadFS is [Load] for a golden folder at the root of fsys.
func LoadFS(fsys fs.FS) (Files, error) { return store.LoadFS(fsys) }

// Rules returns the rules of [Compare].
func Rules() []*contract.Rule { return snapshot.New(snapshot.Options{}).Rules }

// Compare returns a finding for each golden that is missing from stored, is only
// there, or says something else than in fresh. Layout and key order do not count.
func Compare(stored, fresh Files) []contract.Finding {
	return snapshot.Options{Mismatches: store.Compare(stored, fresh)}.Findings()
}

// Update makes dir hold the goldens in fresh, all or nothing. It refuses a
// folder that holds other things or a newer format.
func Update(dir string, fresh Files) (Written, error) {
	return store.Folder{Dir: dir}.Update(context.Background(), func(Files) (Files, error) { return fresh, nil })
}

// ApplyMasks returns a copy of the calls whose answers are masked: by all, and
// for list[i] by own[i], where there is one. The findings are for masks that are
// invalid or match nothing.
func ApplyMasks(list []contract.Call, all []Mask, own [][]Mask) ([]contract.Call, []contract.Finding) {
	masked, faults := store.ApplyMasks(list, all, own)
	return masked, calls.MaskFindings(faults)
}

// Unstable returns what would make the goldens of masked calls flake: each
// difference between an answer and its repeat, and each time that is near now.
func Unstable(list []contract.Call, now time.Time) []Instability { return store.Unstable(list, now) }
