package compat

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

var nameDuplicate = &rule{
	Rule: contract.Rule{
		ID: "name-duplicate", Check: checkName, Severity: failure,
		Reason: "A call names its tool, so only one of them can ever be called.",
		Fix:    "Give each tool a name of its own.",
		Evidence: evidence{
			{Client: spec, Severity: failure, Effect: "asks for unique names", Source: specSource, Date: specDate},
		},
	},
	server: func(p *pass) {
		counts := make(map[string]int, len(p.Tools))
		for _, t := range p.Tools {
			counts[t.Name]++
		}
		for _, t := range p.Tools {
			if n := counts[t.Name]; n > 1 && t.Name != "" {
				p.report(contract.Place{Tool: t.Name}, "%d tools have this name", n)
				delete(counts, t.Name)
			}
		}
	},
}

var nameCollision = &rule{
	Rule: contract.Rule{
		ID: "name-collision", Check: checkName, Severity: failure,
		Reason: "Two names become one when a client rewrites them, and a tool is lost.",
		Fix:    "Use short names of letters, digits, _ and -.",
		Evidence: evidence{
			{Client: vscode, Severity: failure, Effect: "puts _ for other characters, adds a prefix and cuts at 64", Source: vscodeServerSource, Date: readDate},
			{Client: gemini, Severity: failure, Effect: "puts _ for other characters in its CLI, adds a prefix and cuts the middle out past 63", Source: geminiCLISource, Date: geminiDate},
		},
	},
	covers: []string{"name-dot", "name-too-long"},
	server: func(p *pass) {
		inVSCode, inGemini := p.collisions(vscode, p.shownName(), vscodeName), p.collisions(gemini, p.configuredName(), geminiName)
		others := maps.Clone(inGemini)
		maps.Copy(others, inVSCode)
		for _, name := range slices.Sorted(maps.Keys(others)) {
			clients := hit{vscode: inVSCode[name] != "", gemini: inGemini[name] != ""}
			p.reportFor(clients, contract.Place{Tool: name}, "the name becomes the same as that of %q", others[name]).Fault = others[name]
		}
	},
}

// collisions maps each name that a client confuses with a later one, in sorted
// order, to that name.
func (p *pass) collisions(client, server string, rewrite func(server, tool string) string) map[string]string {
	collides := map[string]string{}
	if !p.clients.has(client) {
		return collides
	}
	last := make(map[string]string, len(p.Tools))
	for _, t := range p.Tools {
		rewritten := rewrite(server, t.Name)
		other, taken := last[rewritten]
		if taken && other != t.Name {
			collides[min(other, t.Name)] = max(other, t.Name)
		}
		last[rewritten] = max(other, t.Name)
	}
	return collides
}

// The APIs of Claude and OpenAI treat a dot like any other character that they do not allow.
const refusedUnlessRewritten = "refuses it unless the host rewrites the name"

var nameCharacters = &rule{
	Rule: contract.Rule{
		ID: "name-characters", Check: checkName, Severity: failure,
		Reason: "The tool's name is empty, or has a character other than a letter, a digit, _, - and a dot.",
		Fix:    "Use only ASCII letters, digits, _ and -. Words for people go in the title.",
		Evidence: evidence{
			{Client: gemini, Severity: failure, Effect: "refuses the request, since its SDK passes the name on unchanged", Source: geminiSDKSource, Date: geminiDate},
			{Client: openaiChat, Severity: failure, Effect: "refuses the request", Source: openaiNameSource, Date: openaiNameDate},
			{Client: claude, Severity: warning, Effect: refusedUnlessRewritten, Source: claudeAPISource, Date: claudeAPIDate},
			{Client: openai, Severity: warning, Effect: refusedUnlessRewritten, Source: openaiNameSource, Date: openaiNameDate},
			{Client: vscode, Severity: warning, Effect: "rewrites the name", Source: vscodeServerSource, Date: readDate},
			{Client: spec, Severity: warning, Effect: "advises against it", Source: specSource, Date: specDate},
		},
	},
	tool: func(p *pass, t *tool) {
		if i := strings.IndexFunc(t.Name, text.NotAlnumOr("_.-")); i >= 0 {
			r, _ := utf8.DecodeRuneInString(t.Name[i:])
			p.reportFor(hit{gemini: strings.ContainsFunc(t.Name, text.NotAlnumOr("_.:-"))}, t.place(), "the name contains %q", r)
		} else if t.Name == "" && t.Get("name").Kind() == jsonv.String {
			p.reportFor(hit{vscode: false}, t.place(), "entry %d of the tool list has an empty name", t.index+1)
		}
	},
}

var nameDot = &rule{
	Rule: contract.Rule{
		ID: "name-dot", Check: checkName, Severity: warning,
		Reason: "The spec allows a dot in a tool's name, but the model APIs do not.",
		Fix:    "Put _ or - for the dot.",
		Evidence: evidence{
			{Client: openaiChat, Severity: failure, Effect: "refuses the request", Source: openaiNameSource, Date: openaiNameDate},
			{Client: claude, Severity: warning, Effect: refusedUnlessRewritten, Source: claudeAPISource, Date: claudeAPIDate},
			{Client: openai, Severity: warning, Effect: refusedUnlessRewritten, Source: openaiNameSource, Date: openaiNameDate},
			{Client: vscode, Severity: warning, Effect: "rewrites the name", Source: vscodeServerSource, Date: readDate},
		},
	},
	tool: func(p *pass, t *tool) {
		if strings.Contains(t.Name, ".") && !strings.ContainsFunc(t.Name, text.NotAlnumOr("_.-")) {
			p.report(t.place(), "the name contains a dot")
		}
	},
}

