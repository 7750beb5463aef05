package compat

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

var directoryTitle = &rule{
	Rule: contract.Rule{
		ID: "directory-title", Check: checkName, Severity: failure,
		Reason: "The tool has no title.",
		Fix:    "Set annotations.title.",
		Evidence: evidence{
			{Client: anthropicDirectory, Severity: failure, Effect: "requires one", Source: claudeReviewSource, Date: readDate},
		},
	},
	covers: []string{"title-missing"},
	tool: func(p *pass, t *tool) {
		if t.Get("title").Text() == "" && t.Get("annotations").Get("title").Text() == "" {
			p.report(t.placeOf("annotations", "title"), "the tool has no title")
		}
	},
}

var directoryHint = &rule{
	Rule: contract.Rule{
		ID: "directory-hint", Check: checkName, Severity: failure,
		Reason: "A hint is left to its default.",
		Fix:    "State the hint.",
		BySDK: contract.SDKFixes{
			Go: "DestructiveHint and OpenWorldHint are pointers, and are left out when nil.",
		},
		Evidence: evidence{
			{Client: openaiDirectory, Severity: failure, Effect: "requires readOnlyHint, destructiveHint and openWorldHint on every tool", Source: "Teamwork/mcp#420", Date: "2026-07"},
			{Client: anthropicDirectory, Severity: failure, Effect: "requires readOnlyHint on a tool that reads, and destructiveHint on one that writes", Source: claudeReviewSource, Date: readDate},
		},
	},
	covers: []string{"hint-missing", "hint-unstated"},
	tool: func(p *pass, t *tool) {
		if p.Origin == contract.Goldens {
			return // they show every hint, stated or not
		}
		hints := t.Get("annotations")
		readOnly, destructive := hints.Get(contract.ReadOnlyHint.Key), hints.Get(contract.DestructiveHint.Key)
		require := func(hint contract.Hint, byAnthropic bool) {
			if hints.Get(hint.Key) == nil {
				p.reportFor(hit{anthropicDirectory: byAnthropic}, t.placeOf("annotations", hint.Key), "annotations do not state %s", hint.Key)
			}
		}
		require(contract.ReadOnlyHint, destructive == nil)
		require(contract.DestructiveHint, readOnly.IsFalse())
		require(contract.OpenWorldHint, false)
	},
}

var directoryMethods = &rule{
	Rule: contract.Rule{
		ID: "directory-methods", Check: checkName, Severity: failure,
		Reason: "One tool takes both safe and unsafe HTTP methods, so no hint is true of it.",
		Fix:    "Split it into a tool that reads and one that writes.",
		Evidence: evidence{
			{Client: anthropicDirectory, Severity: failure, Effect: "refuses such a tool", Source: claudeReviewSource, Date: readDate},
		},
	},
	input: func(p *pass, n node) {
		values := n.Get("enum").Items()
		count := func(methods ...string) int {
			others := slices.DeleteFunc(slices.Clone(values), func(v *jsonv.Value) bool { return slices.Contains(methods, strings.ToUpper(v.Text())) })
			return len(values) - len(others)
		}
		safe, unsafe := count("GET", "HEAD", "OPTIONS", "TRACE"), count("POST", "PUT", "PATCH", "DELETE", "CONNECT")
		if safe > 0 && unsafe > 0 && safe+unsafe == len(values) {
			p.report(n.place(), "%s offers both safe and unsafe HTTP methods", n.where())
		}
	},
}
