//go:build e2e

package tsclient

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/check/compat"
	"github.com/mcpsnap/mcpsnap/internal/check/equivalence"
	protocolcheck "github.com/mcpsnap/mcpsnap/internal/check/protocol"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

const allWell = "ok ok ok"

// blames returns the rules by which mcpsnap holds that a TypeScript client loses
// the list or the call, on either protocol.
func blames(r replay) []string {
	var ids []string
	for _, protocol := range []string{older, newest} {
		s := r.snapshot(protocol)
		for _, f := range compat.New(compat.Options{}).On(s) {
			if slices.ContainsFunc(f.Rule.Evidence, func(e contract.Evidence) bool {
				loses := e.Severity == contract.Error || f.Rule.ID == "error-structured"
				return e.Client == "typescript" && loses && strings.Contains(f.Reason, e.Effect)
			}) {
				ids = append(ids, f.Rule.ID)
			}
		}
		for _, f := range slices.Concat(equivalence.New(equivalence.Options{}).On(s), calls.New(calls.Options{}).On(s), protocolcheck.New(protocolcheck.Options{}).Apply(r.pass(protocol))) {
			if f.Severity == contract.Error {
				ids = append(ids, f.Rule.ID)
			}
		}
	}
	return ids
}

// A row is a server, what the clients make of it, and the rule that says so.
type row struct {
	replay
	outcome, rule string
}

func rows() []row {
	const sound = `{"content":[{"type":"text","text":"{}"}],"structuredContent":{}}`
	with := func(members, result string) replay {
		return replay{Tool: parse(`{"name":"fire","inputSchema":{"type":"object","properties":{}},` + members + `}`).String(), Result: result}
	}
	tool := func(members string) replay { return with(members, sound) }
	in := func(keywords string) replay { return tool(`"inputSchema":{"type":"object",` + keywords + `}`) }
	out := func(keywords string) replay { return tool(`"outputSchema":{"type":"object",` + keywords + `}`) }
	arg := func(x string) replay { return in(`"properties":{"x":` + x + `}`) }
	field := func(x string) replay { return out(`"properties":{"x":` + x + `}`) }
	sending := func(x, value string) replay {
		return replay{Tool: field(x).Tool, Result: `{"content":[],"structuredContent":{"x":` + value + `}}`}
	}
	result := func(raw string) replay { return with(`"title":""`, raw) }
	block := func(raw string) replay { return result(`{"content":[` + raw + `]}`) }
	omitting := func(member string) replay { return replay{tool(`"title":""`).Tool, sound, member} }
	dialect := func(name string) replay { return out(`"$schema":"http://json-schema.org/` + name + `schema#"`) }
	return []row{
		{arg(`true`), "list ok ok", "boolean-property"},
		{field(`true`), "list ok ok", "boolean-property"},
		{field(`false`), "list ok ok", "boolean-property"},
		{arg(`{"items":true,"properties":{"y":true},"additionalProperties":true}`), allWell, ""},
		{field(`{"items":true,"properties":{"y":true},"additionalProperties":true}`), allWell, ""},
		{tool(`"inputSchema":{"properties":{}}`), "list list list", "input-root"},
		{with(`"outputSchema":{"type":"array"}`, `{"content":[],"structuredContent":[]}`), "list list ok", "output-root"},
		{tool(`"outputSchema":{"type":["null","object"]}`), "list list ok", "output-root"},
		{tool(`"outputSchema":null`), "list list list", "output-root"},
		{in(`"required":null`), "list list ok", "schema-invalid"},
		{in(`"properties":null`), "list list ok", "schema-invalid"},
		{tool(`"description":null`), "list list list", "tool-shape"},
		{tool(`"annotations":null`), "list list list", "tool-shape"},
		{tool(`"annotations":{"readOnlyHint":null}`), "list list list", "tool-shape"},
		{tool(`"icons":[{"src":"a","sizes":"any"}]`), "list list list", "tool-shape"},
		{tool(`"execution":{"taskSupport":"never"}`), "list list ok", "tool-shape"},
		{tool(`"_meta":null`), "list list list", "tool-shape"},
		{tool(`"own":null,"annotations":{"own":null}`), allWell, ""},
		{tool(`"name":"` + strings.Repeat("a b", 60) + `"`), allWell, ""},
		{omitting("resultType"), "ok ok list", "page-shape"},
		{omitting("ttlMs"), "ok ok list", "page-shape"},
		{omitting("cacheScope"), "ok ok list", "page-shape"},

		{field(`{"$ref":"#/$defs/a"}`), "list call call", "ref-dangling"},
		{field(`{"$ref":"other.json"}`), "list call call", "ref-remote"},
		{arg(`{"$ref":"#/$defs/a"}`), allWell, ""},
		{field(`{"$ref":"#"}`), allWell, ""},
		{field(`{"pattern":"(?P<n>a)"}`), "list call call", "pattern-syntax"},
		{field(`{"pattern":"(?i)a"}`), "list call call", "pattern-syntax"},
		{field(`{"pattern":"\\:"}`), "list call call", "pattern-syntax"},
		{field(`{"patternProperties":{"\\z":{"type":"string"}}}`), "list call call", "pattern-syntax"},
		{field(`{"pattern":"(?<!a)\\p{L}"}`), allWell, ""},
		{arg(`{"pattern":"(?i)a","nullable":true}`), allWell, ""},
		{with(`"outputSchema":{"type":"object","$defs":{"a":{"$ref":"#/b","pattern":"(?i)a"}}}`, ""), allWell, ""},
		{field(`{"nullable":true}`), "list call call", "output-keyword"},
		{field(`{"nullable":false}`), "list call call", "output-keyword"},
		{field(`{"type":["string","null"],"nullable":false}`), "list call call", "output-keyword"},
		{field(`{"type":"string","nullable":"yes"}`), "list call call", "output-keyword"},
		{field(`{"enum":[]}`), "list call call", "output-keyword"},
		{field(`{"id":"a"}`), "list call call", "output-keyword"},
		{sending(`{"type":"string","nullable":true}`, `null`), allWell, ""},
		{sending(`{"prefixItems":[{}],"items":false}`, `[1]`), "call ok ok", "output-tuple"},
		{sending(`{"prefixItems":[{"type":"string"}],"items":{"type":"number"}}`, `["a",1]`), "call ok ok", "output-tuple"},
		{sending(`{"prefixItems":[{"type":"integer"}],"items":{"type":"number"}}`, `[1,1.5]`), allWell, ""},
		{sending(`{"prefixItems":[{}],"maxItems":1}`, `[1]`), allWell, ""},
		{sending(`{"format":"glaze"}`, `"a"`), allWell, ""},
		{dialect("draft/2019-09/"), allWell, ""},
		{dialect("draft-07/"), allWell, ""},
		{dialect("draft-06/"), allWell, ""},
		{dialect("draft-04/"), "ok call call", "output-dialect"},
		{dialect(""), "ok call call", "output-dialect"},

		{replay{Tool: field(`{}`).Tool, Result: `{"content":[]}`}, "call call call", "result-unstructured"},
		{sending(`{"type":"string"}`, `1`), "call call call", "result-invalid"},
		{sending(`{"format":"date-time"}`, `"2026-01-02T03:04:05"`), "call call call", "result-invalid"},
		{sending(`{"format":"date-time"}`, `"2026-01-02 03:04:05Z"`), allWell, ""},
		{replay{Tool: out(`"required":["x"]`).Tool, Result: `{"content":[],"isError":true,"structuredContent":{}}`}, "call ok ok", "error-structured"},
		{result(`{"content":null}`), "call call call", "result-shape"},
		{result(`{}`), "ok ok call", "result-shape"},
		{result(`{"content":[],"structuredContent":null}`), "call call ok", "result-shape"},
		{result(`{"content":[],"isError":null}`), "call call call", "result-shape"},
		{omitting("call resultType"), "ok ok call", "result-shape"},
		{block(`{"type":"text"}`), "call call call", "result-shape"},
		{block(`{"type":"json","json":{}}`), "call call call", "result-shape"},
		{block(`{"type":"text","text":"","annotations":{"priority":2}}`), "call call call", "result-shape"},
		{block(`{"type":"image","mimeType":"image/png","data":"data:,"}`), "call call call", "result-shape"},
		{block(`{"type":"image","mimeType":"image/png","data":"Y Q"}`), allWell, ""},
		{block(`{"type":"resource","resource":{"uri":"a:b"}}`), "call call call", "result-shape"},
		{block(`{"type":"resource_link","uri":"a:b"}`), "call call call", "result-shape"},
		{block(`{"type":"resource_link","uri":"a:b","name":"b"},{"type":"resource","resource":{"uri":"a:b","blob":""}}`), allWell, ""},
	}
}

