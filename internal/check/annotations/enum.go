package annotations

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

var enumContradictsHints = &contract.Rule{
	ID: "enum-contradicts-hints", Check: contract.CheckAnnotations, Severity: contract.Warning,
	Reason: "A client that believes readOnlyHint runs the tool without asking, whichever action the model picks.",
	Fix:    "Set readOnlyHint to false, or move the actions that write to a tool of their own.",
}

// checkActions finds the arguments by which a read-only tool offers to write.
func checkActions(t *check.Tool) (findings []contract.Finding) {
	if !t.ReadOnly() {
		return nil
	}
	reported := map[string]bool{} // each branch of a union has the argument anew
	t.Input.Reach(func(n *schema.Node) bool {
		if n.Keyword != "properties" || !choosesAction(n.Key) || reported[n.Path()] {
			return true
		}
		values := offered(n, 3)
		if writing := writingActions(values); writing != nil && !onlyFilters(t, n, values) {
			reported[n.Path()] = true
			place := check.InputPart.Place(t.Name, n.Path(), n.Pointer())
			f := enumContradictsHints.At(place, fmt.Sprintf("%s offers %s, but the annotations call the tool read-only", place.Where(), text.List(writing, 3)))
			f.Fault = strings.Join(writing, ",")
			findings = append(findings, f)
		}
		return true
	})
	return findings
}

func choosesAction(argument string) bool {
	words := text.Words(argument)
	return len(words) > 0 && slices.Contains([]string{"action", "operation", "op", "method", "command", "cmd", "subcommand", "verb", "mode"}, words[len(words)-1])
}

// offered returns the strings that n lists, through a few references and unions.
func offered(n *schema.Node, depth int) (values []string) {
	if n == nil || depth == 0 {
		return nil
	}
	for _, v := range append(slices.Clone(n.Get("enum").Items()), n.Get("const")) {
		if v.Text() != "" {
			values = append(values, v.Text())
		}
	}
	n.Children(func(child *schema.Node) {
		if child.Keyword == "anyOf" || child.Keyword == "oneOf" || child.Keyword == "allOf" {
			values = append(values, offered(child, depth-1)...)
		}
	})
	return append(values, offered(n.Target(), depth-1)...)
}

// writingActions returns the values that change something. "remove" and "append"
// may be steps of a calculation, and count only beside a value that reads or destroys.
func writingActions(values []string) (writing []string) {
	onState := false
	for _, value := range values {
		s := senseOf(verbOf(text.Words(value)))
		if s >= writes || slices.Contains([]string{"POST", "PUT", "PATCH"}, value) {
			writing = append(writing, value)
		}
		onState = onState || s == reads || s == destroys || slices.Contains([]string{"create", "write", "update"}, strings.ToLower(value))
	}
	if !onState {
		return nil
	}
	return writing
}

// onlyFilters reports whether an argument names an action without taking it, as
// in a search of an audit log or a check of permissions.
func onlyFilters(t *check.Tool, n *schema.Node, values []string) bool {
	words := text.Words(t.Name)
	about := func(word string) bool {
		return slices.Contains([]string{"audit", "log", "logs", "events", "history", "requests", "permission", "permissions", "can", "check", "validate",
			"simulate", "estimate", "preview", "dry", "explain", "help", "docs", "describe", "schema", "generate"}, word)
	}
	offersRead := slices.ContainsFunc(values, func(value string) bool { return senseOf(verbOf(text.Words(value))) == reads })
	return slices.ContainsFunc(words, about) || slices.Contains(text.Words(n.Get("description").Text()), "filter") ||
		senseOf(verbOf(words)) == reads && !offersRead
}
