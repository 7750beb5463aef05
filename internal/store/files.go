// Package store keeps snapshots as golden folders: it renders, reads, compares
// and writes them. Package golden is its public face.
package store

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// Files holds the content of one golden folder, by slash-separated path.
type Files map[string][]byte

// The files in which users keep their decisions. [Folder.Load] reads them, and
// [Compare] passes over them.
const (
	AcceptedFile = "accepted.txt"
	BreaksFile   = "breaks.txt"
)

// ServerFile is in every golden folder, and holds the number of its format.
const ServerFile = "server.json"

// The other files and folders that Render fills.
const (
	instructionsFile = "instructions.md"
	promptsFile      = "prompts.json"
	resourcesFile    = "resources.json"
	tokensFile       = "tokens.tsv"
	toolsDir         = "tools"
	callsDir         = "calls"
)

var errUnfinished = errors.New("an update of the goldens was interrupted, so they may be part old and part new")

// generated reports whether Render could have made a file of this name.
func generated(name string) bool {
	switch dir, base := path.Split(name); dir {
	case toolsDir + "/", callsDir + "/", upstreamDir + "/":
		return path.Ext(base) == ".json" && base[0] != '.'
	}
	return slices.Contains([]string{ServerFile, instructionsFile, promptsFile, resourcesFile, tokensFile}, name)
}

// goldens returns the names of the generated files, in order.
func (f Files) goldens() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool { return !generated(name) })
}

func (f Files) has(name string) bool {
	_, ok := f[name]
	return ok
}

// checkMerged refuses a file that holds merge markers.
func checkMerged(data []byte) error {
	if line := textform.ConflictLine(data); line > 0 {
		return fmt.Errorf("unresolved merge markers on line %d", line)
	}
	return nil
}
