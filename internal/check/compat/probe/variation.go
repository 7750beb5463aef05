package probe

import (
	"fmt"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A variation is one variation of the sample, with what the schema and the server
// made of it.
type variation struct {
	location *location
	change
	arguments *jsonv.Value
	// besidesFormats are the violations that remain if formats are not asserted.
	violations, besidesFormats []schema.Violation
	reply                      reply
	// unusual tells that the result is unlike any that an allowed value got.
	unusual bool
}

func (t variation) allowed() bool { return len(t.violations) == 0 }

// isGuess reports whether the value is or may hold made-up text, or is a far
// position. The handler may have good reason to refuse that, as it is no real id
// or cursor.
func (t variation) isGuess() bool {
	holdsMore := len(t.value.Items())+len(t.value.Members()) > 0
	return t.value.String() == farPosition || t.value.Text() != "" && !t.location.lists(t.value) || t.location.madeUp && holdsMore
}

// verdict returns the rule that the variation trips, or nil.
func (t variation) verdict() (*contract.Rule, contract.Severity) {
	switch outcome := t.reply.outcome; {
	case t.allowed() && (outcome == badOutput || t.reply.breach != ""):
		return allowedBadOutput, contract.Error
	case t.allowed() && outcome == failed && t.isGuess():
		return allowedCrash, contract.Warning
	case t.allowed() && outcome >= failed:
		return allowedCrash, contract.Error
	case t.allowed() && outcome == validatorRefused:
		return allowedRefused, contract.Error
	case t.allowed() && outcome == handlerRefused && !t.isGuess():
		return allowedRefused, contract.Warning
	case outcome == unanswered:
		return forbiddenCrash, contract.Error
	case outcome == crashed, outcome == badOutput:
		return forbiddenCrash, contract.Warning
	case outcome != taken || len(t.besidesFormats) == 0:
		return nil, contract.Off
	case t.leniency == defaulting, t.leniency == stripping && !strings.Contains(t.reply.payload, probeWord):
		return nil, contract.Off
	case t.leniency == none, t.leniency == clamping && t.unusual:
		return forbiddenTaken, contract.Error
	}
	return forbiddenTaken, contract.Warning
}

func (t variation) finding(tool string, rule *contract.Rule, severity contract.Severity) contract.Finding {
	place := check.InputPart.Place(tool, t.location.path, t.location.schemas.Pointer())
	judgement, detail := "allows", []string{"arguments: " + t.arguments.String()}
	if !t.allowed() {
		judgement, detail = "forbids", append(detail, "schema: "+describe(t.violations[0]))
	}
	if rule == allowedBadOutput && t.reply.breach != "" {
		detail = append(detail, "output schema: "+t.reply.breach)
	} else if rule != forbiddenTaken {
		detail = append(detail, "answer: "+text.ClipLines(t.reply.text, 30))
	}
	message := fmt.Sprintf("%s: the server %s %s, which the schema %s", place.Where(), t.verb(rule), t.what(), judgement)
	if rule == allowedBadOutput {
		message = fmt.Sprintf("output breaks its schema when %s gets %s", place.Where(), t.what())
		if t.value == nil {
			message = fmt.Sprintf("output breaks its schema when %s is left out", place.Where())
		}
		place = check.OutputPart.Place(tool, "", "")
	}
	f := rule.At(place, message)
	f.Severity, f.Detail = severity, strings.Join(detail, "\n")
	switch {
	case rule == allowedBadOutput:
		f.Fault = faultWord(t.location.path)
	case t.reply.isMasked():
		f.Fix = maskedFix
	case t.allowed() && t.value == nil && t.location.parent.parent == nil:
		f.Fix = leftOutFix
	}
	return f
}

// faultWord returns a path as one word, by which accepted.txt tells one tool's
// invalid outputs apart.
func faultWord(path string) string {
	return strings.Join(append([]string{"input"}, text.Words(path)...), "-")
}

func (t variation) verb(rule *contract.Rule) string {
	switch {
	case rule == allowedRefused:
		return "refuses"
	case rule == forbiddenTaken:
		return "takes"
	case t.reply.isMasked():
		return "fails, and does not say why, on"
	}
	return "crashes on"
}

// what names the change in a message. It quotes no part of the sample, which
// may hold a secret.
func (t variation) what() string {
	size := len([]rune(t.value.Text())) + len(t.value.Items()) + len(t.value.Members())
	switch kind := t.value.Kind(); {
	case kind == jsonv.Absent:
		return "a call without it"
	case t.leniency == stripping:
		return "an undeclared property"
	case size == 0, t.value.Text() == probeWord, t.value.Text() == noMatch, t.location.lists(t.value):
		return t.value.Brief()
	case kind == jsonv.String:
		return fmt.Sprintf("a string of length %d", size)
	case kind == jsonv.Array:
		return fmt.Sprintf("a list of length %d", size)
	}
	return "an object"
}

func describe(v schema.Violation) string {
	if v.Path == "" {
		return v.Message
	}
	return v.Path + ": " + v.Message
}
