package annotations

import (
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

var nameContradictsHints = &contract.Rule{
	ID: "name-contradicts-hints", Check: contract.CheckAnnotations, Severity: contract.Warning,
	Reason: "One of the two misleads: a write runs without asking, or a harmless read asks every time.",
	Fix:    "Make the hints describe the worst that the tool can do, or rename it.",
}

// A sense is what a word in a tool's name says about its effect.
type sense int

// Graver senses compare greater.
const (
	noSense  sense = iota
	reads          // the tool changes nothing
	mayWrite       // it can change something, or just compute
	writes         // it changes something
	destroys       // something is gone afterwards
)

func senseOf(word string) sense {
	switch word {
	case "get", "list", "find", "search", "read", "retrieve", "describe", "show", "view", "lookup", "count",
		"can", "validate", "simulate", "estimate":
		return reads
	case "put", "post", "patch", "run", "exec", "execute", "apply", "mark", "replace", "merge", "close",
		"start", "stop", "sync", "manage", "import", "pop", "claim", "check", "plan":
		return mayWrite
	case "create", "add", "set", "update", "write", "edit", "modify", "insert", "append", "save", "rename", "move",
		"send", "upload", "publish", "cancel", "revoke", "reset", "clear", "remove", "drop":
		return writes
	case "delete", "destroy", "purge", "erase", "wipe":
		return destroys
	}
	return noSense
}

// isHarmless reports whether the other words take the force out of a verb: it is
// only rehearsed, or it is arithmetic.
func isHarmless(verb string, words []string) bool {
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	last := words[len(words)-1]
	rehearsed := has("dry", "dryrun") || last == "preview" || slices.Contains(words[:slices.Index(words, verb)], "preview")
	return rehearsed || verb == "add" && (last == verb || has("numbers", "integers")) || verb == "edit" && has("distance")
}

// verbOf returns the word that says what a tool does, or "". That is the first
// verb, so that a prefix such as the one in github_delete_repo hides nothing,
// unless "and" or "or" brings a graver one.
func verbOf(words []string) (verb string) {
	for i, word := range words {
		joined := i > 0 && (words[i-1] == "and" || words[i-1] == "or")
		if senseOf(word) > senseOf(verb) && (verb == "" || joined) {
			verb = word
		}
	}
	if verb == "" || isHarmless(verb, words) {
		return ""
	}
	return verb
}

// checkName compares the hints with the verb in the name.
func (t tool) checkName() []contract.Finding {
	if !t.states(contract.ReadOnlyHint) || t.contradictory() {
		return nil
	}
	words := text.Words(t.name)
	verb := verbOf(words)
	says := func(h contract.Hint, claim string) []contract.Finding {
		message := fmt.Sprintf("the name says %q, but the annotations call the tool %s", verb, claim)
		return []contract.Finding{nameContradictsHints.At(t.at(h.Key), message)}
	}
	// The first verb may be a noun, as in list_item_add.
	onlyReads := !slices.ContainsFunc(words, func(word string) bool { return senseOf(word) > reads })
	readOnly, destructive := t.is(contract.ReadOnlyHint), t.is(contract.DestructiveHint)
	switch s := senseOf(verb); {
	case s >= writes && readOnly:
		return says(contract.ReadOnlyHint, "read-only")
	case s == destroys && !destructive:
		return says(contract.DestructiveHint, "non-destructive")
	case s == reads && onlyReads && !readOnly && destructive:
		return says(contract.DestructiveHint, "destructive")
	}
	return nil
}
