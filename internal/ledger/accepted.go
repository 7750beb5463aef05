package ledger

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

const acceptedHeader = "# Known findings, which do not fail: rule, tool, part, path, fault. Fix one, and mcpsnap -update drops its line."

// isHeader knows the header by its start, which all releases share.
func isHeader(text string) bool {
	return strings.HasPrefix(text, "# Known findings, which do not fail: rule,")
}

// Accepted is the content of accepted.txt.
type Accepted struct {
	// FormerNames gives the old name of each tool that was renamed. Entries
	// under that name count for the new one.
	FormerNames map[string]string

	lines   []line
	entries map[key]bool
}

// ParseAccepted reads accepted.txt. No bytes are a file without entries.
func ParseAccepted(data []byte) (*Accepted, error) {
	lines, err := parse(store.AcceptedFile, data)
	if err != nil {
		return nil, err
	}
	return new(Accepted).with(lines), nil
}

func (a *Accepted) with(lines []line) *Accepted {
	next := &Accepted{FormerNames: a.FormerNames, lines: lines, entries: map[key]bool{}}
	for _, l := range lines {
		if l.isEntry() {
			next.entries[l.key] = true
		}
	}
	return next
}

// faults returns the parts of a finding that each need an entry.
func faults(f contract.Finding) []string { return strings.Split(f.Fault, ",") }

// entryFor returns the entry that excuses one fault of a finding. An entry that
// names no fault excuses all at its place, until an update makes it exact.
func (a *Accepted) entryFor(f contract.Finding, fault string) (key, bool) {
	places := []contract.Place{f.Place}
	if former, renamed := a.FormerNames[f.Tool]; renamed {
		places = append(places, f.Place)
		places[1].Tool = former
	}
	for _, place := range places {
		for _, named := range []string{fault, ""} {
			if k := keyOf(f.Rule.ID, place, named); a.entries[k] {
				return k, true
			}
		}
	}
	return key{}, false
}

// Has reports whether the file has entries for all the faults of a finding.
func (a *Accepted) Has(f contract.Finding) bool {
	return !slices.ContainsFunc(faults(f), func(fault string) bool {
		_, ok := a.entryFor(f, fault)
		return !ok
	})
}

// Excuses reports whether the file accepts a finding.
func (a *Accepted) Excuses(f contract.Finding) bool { return !f.Rule.Final && a.Has(f) }

// uses returns, for each entry that excuses some of the findings, the exact
// entries for those.
func (a *Accepted) uses(findings []contract.Finding) map[key][]key {
	uses := map[key][]key{}
	for _, f := range findings {
		for _, fault := range faults(f) {
			if entry, ok := a.entryFor(f, fault); ok && !f.Rule.Final {
				uses[entry] = append(uses[entry], keyOf(f.Rule.ID, f.Place, fault))
			}
		}
	}
	return uses
}

// Refresh returns the file with an exact entry after each one that excuses a
// finding in other words, and the entries that are then of no use. Those of the
// rules that did not run are not among them.
func (a *Accepted) Refresh(findings []contract.Finding, ran func(rule string) bool) (next *Accepted, unused []string) {
	uses := a.uses(findings)
	var lines []line
	for _, l := range a.lines {
		exact := uses[l.key]
		if isHeader(l.text) && len(uses) > 0 {
			l.text = acceptedHeader
		}
		if !l.isEntry() || slices.Contains(exact, l.key) || exact == nil && !ran(l.key.rule()) {
			lines = append(lines, l)
			continue
		}
		unused = append(unused, l.key.String())
		successors := sortedLines(exact)
		if len(successors) > 0 && l.comment != "" { // the comment goes with the finding
			successors[0].text, successors[0].comment = successors[0].text+" "+l.comment, l.comment
			l = line{text: l.key.String(), key: l.key}
		}
		lines = append(append(lines, l), successors...)
	}
	return a.with(lines), unused
}

// Drop returns the file without some entries, as Refresh spells them. Their comments stay.
func (a *Accepted) Drop(entries []string) *Accepted {
	dropped := map[string]bool{}
	for _, entry := range entries {
		dropped[entry] = true
	}
	var kept []line
	for _, l := range a.lines {
		switch {
		case !l.isEntry() || !dropped[l.key.String()]:
			kept = append(kept, l)
		case l.comment != "":
			kept = append(kept, line{text: l.comment})
		}
	}
	return a.with(kept)
}

// Add returns the file with an entry for each finding that can be accepted. New
// entries are sorted in among those at the end of the file that have no comment,
// so that the order in which suites add theirs does not show.
func (a *Accepted) Add(findings []contract.Finding) *Accepted {
	var added []key
	for _, f := range findings {
		for _, fault := range faults(f) {
			if _, ok := a.entryFor(f, fault); !ok && !f.Rule.Final {
				added = append(added, keyOf(f.Rule.ID, f.Place, fault))
			}
		}
	}
	lines := a.lines
	switch {
	case added == nil:
		return a
	case len(lines) == 0:
		lines = []line{{text: acceptedHeader}}
	}
	for n := len(lines) - 1; n >= 0 && lines[n].isEntry() && lines[n].text == lines[n].key.String(); n-- {
		added, lines = append(added, lines[n].key), lines[:n]
	}
	return a.with(slices.Concat(lines, sortedLines(added)))
}

func sortedLines(keys []key) []line {
	lines := make([]line, len(keys))
	for i, k := range keys {
		lines[i] = line{text: k.String(), key: k}
	}
	slices.SortFunc(lines, func(a, b line) int { return strings.Compare(a.text, b.text) })
	return slices.Compact(lines)
}

// Plus returns the entries of two files.
func (a *Accepted) Plus(other *Accepted) *Accepted {
	both := a.with(slices.Concat(a.lines, other.lines))
	if both.FormerNames == nil {
		both.FormerNames = other.FormerNames
	}
	return both
}

// Len counts the entries.
func (a *Accepted) Len() int { return len(a.entries) }

// Without returns the file less the entries that other has too, unless they have a comment.
func (a *Accepted) Without(other *Accepted) *Accepted {
	return a.with(slices.DeleteFunc(slices.Clone(a.lines), func(l line) bool { return l.isEntry() && l.comment == "" && other.entries[l.key] }))
}

// Bytes returns the file's content, which is empty if the user would miss nothing.
func (a *Accepted) Bytes() []byte {
	var text strings.Builder
	for _, l := range a.lines {
		text.WriteString(l.text + "\n")
	}
	if rest := strings.TrimSpace(text.String()); isHeader(rest) && !strings.Contains(rest, "\n") {
		return []byte{}
	}
	return []byte(text.String())
}

// Novel returns the findings of after that before lacks, by the same test that
// an entry must pass to excuse one.
func Novel(before, after []contract.Finding, formerNames map[string]string) []contract.Finding {
	known := &Accepted{FormerNames: formerNames, entries: map[key]bool{}}
	for _, f := range before {
		for _, fault := range faults(f) {
			known.entries[keyOf(f.Rule.ID, f.Place, fault)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(after), known.Has)
}
