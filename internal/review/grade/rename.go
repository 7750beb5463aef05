package grade

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// An identity is what tells that a removed thing came back under another name.
type identity struct {
	name, prose string
	// build sums up what it is made of, such as a type or the names of arguments.
	build string
}

// maxRenamePairs is the most pairs that are scored. Past it, nothing is suggested.
const maxRenamePairs = 40_000

// likely is the score from which a rename is suggested.
const likely = 0.8

// renames returns the likely new name of each removed thing that has one.
func renames(removed, added []identity) map[string]string {
	if len(removed)*len(added) > maxRenamePairs {
		return nil
	}
	type guess struct {
		was, now string
		score    float64
	}
	var guesses []guess
	newcomers := make([]profile, len(added))
	for i, b := range added {
		newcomers[i] = b.profile()
	}
	for _, a := range removed {
		gone := a.profile()
		for _, b := range newcomers {
			if score := likeness(gone, b, len(removed)*len(added) == 1); score >= likely {
				guesses = append(guesses, guess{a.name, b.name, score})
			}
		}
	}
	slices.SortFunc(guesses, func(a, b guess) int {
		return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.was, b.was), strings.Compare(a.now, b.now))
	})
	renamed, taken := map[string]string{}, map[string]bool{}
	for _, g := range guesses {
		if renamed[g.was] == "" && !taken[g.now] {
			renamed[g.was], taken[g.now] = g.now, true
		}
	}
	return renamed
}

// A profile is an identity in the form that is scored.
type profile struct {
	identity
	letters string // of the name, without case and punctuation
	words   map[string]bool
	// actions are what the verb in the name may mean, and object is its other words.
	actions []string
	object  string
}

func (id identity) profile() profile {
	const longestName = 64
	split := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	letters := strings.Join(split(id.name), "")
	p := profile{identity: id, letters: letters[max(len(letters)-longestName, 0):], words: map[string]bool{}}
	var nouns []string
	for _, word := range text.Words(id.name) {
		if actions := actionsOf(word); actions != nil && p.actions == nil {
			p.actions = actions
		} else {
			nouns = append(nouns, word)
		}
	}
	p.object = strings.Join(nouns, " ")
	for _, word := range split(id.prose) {
		p.words[word] = true
	}
	return p
}

// actionsOf returns what a word can mean as the verb in a name, or nil.
func actionsOf(word string) []string {
	switch word {
	case "get", "read", "fetch", "query", "retrieve":
		return []string{"get", "find"}
	case "show", "view", "describe":
		return []string{"get"}
	case "list", "search", "find":
		return []string{"find"}
	case "create", "add", "new":
		return []string{"create"}
	case "update", "edit", "set", "modify":
		return []string{"update"}
	case "write", "save", "upsert":
		return []string{"create", "update"}
	case "delete", "remove":
		return []string{"delete"}
	}
	return nil
}

// likeness scores two things. The same name but for spelling, or the same
// description, scores 1 by itself; lesser signs add up.
func likeness(a, b profile, alone bool) float64 {
	score := 1 - float64(levenshtein.ComputeDistance(a.letters, b.letters))/float64(max(len(a.letters), len(b.letters), 1))
	if min(len(a.letters), len(b.letters)) > 3 && (strings.Contains(a.letters, b.letters) || strings.Contains(b.letters, a.letters)) {
		score = max(score, 0.85)
	}
	if a.object == b.object && a.object != "" && slices.ContainsFunc(a.actions, func(action string) bool { return slices.Contains(b.actions, action) }) {
		score = max(score, 0.92) // as in get_issue and issue_read
	}
	shared := 0
	for word := range a.words {
		if b.words[word] {
			shared++
		}
	}
	// The share of the shorter text counts too, since descriptions tend to grow.
	overlap := float64(shared)/float64(max(len(a.words), len(b.words), 1))/2 + float64(shared)/float64(max(min(len(a.words), len(b.words)), 1))/2
	// Squares keep the likeness that any two names or texts have from counting.
	score = score*score + overlap*overlap
	if a.build == b.build && a.build != "" {
		score += 0.25
		if alone {
			score += 0.25
		}
	} else if alone {
		score += 0.25
	}
	return score
}

// suggestion ends the message of a removal with the likely new name, if any.
func suggestion(name string) string {
	if name == "" {
		return ""
	}
	return "; renamed to " + jsonv.NewString(name).Brief() + "?"
}

// acrossRename returns an addition with its edits from what it is likely to have been.
func acrossRename(added Change, former string, edits []Change) []Change {
	name := jsonv.NewString(former).Brief()
	added.Message += "; likely the former " + name
	for i := range edits {
		if edits[i].Grade == Breaking {
			edits[i].Message += " (compared with " + name + ")"
		}
	}
	return append(edits, added)
}
