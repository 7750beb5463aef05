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
	"github.com/mcpsnap/mcpsnap/footprint"
	"github.com/mcpsnap/mcpsnap/internal/calls/sample"
)

// Options adjust the check. The zero value is the default.
type Options struct {
	// Clients are those that the server is meant to serve.
	Clients Selection
	// Counter counts what waste costs. Nil is o200k_base.
	Counter footprint.Counter
	// Wanted reports whether a rule should run. Nil runs all that are not Off.
	Wanted func(*contract.Rule) bool
}

var rules = []*rule{
	// The lists.
	toolShape, entryShape, pageShape, orderUnstable, listUnstable, tooManyTools,
	// Names.
	nameDuplicate, nameCollision, nameCharacters, nameDot, nameStart, nameTooLong, nameUnsearchable, propertyName,
	// The roots of schemas.
	outputRoot, rootCombinator, propertiesMissing, booleanProperty, inputTooLarge,
	// Subschemas.
	booleanSchema, arrayWithoutItems, enumEmptyString, headerInvalid, outputBytes, inputBytes,
	// What validators make of a schema.
	inputMetaschema, outputDialect, outputKeyword, outputTuple, refDangling, refRemote,
	patternSyntax, patternLookaround, patternProperty,
	// Schemas that contradict themselves.
	defaultInvalid, enumInvalid, valueUnchecked, requiredUndeclared, boundsCrossed, emptyOnly,
	// Text and waste.
	descriptionCut, descriptionMissing, hiddenText, unusedDefinition, repeatedDefinition, restatedName,
	// Results.
	resultShape, errorStructured, textTwin, nullList, integerUnsafe,
	// Opt-in profiles.
	strictOpenObject, strictOptional, strictKeyword, strictSize, strictRequest,
	typeList, enumNotString, legacyKeyword, legacyName, refSiblings,
	directoryTitle, directoryHint, directoryMethods,
}

// Rules returns the rules of the check.
func Rules() []*contract.Rule {
	all := make([]*contract.Rule, len(rules))
	for i, r := range rules {
		all[i] = &r.Rule
	}
	return all
}

// RulesOfOthers returns the rules that concern none of the selected clients.
func RulesOfOthers(clients Selection) (others []*contract.Rule) {
	for _, r := range rules {
		if !r.concerns(clients) {
			others = append(others, &r.Rule)
		}
	}
	return others
}

// Check returns the faults of s: those of the server as a whole, then those of
// each tool, then those of each sample call.
func Check(s *contract.Snapshot, opts Options) []contract.Finding {
	p := &pass{Snapshot: s, clients: opts.Clients, counter: opts.Counter}
	active := slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return !opts.runs(r) })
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
	for _, call := range sample.All(s) {
		before := len(p.findings)
		for _, p.rule = range active {
			if p.rule.call != nil {
				p.rule.call(p, call)
			}
		}
		p.findings = append(p.findings[:before], sample.Fold(p.findings[before:])...)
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
