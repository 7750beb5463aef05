package report

import (
	"cmp"
	"net/url"
	"path"
	"strings"
	"sync"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// GitHub code scanning refuses a run with more results, and a rule with a
	// longer description.
	sarifResults     = 25_000
	sarifDescription = 1_000
)

// An object is a JSON object, for a format that is mostly nesting.
type object = map[string]any

// sarif returns the document as SARIF 2.1.0. All servers share one run, since
// GitHub takes only one for a tool and category.
func (d document) sarif(version string) object {
	rules, results, notifications := []object{}, []object{}, []object{}
	ruleIndex := map[string]int{}
	finished := true
	items := d.ranked()
	for _, it := range items {
		if it.level == levelFailure {
			finished = false
			notifications = append(notifications, object{"level": "error", "message": sarifMessage(it.story())})
		}
	}
	if extra := len(items) - sarifResults; extra > 0 {
		items = items[:sarifResults]
		notifications = append(notifications, object{"level": "warning", "message": sarifMessage("Left out " + count(extra, "result") + ".")})
	}
	for _, it := range items {
		if _, ok := ruleIndex[it.id()]; !ok {
			ruleIndex[it.id()] = len(rules)
			rules = append(rules, sarifRule(it.item))
		}
		results = append(results, sarifResult(it, ruleIndex[it.id()]))
	}
	driver := object{"name": "mcpsnap", "informationUri": "https://github.com/mcpsnap/mcpsnap", "rules": rules}
	if version != "" {
		driver["version"] = version
	}
	return object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":        object{"driver": driver},
		"invocations": []object{{"executionSuccessful": finished, "toolExecutionNotifications": notifications}},
		"results":     results,
	}}}
}

func sarifRule(it *item) object {
	reason := cmp.Or(it.rule.Reason, "The server's contract changed.")
	if it.level == levelFailure {
		reason = "The server could not be checked, or its goldens could not be written."
	}
	return object{
		"id":               it.id(),
		"shortDescription": object{"text": strings.ReplaceAll(oneLine(it.id()), "-", " ")},
		"fullDescription":  sarifMessage(shorten(Plain(reason), sarifDescription)),
		"help":             sarifMessage(strings.TrimSpace(renderText(advice(reason, it.rule.Fix, 0), false))),
		"properties":       object{"tags": []string{it.check}},
	}
}

// sarifResult always gives a file and a line, which GitHub requires.
func sarifResult(it placed, ruleIndex int) object {
	place := it.Place
	if place.File == "" {
		place = it.page.home
	}
	file := url.URL{Path: path.Clean(cmp.Or(place.File, it.page.name))}
	return object{
		"ruleId":    it.id(),
		"ruleIndex": ruleIndex,
		"level":     it.alarm("error", "warning", "note"),
		"message":   sarifMessage(it.story()),
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": file.String()},
			"region":           object{"startLine": max(place.Line, 1)},
		}}},
	}
}

// sarifMessage escapes what would make a placeholder, {0}, or a link, [a](b).
// SARIF has no escape for the second, so its parenthesis is spelt out.
func sarifMessage(text string) object { return object{"text": sarifEscapes().Replace(text)} }

var sarifEscapes = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("{", "{{", "}", "}}", "](", `]\u0028`)
})
