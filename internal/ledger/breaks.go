package ledger

import (
	"fmt"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

const reasonPlaceholder = "<reason>"

// BreakLine returns the line of breaks.txt that acknowledges a change, once a
// reason is filled in.
func BreakLine(c grade.Change) string {
	return keyOf(c.Rule, c.Place).String() + " # " + reasonPlaceholder
}

// Acknowledge gives each change the reason that breaks.txt has for it. Only
// lines that base lacks count, so that an old decision excuses no new break.
func Acknowledge(changes []grade.Change, base, current []byte) error {
	lines, err := parse(store.BreaksFile, current)
	if err != nil {
		return err
	}
	type decision struct {
		key    key
		reason string
	}
	old := map[decision]int{}
	for text := range strings.Lines(string(base)) {
		if l, err := parseLine(text); err == nil { // the base is past mending
			old[decision{l.key, l.reason()}]++
		}
	}
	reasons := map[key]string{}
	for i, l := range lines {
		switch d := (decision{l.key, l.reason()}); {
		case !l.isEntry():
		case old[d] > 0:
			old[d]--
		case d.reason == "":
			return fmt.Errorf(`%s:%d: the line gives no reason; say after "#" why the break is intended`, store.BreaksFile, i+1)
		default:
			reasons[l.key] = d.reason
		}
	}
	for i, c := range changes {
		changes[i].Acknowledged = reasons[keyOf(c.Rule, c.Place)]
	}
	return nil
}

func (l line) reason() string {
	text := strings.Replace(strings.TrimLeft(l.comment, "#"), reasonPlaceholder, "", 1)
	return strings.Join(strings.Fields(text), " ")
}
