package store

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A Mismatch is one way in which stored goldens differ from fresh ones.
type Mismatch struct {
	Kind MismatchKind
	contract.Place
	Message string
	// Detail is a diff, if both sides can be read.
	Detail string
}

// A MismatchKind tells which side has a golden.
type MismatchKind string

// The kinds.
const (
	Missing  MismatchKind = "missing"  // only the fresh one
	Orphaned MismatchKind = "orphaned" // only the stored one
	Changed  MismatchKind = "changed"  // both
)

func (k MismatchKind) at(place contract.Place, message string) Mismatch {
	return Mismatch{Kind: k, Place: place, Message: message}
}

// Compare returns a mismatch for each golden that is missing from stored, is
// only there, or says something else than in fresh. Layout and the order of keys
// do not count, nor does what the format of stored has no place for.
// A folder that is empty, half updated or in a newer format gives
// one mismatch in all.
func Compare(stored, fresh Files) []Mismatch {
	names := stored.goldens()
	switch err := stored.checkFormat(); {
	case err != nil:
		return []Mismatch{Changed.at(contract.Place{File: ServerFile, Line: 1}, err.Error())}
	case stored.has(unfinishedFile):
		return []Mismatch{Changed.at(contract.Place{}, errUnfinished.Error())}
	case len(names) == 0:
		return []Mismatch{Missing.at(contract.Place{}, "there are no goldens yet")}
	}
	fresh = fresh.comparableTo(stored)
	var found []Mismatch
	for _, name := range fresh.goldens() {
		if !stored.has(name) {
			found = append(found, Missing.at(placeOf(name, fresh[name], 0), name+" is missing"))
		} else if !Same(name, stored[name], fresh[name]) {
			found = append(found, mismatch(name, stored[name], fresh[name]))
		}
	}
	for _, name := range names {
		if !fresh.has(name) {
			message := fmt.Sprintf("%s records something that is no longer there", textform.Reveal([]byte(name)))
			found = append(found, Orphaned.at(placeOf(name, stored[name], 1), message))
		}
	}
	if slices.ContainsFunc(found, explainsTokens) && checkMerged(stored[tokensFile]) == nil {
		return slices.DeleteFunc(found, func(f Mismatch) bool { return f.File == tokensFile && f.Kind == Changed })
	}
	return found
}

func explainsTokens(f Mismatch) bool {
	return f.File == instructionsFile || path.Dir(f.File) == toolsDir
}

// Same reports whether two versions of a file mean the same.
func Same(name string, stored, fresh []byte) bool {
	switch {
	case bytes.Equal(stored, fresh):
		return true
	case name == AcceptedFile:
		return bytes.Equal(bytes.TrimSpace(stored), bytes.TrimSpace(fresh))
	case path.Ext(name) == ".json":
		// Format 1 gave each line of a text a line of the file, however many there were.
		v := jsonv.Of(stored)
		if same := v != nil && jsonv.Equal(v, jsonv.Of(fresh)); same || bytes.Count(stored, []byte("\n")) < textform.MaxLines {
			return same
		}
	}
	rerendered, err := rerender(name, stored)
	return err == nil && bytes.Equal(rerendered, fresh)
}

// rerender returns a stored golden as Render would write what it says.
func rerender(name string, stored []byte) ([]byte, error) {
	var s contract.Snapshot
	if err := readFile(&s, name, stored); err != nil {
		return nil, err
	}
	files, err := Render(check.NewPass(&s))
	for rendered, data := range files {
		if dir := path.Dir(name); dir != "." && dir == path.Dir(rendered) {
			return data, nil
		}
	}
	return files[name], err
}

// maxReparsed is the largest golden that is parsed again for a better message.
const maxReparsed = 4 << 20

func mismatch(name string, stored, fresh []byte) Mismatch {
	place := placeOf(name, fresh, 1)
	if len(stored) > maxReparsed && checkMerged(stored) == nil {
		m := Changed.at(place, name+" differs")
		m.Detail, m.Line = diff(stored, fresh)
		return m
	}
	rerendered, err := rerender(name, stored)
	if err != nil {
		place.Line = max(1, textform.ConflictLine(stored))
		return Changed.at(place, fmt.Sprintf("%s cannot be read: %v", name, err))
	}
	// The diff leaves out an editor's reformatting, unless nothing else would show.
	if bytes.Equal(rerendered, fresh) {
		rerendered = stored
	}
	detail, line := diff(rerendered, fresh)
	if bytes.Equal(bytes.TrimSpace(rerendered), bytes.TrimSpace(stored)) {
		place.Line = line
	}
	m := Changed.at(place, name+" differs"+changedMembers(stored, fresh))
	m.Detail = detail
	return m
}

// changedMembers names the members in which two JSON objects differ.
func changedMembers(stored, fresh []byte) string {
	a, b := jsonv.Of(stored), jsonv.Of(fresh)
	var keys []string
	for _, m := range jsonv.NewObject(slices.Concat(b.Members(), a.Members())...).Members() {
		if !jsonv.Equal(a.Get(m.Key), b.Get(m.Key)) {
			keys = append(keys, writeCell(m.Key))
		}
	}
	if len(keys) == 0 {
		return ""
	}
	return " in " + text.List(keys, 6)
}

// placeOf tells which tool, call or part of the server a golden records.
func placeOf(name string, data []byte, line int) contract.Place {
	place := contract.Place{File: name, Line: line}
	switch path.Dir(name) {
	case toolsDir:
		place.Tool = textform.Unfold(jsonv.Of(data).Get("name")).Text()
	case callsDir:
		call, _ := readCall(jsonv.Of(data).With("result", nil)) // a damaged file names no call
		place.Tool, place.Label, place.In = call.Name, call.Label, contract.InResult
	default:
		if i := slices.IndexFunc(serverParts, func(p serverPart) bool { return p.file == name }); i >= 0 {
			place.In = serverParts[i].in
		}
	}
	return place
}
