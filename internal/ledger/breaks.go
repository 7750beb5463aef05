package ledger

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

const reasonPlaceholder = "<reason>"

// BreakLine returns the line of breaks.txt that acknowledges a change, once a
// reason is filled in.
func BreakLine(c grade.Change) string {
	return keyOf(c.Rule, c.Place, "").String() + " # " + reasonPlaceholder
}

// Breaks are the files that bear on the breaks of one golden folder, in one version.
type Breaks struct {
	// Own is the breaks.txt in the folder, and Shared the one beside it.
	Own, Shared []byte
	// Neighbours are those in all the folders that Shared serves, by folder.
	Neighbours map[string][]byte
}

// ReadShared adds the files in the folder that holds the golden folders.
func (b *Breaks) ReadShared(parent fs.FS) {
	read := func(name string) []byte {
		data, _ := fs.ReadFile(parent, name) // a file that cannot be read acknowledges nothing
		return text.Decode(data)
	}
	b.Shared = append(append(b.Shared, read(store.BreaksFile)...), '\n')
	names, _ := fs.Glob(parent, "*/"+store.BreaksFile) // the pattern is valid
	b.Neighbours = map[string][]byte{}
	for _, name := range names {
		b.Neighbours[path.Dir(name)] = read(name)
	}
}

// Acknowledge gives each change the reason that a new line of breaks.txt has for
// it. Dir is the golden folder, and serves to name the files.
//
// A line was written for one break, and must excuse no later one at that place.
// So lines are counted, whatever their reasons: an entry is new only if the files
// hold it more often than they did at the base. A line that was reworded, or that
// moved between a folder's file and the shared one, is still the old line.
func Acknowledge(changes []grade.Change, dir string, base, current Breaks) error {
	sharedLines, err := parse(path.Join(dir, "..", store.BreaksFile), current.Shared)
	if err != nil {
		return err
	}
	ownLines, err := parse(path.Join(dir, store.BreaksFile), current.Own)
	if err != nil {
		return err
	}
	oldOwn, oldShared := entriesIn(base.Own), entriesIn(base.Shared)
	movedUp, movedDown := lost(base.Own, current.Own), lost(base.Shared, current.Shared)
	for folder, was := range base.Neighbours {
		for k, n := range lost(was, current.Neighbours[folder]) {
			movedUp[k] = max(movedUp[k], n)
		}
	}
	reasons := map[key]string{}
	if err := newReasons(reasons, path.Join(dir, "..", store.BreaksFile), sharedLines, oldShared, movedUp); err != nil {
		return err
	}
	if err := newReasons(reasons, path.Join(dir, store.BreaksFile), ownLines, oldOwn, movedDown); err != nil {
		return err
	}
	for i, c := range changes {
		k := keyOf(c.Rule, c.Place, "")
		changes[i].Acknowledged = reasons[k]
		changes[i].Repeated = reasons[k] == "" && len(oldOwn[k])+len(oldShared[k]) > 0
	}
	return nil
}

// newReasons adds the reason of each entry that a file has more lines for than
// the old ones and those that moved in.
func newReasons(reasons map[key]string, file string, lines []line, old map[key][]string, moved map[key]int) error {
	seen := map[key]int{}
	for _, l := range lines {
		seen[l.key]++
	}
	exact := map[key]bool{} // the reason is from a line that the base has nothing like
	for i, l := range lines {
		if !l.isEntry() || seen[l.key] <= len(old[l.key])+moved[l.key] {
			continue
		}
		isOld := slices.Contains(old[l.key], l.reason())
		if l.reason() == "" && !isOld {
			return fmt.Errorf(`%s:%d: the line gives no reason; say after "#" why the break is intended`, file, i+1)
		}
		if !isOld || !exact[l.key] {
			reasons[l.key], exact[l.key] = l.reason(), !isOld
		}
	}
	return nil
}

// entriesIn returns the reasons that a file gives for each entry. It passes over
// bad lines, since those at the base can no longer be corrected.
func entriesIn(data []byte) map[key][]string {
	entries := map[key][]string{}
	for text := range strings.Lines(string(data)) {
		if l, err := parseLine(text); err == nil && l.isEntry() {
			entries[l.key] = append(entries[l.key], l.reason())
		}
	}
	return entries
}

// lost counts, by entry, the lines that a file has lost.
func lost(before, after []byte) map[key]int {
	counts, kept := map[key]int{}, entriesIn(after)
	for k, reasons := range entriesIn(before) {
		counts[k] = max(len(reasons)-len(kept[k]), 0)
	}
	return counts
}

func (l line) reason() string {
	text := strings.Replace(strings.TrimLeft(l.comment, "#"), reasonPlaceholder, "", 1)
	return strings.Join(strings.Fields(text), " ")
}
