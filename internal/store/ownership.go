package store

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// The names of goldens are ordinary ones, and -dir may point anywhere. So an
// update replaces or removes a file only in a folder that mcpsnap has provably
// written before. A file that cannot be read proves nothing.

// checkSafe refuses an update that could lose something of the user's.
func (c *contents) checkSafe(w Written) error {
	foreign, ours := c.foreign, c.files.isGoldenFolder()
	for _, name := range slices.Concat(w.Changed, w.Removed) {
		data := c.files[name]
		_, removed := slices.BinarySearch(w.Removed, name)
		var safe bool
		switch name {
		case AcceptedFile:
			if err := checkMerged(data); err != nil {
				return fmt.Errorf("%s has %w; it holds your decisions, so resolve them by hand", name, err)
			}
			safe = ours || listsRules(data) // it may be all that the user has kept
		case ServerFile:
			safe = isServerFile(data) || ours && isDamagedServerFile(data)
		default:
			// A recording that is written by hand may come before any other golden.
			byHand := !removed && path.Dir(name) == upstreamDir && looksGenerated(name, data)
			safe = ours && (!removed || looksGenerated(name, data)) || byHand
		}
		if !safe {
			foreign = append(foreign, name)
		}
	}
	if len(foreign) == 0 {
		return nil
	}
	slices.Sort(foreign)
	for i, name := range foreign {
		foreign[i] = strconv.Quote(name)
	}
	return fmt.Errorf("the folder holds files that are not goldens: %s; move them away or choose another folder", text.List(foreign, 5))
}

// isGoldenFolder looks for any of three things that only mcpsnap writes.
func (f Files) isGoldenFolder() bool {
	return isServerFile(f[ServerFile]) || f.has(unfinishedFile) || bytes.Contains(f[tokensFile], []byte(encodingRow))
}

func isServerFile(data []byte) bool {
	v := jsonv.Of(data)
	return MarksGoldens(data) && v.Get("name").Kind() == jsonv.String && hasOnly(v, serverOrder...)
}

// isDamagedServerFile reports whether data could be ours after a merge, a bad
// edit or a crash.
func isDamagedServerFile(data []byte) bool {
	const start = `{"format":`
	compact := string(bytes.Join(bytes.Fields(data), nil))
	return checkMerged(data) != nil || strings.HasPrefix(compact, start) || strings.HasPrefix(start, compact)
}

func hasOnly(object *jsonv.Value, keys ...string) bool {
	return !slices.ContainsFunc(object.Members(), func(m jsonv.Member) bool { return !slices.Contains(keys, m.Key) })
}

// looksGenerated tells a golden that is no longer needed from a file that the
// user has put among the goldens.
func looksGenerated(name string, data []byte) bool {
	if len(data) == 0 || checkMerged(data) != nil {
		return true
	}
	v := jsonv.Of(data)
	switch {
	case readFile(new(contract.Snapshot), name, data) != nil:
		return false
	case path.Dir(name) == toolsDir: // Only a tool without a name can lack one, and its file has a hash.
		return v.Get("name") != nil || strings.Contains(name, "~")
	case name == promptsFile, name == resourcesFile:
		return hasOnly(v, "prompts", "resources", "resourceTemplates")
	}
	return true
}

// listsRules reports whether each line is blank, a comment, or starts with a
// word like the ID of a rule.
func listsRules(data []byte) bool {
	return regexp.MustCompile(`^(?:\s*(?:#|[a-z0-9]+(?:-[a-z0-9]+)+[ \t]).*(?:\n|$))*\s*$`).Match(data)
}
