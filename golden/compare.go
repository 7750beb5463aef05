package golden

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/golden/internal/textform"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

const updateFix = "If the change is meant, run mcpsnap -update and commit the goldens."

var (
	ruleMissing = &contract.Rule{
		ID: "golden-missing", Check: contract.CheckSnapshot, Severity: contract.Error, Final: true,
		Reason: "The server offers something that no golden records, so nobody has reviewed it.",
		Fix:    updateFix,
	}
	ruleOrphaned = &contract.Rule{
		ID: "golden-orphaned", Check: contract.CheckSnapshot, Severity: contract.Error, Final: true,
		Reason: "A golden records something that is gone. Clients that rely on it will fail.",
		Fix:    updateFix,
	}
	ruleMismatch = &contract.Rule{
		ID: "golden-mismatch", Check: contract.CheckSnapshot, Severity: contract.Error, Final: true,
		Reason: "What clients see is no longer what was reviewed.",
		Fix:    updateFix,
	}
)

// Rules returns the rules whose findings come from this package.
func Rules() []*contract.Rule {
	return []*contract.Rule{ruleMissing, ruleOrphaned, ruleMismatch, ruleMaskUnused, ruleMaskInvalid}
}

// Compare returns a finding for each golden that is missing from stored, is
// only there, or says something else than in fresh. Layout and the order of keys
// do not count. A folder that is empty, half updated or in a newer format gives
// one finding in all.
func Compare(stored, fresh Files) []contract.Finding {
	names := stored.goldens()
	switch err := stored.checkFormat(); {
	case err != nil:
		return []contract.Finding{ruleMismatch.At(contract.Place{File: serverFile, Line: 1}, err.Error())}
	case stored.has(unfinishedFile):
		return []contract.Finding{ruleMismatch.At(contract.Place{}, errUnfinished.Error())}
	case len(names) == 0:
		return []contract.Finding{ruleMissing.At(contract.Place{}, "there are no goldens yet")}
	}
	var findings []contract.Finding
	for _, name := range fresh.goldens() {
		if !stored.has(name) {
			findings = append(findings, ruleMissing.At(placeOf(name, fresh[name], 0), name+" is missing"))
		} else if !same(name, stored[name], fresh[name]) {
			findings = append(findings, mismatch(name, stored[name], fresh[name]))
		}
	}
	for _, name := range names {
		if !fresh.has(name) {
			message := fmt.Sprintf("%s records something that is no longer there", textform.Reveal([]byte(name)))
			findings = append(findings, ruleOrphaned.At(placeOf(name, stored[name], 1), message))
		}
	}
	if slices.ContainsFunc(findings, explainsTokens) && checkMerged(stored[tokensFile]) == nil {
		return slices.DeleteFunc(findings, func(f contract.Finding) bool { return f.File == tokensFile && f.Rule == ruleMismatch })
	}
	return findings
}

func explainsTokens(f contract.Finding) bool {
	return f.File == instructionsFile || path.Dir(f.File) == toolsDir
}

// same reports whether two versions of a file mean the same.
func same(name string, stored, fresh []byte) bool {
	switch {
	case bytes.Equal(stored, fresh):
		return true
	case name == AcceptedFile:
		return bytes.Equal(bytes.TrimSpace(stored), bytes.TrimSpace(fresh))
	case path.Ext(name) == ".json":
		v := jsonv.Of(stored)
		return v != nil && jsonv.Equal(v, jsonv.Of(fresh))
	}
	tidied, err := tidy(name, stored)
	return err == nil && bytes.Equal(tidied, fresh)
}

// tidy returns a stored golden as Render would write what it says.
func tidy(name string, stored []byte) ([]byte, error) {
	var s contract.Snapshot
	if err := readFile(&s, name, stored); err != nil {
		return nil, err
	}
	files, err := Render(&s)
	for rendered, data := range files {
		if dir := path.Dir(name); dir != "." && dir == path.Dir(rendered) {
			return data, nil
		}
	}
	return files[name], err
}

func mismatch(name string, stored, fresh []byte) contract.Finding {
	place := placeOf(name, fresh, 1)
	tidied, err := tidy(name, stored)
	if err != nil {
		place.Line = max(1, textform.ConflictLine(stored))
		return ruleMismatch.At(place, fmt.Sprintf("%s cannot be read: %v", name, err))
	}
	// The diff leaves out an editor's reformatting, unless nothing else would show.
	if bytes.Equal(tidied, fresh) {
		tidied = stored
	}
	detail, line := diff(string(tidied), string(fresh))
	if bytes.Equal(bytes.TrimSpace(tidied), bytes.TrimSpace(stored)) {
		place.Line = line
	}
	finding := ruleMismatch.At(place, name+" differs"+changedMembers(stored, fresh))
	finding.Detail = detail
	return finding
}

// changedMembers names the members in which two JSON objects differ, if few do.
func changedMembers(stored, fresh []byte) string {
	const most = 6
	a, b := jsonv.Of(stored), jsonv.Of(fresh)
	var keys []string
	for _, m := range slices.Concat(b.Members(), a.Members()) {
		key := writeCell(m.Key)
		if len(keys) <= most && !slices.Contains(keys, key) && !jsonv.Equal(a.Get(m.Key), b.Get(m.Key)) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 || len(keys) > most {
		return ""
	}
	return " in " + strings.Join(keys, ", ")
}

// placeOf tells which tool, call or part of the server a golden records.
func placeOf(name string, data []byte, line int) contract.Place {
	place := contract.Place{File: name, Line: line}
	switch path.Dir(name) {
	case toolsDir:
		place.Tool = textform.Unfold(jsonv.Of(data).Get("name")).Text()
	case callsDir:
		call, _ := readCall(jsonv.Of(data)) // a damaged file names no call
		place.Tool, place.Label, place.In = call.Name, call.Label, contract.InResult
	default:
		if i := slices.IndexFunc(serverParts, func(p serverPart) bool { return p.file == name }); i >= 0 {
			place.In = serverParts[i].in
		}
	}
	return place
}