var nameStart = &rule{
	Rule: contract.Rule{
		ID: "name-start", Check: checkName, Severity: warning,
		Reason: "The tool's name starts with a digit or a hyphen.",
		Fix:    "Start the name with a letter.",
		Evidence: evidence{
			{Client: gemini, Severity: warning, Effect: "refuses it unless the host adds a prefix", Source: geminiAPISource, Date: geminiDate},
		},
	},
	tool: func(p *pass, t *tool) {
		if strings.IndexAny(t.Name, "0123456789-") == 0 {
			p.report(t.place(), "the name starts with %q", t.Name[0])
		}
	},
}

var nameTooLong = &rule{
	Rule: contract.Rule{
		ID: "name-too-long", Check: checkName, Severity: failure,
		Reason: "Clients limit the length of a tool's name, most of them together with the server's.",
		Fix:    "Shorten the name of the tool, or that of the server.",
		Evidence: evidence{
			{Client: claude, Severity: failure, Effect: "allows 128 at most, and Claude Code sends the name as mcp__server__tool", Source: claudeAPISource, Date: claudeAPIDate},
			{Client: openaiChat, Severity: failure, Effect: "refuses more than 64", Source: openaiNameSource, Date: openaiNameDate},
			{Client: anthropicDirectory, Severity: failure, Effect: "allows 64 at most", Source: claudeReviewSource, Date: readDate},
			{Client: openai, Severity: warning, Effect: "takes more than 64 only in the Responses API, and there 128", Source: "openai/codex#46188", Date: "2026-09-17"},
			{Client: cursor, Severity: warning, Effect: "leaves the tool out when the two names total more than 59", Source: "PostHog/posthog#51483", Date: "2026-03"},
			{Client: vscode, Severity: warning, Effect: "adds a prefix and cuts at 64", Source: vscodeServerSource, Date: readDate},
			{Client: gemini, Severity: warning, Effect: "adds a prefix in its CLI, and cuts the middle out past 63", Source: geminiCLISource, Date: geminiDate},
			{Client: spec, Severity: warning, Effect: "advises 128 at most", Source: specSource, Date: specDate},
		},
	},
	server: func(p *pass) {
		name, inVSCode := p.configuredName(), vscodePrefix(p.shownName())
		server := utf8.RuneCountInString(name)
		for _, t := range p.Tools {
			n := utf8.RuneCountInString(t.Name)
			clients := hit{
				claude: p.claudeLength(t.Name) > 128, openaiChat: n > 64, anthropicDirectory: n > 64, openai: n > 64,
				cursor: server+n > 59, vscode: len(inVSCode)+n > 64, gemini: utf8.RuneCountInString(geminiPrefix(name))+n > 63,
				spec: n > 128,
			}
			switch place := (contract.Place{Tool: t.Name}); {
			case server == 0:
				p.reportFor(clients, place, "the name has %d characters", n)
			case clients[vscode] && !clients[gemini]:
				p.reportFor(clients, place, "the name has %d characters, and %d with VS Code's prefix %q", n, len(inVSCode)+n, inVSCode)
			default:
				p.reportFor(clients, place, "the name has %d characters, and %d with the server's name %q", n, server+n, name)
			}
		}
	},
}

// claudeLength is that of the name by which Claude Code knows a tool.
func (p *pass) claudeLength(tool string) int {
	return utf8.RuneCountInString("mcp__" + p.configuredName() + "__" + tool)
}

var nameUnsearchable = &rule{
	Rule: contract.Rule{
		ID: "name-unsearchable", Check: checkName, Severity: contract.Off,
		Reason: "With its prefix, the name passes a limit of 64 that has probably been lifted.",
		Fix:    "Shorten the name of the tool, or that of the server.",
		Evidence: evidence{
			{Client: claude, Severity: warning, Effect: "failed to load such a tool through tool search", Source: "anthropics/claude-code#20635", Date: "2026-01-24"},
		},
	},
	tool: func(p *pass, t *tool) {
		if n := p.claudeLength(t.Name); 64 < n && n <= 128 {
			p.report(t.place(), "the name has %d characters as mcp__server__tool", n)
		}
	},
}

var propertyName = &rule{
	Rule: contract.Rule{
		ID: "property-name", Check: checkName, Severity: failure,
		Reason: "The name of a top-level argument is not 1 to 64 letters, digits, _, - and dots.",
		Fix:    "Rename the argument, and map it back in the handler.",
		BySDK: contract.SDKFixes{
			Go:     "Change its json tag.",
			Python: "Change or drop its alias.",
		},
		Evidence: evidence{
			{Client: claude, Severity: failure, Effect: "refuses the tool", Source: "anthropics/claude-code#34771", Date: "2026-03-15"},
		},
	},
	covers: []string{"legacy-name"},
	input: func(p *pass, n node) {
		if n.isRootProperty() && (n.Key == "" || len(n.Key) > 64 || strings.ContainsFunc(n.Key, text.NotAlnumOr("_.-"))) {
			p.report(n.place(), "%s has a name that is not allowed", n.where())
		}
	},
}
