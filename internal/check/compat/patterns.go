package compat

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/ecma"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// patterns returns the regular expressions that n holds itself.
func (n node) patterns() []string {
	var all []string
	if pattern := n.Get("pattern"); pattern.Kind() == jsonv.String {
		all = append(all, pattern.Text())
	}
	for _, m := range n.Get("patternProperties").Members() {
		all = append(all, m.Key)
	}
	return all
}

// features returns what the patterns of n use between them.
func (n node) features() (all ecma.Features) {
	for _, pattern := range n.patterns() {
		f, _ := ecma.Check(pattern)
		all = ecma.Features{
			Lookaround: all.Lookaround || f.Lookaround, Property: all.Property || f.Property,
			Backreference: all.Backreference || f.Backreference, WordBoundary: all.WordBoundary || f.WordBoundary,
		}
	}
	return all
}

var patternSyntax = &rule{
	Rule: contract.Rule{
		ID: "pattern-syntax", Check: checkName, Severity: failure,
		Reason: "A pattern is not an ECMAScript regular expression under the u flag, though Go or Python may take it.",
		Fix:    `Write (?<name> for (?P<name>, [aA] for (?i)a, ^ and $ for \A and \z, and escape no punctuation but ^$\.*+?()[]{}|/.`,
		Evidence: evidence{
			{Client: typescript, Severity: failure, Effect: uncompiledEffect, Source: typescript1Source, Date: readDate},
			{Client: spec, Severity: warning, Effect: "follows JSON Schema, whose patterns are ECMAScript", Source: specSource, Date: specDate},
		},
	},
	written: func(p *pass, n node) {
		for _, pattern := range n.patterns() {
			_, fault := ecma.Check(pattern)
			if fault == nil {
				continue
			}
			// For a pattern that no engine takes, schema-invalid speaks.
			if _, err := schema.CompilePattern(pattern); err == nil {
				p.reportFor(hit{typescript: n.compiled()}, n.place(),
					"%s has the pattern %s, which JavaScript refuses: %v", n.where(), jsonv.NewString(pattern).Brief(), fault)
			}
		}
	},
}

var patternLookaround = &rule{
	Rule: contract.Rule{
		ID: "pattern-lookaround", Check: checkName, Severity: warning,
		Reason: "The pattern of an argument looks ahead or behind.",
		Fix:    "Use a simpler pattern or a format, and check the rest in the handler.",
		BySDK: contract.SDKFixes{
			TypeScript: "In zod 4, `.meta({pattern: undefined})` leaves the pattern out of the schema, and the value is still checked.",
			Python:     "Check it in an AfterValidator, which adds nothing to the schema.",
		},
		Evidence: evidence{
			{Client: anthropicStrict, Severity: failure, Effect: "refuses the request", Source: claudeStrictSource, Date: readDate},
			{Client: openai, Severity: warning, Effect: "is reported to refuse the request", Source: "cline/cline#14019", Date: "2026-09"},
		},
	},
	input: func(p *pass, n node) {
		if n.features().Lookaround {
			p.report(n.place(), "%s has a pattern with lookaround", n.where())
		}
	},
}

var patternProperty = &rule{
	Rule: contract.Rule{
		ID: "pattern-unicode-property", Check: checkName, Severity: contract.Off,
		Reason: `The pattern of an argument uses \p{…}.`,
		Fix:    "Use a plain character class, and check the rest in the handler.",
		Evidence: evidence{
			{Client: openai, Severity: warning, Effect: "was once reported to refuse the request", Source: "BerriAI/litellm#40485", Date: "2026-09"},
		},
	},
	input: func(p *pass, n node) {
		if n.features().Property {
			p.report(n.place(), "%s has a pattern with a Unicode property", n.where())
		}
	},
}
