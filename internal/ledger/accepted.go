package ledger

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

const acceptedHeader = "# Known findings, which do not fail: rule, tool, part, path. Fix one, and mcpsnap -update drops its line."

// Accepted is the content of accepted.txt.
type Accepted struct {
	lines   []line
	entries map[key]bool
}

// ParseAccepted reads accepted.txt. No bytes are a file without entries.
func ParseAccepted(data []byte) (*Accepted, error) {
	lines, err := parse(store.AcceptedFile, data)
	if err != nil {
		return nil, err
	}
	return newAccepted(lines), nil
}

func newAccepted(lines []line) *Accepted {
	a := &Accepted{lines: lines, entries: map[key]bool{}}
	for _, l := range lines {
		a.entries[l.key] = true
	}
	return a
}

// Excuses reports whether the file accepts a finding.
func (a *Accepted) Excuses(f contract.Finding) bool {
	return !f.Rule.Final && a.entries[keyOf(f.Rule.ID, f.Place)]
}

// Prune returns the file without the entries that match none of findings, unless
// their rule is one of those that did not run. Comments stay, those of dropped
// entries too.
func (a *Accepted) Prune(findings []contract.Finding, notRun ...*contract.Rule) *Accepted {
	unchecked := map[string]bool{}
	for _, rule := range notRun {
		unchecked[rule.ID] = true
	}
	current := map[key]bool{}
	for _, f := range findings {
		current[keyOf(f.Rule.ID, f.Place)] = !f.Rule.Final
	}
	var kept []line
	for _, l := range a.lines {
		switch {
		case !l.isEntry() || current[l.key] || unchecked[l.key.rule()]:
			kept = append(kept, l)
		case l.comment != "":
			kept = append(kept, line{text: l.comment})
		}
	}
	return newAccepted(kept)
}

// Add returns the file with an entry for each finding that can be accepted.
func (a *Accepted) Add(findings []contract.Finding) *Accepted {
	var added []line
	for _, f := range findings {
		if k := keyOf(f.Rule.ID, f.Place); !f.Rule.Final && !a.entries[k] {
			added = append(added, line{text: k.String(), key: k})
		}
	}
	slices.SortFunc(added, func(a, b line) int { return strings.Compare(a.text, b.text) })
	lines := a.lines
	if len(lines) == 0 {
		lines = []line{{text: acceptedHeader}}
	}
	return newAccepted(slices.Concat(lines, slices.Compact(added)))
}

// Bytes returns the file's content, which is empty if the user would miss nothing.
func (a *Accepted) Bytes() []byte {
	var text strings.Builder
	for _, l := range a.lines {
		text.WriteString(l.text + "\n")
	}
	if strings.TrimSpace(text.String()) == acceptedHeader {
		return []byte{}
	}
	return []byte(text.String())
}
