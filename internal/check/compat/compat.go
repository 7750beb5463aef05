// Package compat is the compatibility check: it finds what real clients refuse,
// drop or mangle in a server's lists and results, legal JSON though it may be.
//
// A rule carries evidence for each client that it concerns. A finding is as
// grave as it is for the worst hit of the selected clients, and a fault that
// hits none of them is not reported.
package compat

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/probe"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/zerovalue"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

// Options adjust the check. The zero value is the default.
type Options struct {
	// Clients are those that the server is meant to serve.
	Clients Selection
	// Key is the name that the config gives the server, if it has one.
	Key string
	// Counter counts what waste costs. Nil is o200k_base.
	Counter tokens.Counter
	// Wanted reports whether a rule should run. Nil runs all that are not Off.
	Wanted func(*contract.Rule) bool
	// Outputs are the Go types of tools' results, by tool name.
	Outputs map[string]zerovalue.Output
	// Probing says that sample calls were to be varied, and Probed is what came of it.
	Probing bool
	Probed  []contract.Finding
}

var rules = []*rule{
	// The lists.
	toolShape, entryShape, orderUnstable, listUnstable, tooManyTools,
	// Names.
	nameDuplicate, nameCollision, nameCharacters, nameDot, nameStart, nameTooLong, nameUnsearchable, propertyName,
	// The roots of schemas.
	outputRoot, rootCombinator, propertiesMissing, booleanProperty, refArgument, argumentsUnpublished, inputTooLarge,
	// Subschemas.
	booleanSchema, arrayWithoutItems, enumEmptyString, propertiesMisplaced, headerInvalid, outputBytes, inputBytes,
	// What validators make of a schema.
	inputMetaschema, outputDialect, outputKeyword, outputTuple, formatUnknown, refDangling, refRemote,
	patternSyntax, patternLookaround, patternProperty,
	// Schemas that contradict themselves.
	defaultInvalid, enumInvalid, valueUnchecked, requiredUndeclared, boundsCrossed, emptyOnly,
	// Text and waste.
	descriptionCut, descriptionMissing, hiddenText, suspiciousText, toolNotListed,
	unusedDefinition, repeatedDefinition, restatedName,
	// Results.
	resultShape, errorStructured, textTwin, nullList, integerUnsafe,
	failureUnmarked, mimeMismatch, uriInvalid, structuredBase64,
	// Opt-in profiles.
	strictOpenObject, strictOptional, strictKeyword, strictSize, strictRequest,
	typeList, enumNotString, legacyKeyword, legacyName, refSiblings,
	directoryTitle, directoryHint, directoryMethods,
}

// New returns the check.
func New(opts Options) check.Check {
	c := check.Check{Name: checkName, Covers: zerovalue.Covers(), Run: func(p *check.Pass) []contract.Finding {
		return slices.Concat(zerovalue.Check(p, opts.Outputs), opts.run(p), opts.Probed)
	}}
	for _, r := range rules {
		c.Rules, c.Covers[&r.Rule] = append(c.Rules, &r.Rule), r.covers
		if !r.concerns(opts.Clients) {
			c.Skipped = append(c.Skipped, &r.Rule)
		}
	}
	c.Rules = slices.Concat(c.Rules, zerovalue.Rules(), probe.Rules())
	if !opts.Probing {
		c.Skipped = append(c.Skipped, probe.Rules()...)
	}
	return c
}

// run returns the faults of the server as a whole, then those of each tool,
// then those of each sample call.
func (o Options) run(s *check.Pass) []contract.Finding {
	p := &pass{Pass: s, clients: o.Clients, key: o.Key, counter: o.Counter}
	active := slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return !o.runs(r) })
	for _, p.rule = range active {
		if p.rule.server != nil {
			p.rule.server(p)
		}
	}
	for i, listed := range s.Tools {
		t := readTool(i, listed)
		for _, p.rule = range active {
			p.checkTool(t)
		}
	}
	for _, call := range slices.Concat(s.Calls, s.Fetched) {
		before := len(p.findings)
		for _, p.rule = range active {
			if p.rule.call != nil {
				p.rule.call(p, call)
			}
		}
		p.findings = append(p.findings[:before], check.Fold(p.findings[before:])...)
	}
	return p.findings
}

func (o Options) runs(r *rule) bool {
	if !r.concerns(o.Clients) {
		return false
	}
	if o.Wanted == nil {
		return r.Severity != contract.Off
	}
	return o.Wanted(&r.Rule)
}

func (r *rule) concerns(clients Selection) bool {
	return r.Evidence == nil || slices.ContainsFunc(r.Evidence, func(e contract.Evidence) bool { return clients.has(e.Client) })
}
