package compat

import (
	"unicode/utf16"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

var descriptionCut = &rule{
	Rule: contract.Rule{
		ID: "description-too-long", Check: checkName, Severity: warning,
		Reason: "The model may never see the end of a long description, or of long instructions, and then guesses.",
		Fix:    "Put what matters first, and move reference material to a resource or to a tool that returns it.",
		Evidence: evidence{
			{Client: claude, Severity: warning, Effect: "cuts instructions at 4,096 characters in Claude Code (2,048 before v2.1.296), and descriptions too, unless tool search loads them", Source: claudeCodeSource, Date: claudeCodeDate},
		},
	},
	server: func(p *pass) { checkLength(p, contract.Place{In: contract.InInstructions}, p.Instructions) },
	tool: func(p *pass, t *tool) {
		checkLength(p, contract.Place{Tool: t.Name, In: contract.InDescription, Pointer: "/description"}, t.Get("description").Text())
	},
}

func checkLength(p *pass, place contract.Place, text string) {
	const limit = 4096
	if len(text) <= limit {
		return
	}
	if n := len(utf16.Encode([]rune(text))); n > limit { // as JavaScript counts
		p.report(place, "%s: %d characters, over the limit of %d", place.Where(), n, limit)
	}
}

var descriptionMissing = &rule{
	Rule: contract.Rule{
		ID: "description-missing", Check: checkName, Severity: contract.Off,
		Reason: "A model has only the name to go by.",
		Fix:    "Say what the tool does and when to use it.",
		Evidence: evidence{
			{Client: vscode, Severity: warning, Effect: "fills in a placeholder", Source: vscodeChatSource, Date: vscodeChatDate},
		},
	},
	tool: func(p *pass, t *tool) {
		if t.Get("description").Text() == "" {
			p.report(t.placeOf("description"), "the tool has no description")
		}
	},
}

var hiddenText = &rule{
	Rule: contract.Rule{
		ID: "hidden-text", Check: checkName, Severity: warning,
		Reason: "A model reads invisible and direction-changing characters that a reviewer does not see. They can carry instructions, and they break exact matches.",
		Fix:    "Remove the characters. They often come with pasted text.",
	},
	server: func(p *pass) {
		findHidden(p, jsonv.NewString(p.Instructions), func([]string) contract.Place { return contract.Place{In: contract.InInstructions} })
		for _, e := range p.entries() {
			findHidden(p, e.Value, e.place)
		}
	},
	tool: func(p *pass, t *tool) {
		// For the name, name-characters speaks.
		findHidden(p, t.With("name", nil), func(keys []string) contract.Place { return t.placeOf(keys...) })
	},
	call: func(p *pass, call *check.Call) {
		place := func(keys []string) contract.Place { return call.Place(contract.InResult, keys...) }
		// The text blocks repeat the structured content, as a rule, and count only if they hide more.
		if rest := call.Result.With("content", nil); findHidden(p, rest, place) < countHidden(call.Result.Get("content")) {
			findHidden(p, jsonv.NewObject().With("content", call.Result.Get("content")), place)
		}
	},
}

// findHidden reports each key and string in v that hides something, and returns
// how many hidden characters there are.
func findHidden(p *pass, v *jsonv.Value, placeOf func(keys []string) contract.Place) (found int) {
	names := map[string]bool{} // that were reported; "required" repeats those of properties
	v.Walk(func(keys []string, inner *jsonv.Value) {
		text, isName := inner.Text(), len(keys) > 1 && keys[len(keys)-2] == "required"
		hidden := hiddenIn(text)
		if len(keys) > 0 && len(hidden) == 0 {
			text, isName = keys[len(keys)-1], true
			hidden = hiddenIn(text)
		}
		if len(hidden) > 0 && (!isName || !names[text]) {
			place := placeOf(keys)
			p.report(place, "%s: %s", place.Where(), describeHidden(hidden)).Fault = hiddenFault(hidden)
			names[text] = isName
		}
		found += len(hidden)
	})
	return found
}

func countHidden(v *jsonv.Value) (n int) {
	v.Walk(func(_ []string, inner *jsonv.Value) { n += len(hiddenIn(inner.Text())) })
	return n
}
