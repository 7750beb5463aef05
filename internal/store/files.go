// Package store keeps snapshots as golden folders: it renders, reads, compares
// and writes them. Package golden is its public face.
package store

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// Files holds the content of one golden folder, by slash-separated path.
type Files map[string][]byte

// The files in which users keep their decisions. [Load] reads them, and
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

// format is the number of the format that this release reads and writes.
const format = 1

// errNewerFormat is wrapped by the errors for goldens that a later release
// wrote. Those are neither read nor overwritten.
var errNewerFormat = errors.New("the goldens are in a newer format")

var errUnfinished = errors.New("an update of the goldens was interrupted, so they may be part old and part new")

// generated reports whether Render could have made a file of this name.
func generated(name string) bool {
	switch dir, base := path.Split(name); dir {
	case toolsDir + "/", callsDir + "/":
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

var formatMember = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"format"\s*:\s*(\d+)`) })

// checkFormat refuses a newer format, even on one side of a merge conflict.
func (f Files) checkFormat() error {
	var numbers []string
	if server := jsonv.Of(f[ServerFile]); server != nil {
		numbers = append(numbers, server.Get("format").String())
	} else if f.has(ServerFile) {
		for _, match := range formatMember().FindAllSubmatch(f[ServerFile], -1) {
			numbers = append(numbers, string(match[1]))
		}
	}
	for _, number := range numbers {
		if n, _ := strconv.ParseFloat(number, 64); n > format {
			return fmt.Errorf("%w: %s says format %s, and this mcpsnap knows format %d; upgrade mcpsnap",
				errNewerFormat, ServerFile, number, format)
		}
	}
	return nil
}

// checkMerged refuses a file that holds merge markers.
func checkMerged(data []byte) error {
	if line := textform.ConflictLine(data); line > 0 {
		return fmt.Errorf("unresolved merge markers on line %d", line)
	}
	return nil
}
