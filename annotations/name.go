package annotations

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpsnap/mcpsnap/contract"
)

var nameContradictsHints = &contract.Rule{
	ID: "name-contradicts-hints", Check: contract.CheckAnnotations, Severity: contract.Warning,
	Reason: "One of the two misleads: a write runs without asking, or a harmless read asks every time.",
	Fix:    "Make the hints describe the worst that the tool can do, or rename it.",
}

// A sense is what a word in a tool's name says about its effect.
type sense int

const (
	noSense   sense = iota
	reads           // the tool changes nothing
	mayWrite        // it can change something, or just compute
	writes          // it changes something
	destroys        // something is gone afterwards
	rehearses       // whatever else the name says is only tried
)

func senseOf(word string) sense {
	switch word {
	case "get", "list", "find", "search", "read", "describe", "show", "view", "lookup", "count":
		return reads
	case "add", "set", "put", "post", "patch", "run", "exec", "execute", "apply", "mark", "clear", "reset", "save",
		"append", "replace", "merge", "close", "cancel", "start", "stop", "sync", "manage", "import", "pop", "claim":
		return mayWrite
	case "create", "update", "write", "edit", "insert", "rename", "move", "send", "upload", "remove", "drop":
		return writes
	case "delete", "destroy", "purge", "erase", "wipe":
		return destroys
	case "preview", "dry", "dryrun", "plan", "validate", "check", "can", "simulate", "estimate":
		return rehearses
	}
	return noSense
}

// checkName compares the hints with the first verb in the name, so that a
// prefix such as the one in github_delete_repo hides nothing.
func (t tool) checkName() []contract.Finding {
	words := splitName(t.name)
	first := slices.IndexFunc(words, func(w string) bool { return senseOf(w) != noSense })
	if first < 0 || !t.states(contract.ReadOnlyHint) {
		return nil
	}
	verb, rest := words[first], words[first+1:]
	later := func(senses ...sense) bool {
		return slices.ContainsFunc(rest, func(w string) bool { return slices.Contains(senses, senseOf(w)) })
	}
	says := func(h contract.Hint, claim string) []contract.Finding {
		message := fmt.Sprintf("the name says %q, but the annotations call the tool %s", verb, claim)
		return []contract.Finding{nameContradictsHints.At(t.at(h.Key), message)}
	}
	readOnly, destructive := t.is(contract.ReadOnlyHint), t.is(contract.DestructiveHint)
	switch s := senseOf(verb); {
	case (s == writes || s == destroys) && readOnly && !isRehearsal(rest):
		return says(contract.ReadOnlyHint, "read-only")
	case s == destroys && !readOnly && !destructive:
		return says(contract.DestructiveHint, "non-destructive")
	case s == reads && !readOnly && destructive && !later(mayWrite, writes, destroys):
		return says(contract.DestructiveHint, "destructive")
	}
	return nil
}

// isRehearsal knows the words that cannot be the object of a verb, as "plan" is
// in delete_plan.
func isRehearsal(words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return w == "preview" || w == "dry" || w == "dryrun" })
}

// splitName returns the words of a name in snake, kebab or camel case.
func splitName(name string) []string {
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