func TestRulesAgreeWithTheClients(t *testing.T) { agree(t, rows()) }

func TestFaultsFromPublicReports(t *testing.T) {
	data, err := os.ReadFile("../../internal/check/compat/testdata/faults.json")
	if err != nil {
		t.Fatal(err)
	}
	var all []row
	for _, fault := range jsonv.Of(data).Items() {
		var seen []string
		for _, m := range fault.Get("ts_sdk_observed").Members() {
			seen = append(seen, strings.TrimSuffix(m.Value.Text(), " fails"))
		}
		if seen == nil { // It troubles other clients, or a model.
			continue
		}
		all = append(all,
			row{replay{Tool: fault.Get("tool").String(), Result: fault.Get("result").String()}, strings.Join(seen, " "), ""},
			row{replay{Tool: fault.Get("fixed_tool").String(), Result: fault.Get("fixed_result").String()}, allWell, ""},
		)
	}
	agree(t, all)
}

// agree checks that the clients do what each row says, and that mcpsnap blames
// a server exactly where one of them fails: by the row's rule, if it names one.
func agree(t *testing.T, rows []row) {
	t.Helper()
	replays := make([]replay, len(rows))
	for i, r := range rows {
		replays[i] = r.replay
	}
	for i, outcome := range outcomes(t, replays) {
		r := rows[i]
		if outcome != r.outcome {
			t.Errorf("the clients give %q, want %q, for %+v", outcome, r.outcome, r.replay)
		}
		if blamed := blames(r.replay); (outcome == allWell) != (blamed == nil) || r.rule != "" && !slices.Contains(blamed, r.rule) {
			t.Errorf("the clients give %q, but mcpsnap finds %q, for %+v", outcome, blamed, r.replay)
		}
	}
}
