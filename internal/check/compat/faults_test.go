package compat

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/calls"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// faultRules names the rule, of this check or that of calls, that catches each
// fault in testdata/faults.json. The others are for other checks.
var faultRules = map[string]string{
	"nil-slice-output":              "result-invalid",
	"nil-slice-in-text":             "null-list",
	"any-output-true":               "boolean-property",
	"rawmessage-as-bytes":           "output-bytes result-invalid",
	"output-root-array":             "output-root",
	"missing-properties":            "properties-missing",
	"int64-output":                  "integer-unsafe",
	"int64-input":                   "integer-unsafe",
	"map-order":                     "order-unstable order-unstable",
	"array-without-items":           "array-without-items",
	"root-combinator":               "root-combinator",
	"regex-lookaround":              "pattern-lookaround",
	"draft07-output-dialect":        "output-dialect",
	"missing-structured-content":    "result-unstructured",
	"error-with-structured-content": "error-structured",
	"required-nullable-stripped":    "result-invalid",
	"payload-only-in-text":          "text-twin-missing",
	"enum-empty-string":             "enum-empty-string",
	"name-too-long":                 "name-too-long",
	"description-truncated":         "description-too-long",
	"handler-arg-not-advertised":    "argument-undeclared",
	"refine-empty-properties":       "arguments-unpublished",
	"ref-param-stringified":         "ref-argument",
	"uint-format":                   "format-unknown",
	"properties-on-non-object":      "properties-on-non-object",
	"image-mime-mismatch":           "mime-mismatch",
	"failure-without-iserror":       "failure-unmarked",
}

// faults returns the model-labelled faults from public reports, by ID.
func faults(t *testing.T) map[string]*jsonv.Value {
	t.Helper()
	data, err := os.ReadFile("testdata/faults.json")
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]*jsonv.Value{}
	for _, fault := range jsonv.Of(data).Items() {
		byID[fault.Get("id").Text()] = fault
	}
	return byID
}

// replay returns the server of a fault, or with the prefix "fixed_" its twin.
func replay(fault *jsonv.Value, prefix string) snapshot {
	list := func(tools ...*jsonv.Value) snapshot {
		var entries []string
		for _, entry := range tools {
			entries = append(entries, entry.String())
		}
		return listing(entries...)
	}
	s := list(fault.Get(prefix + "tool"))
	if listings := fault.Get(prefix + "listings").Items(); listings != nil {
		s = relisted(list(listings[0].Items()...), list(listings[1].Items()...))
	}
	s.Name = fault.Get("server_name").Text()
	call := contract.Call{Method: contract.CallTool, Name: s.Tools[0].Name, Arguments: fault.Get("arguments").Raw()}
	if prefix != "" && fault.Get("kind").Text() == "precision" {
		call.Arguments = nil // the fixed tool takes a string
	}
	answer := fault.Get(prefix + "result")
	call.Result, call.WantError = answer.Raw(), answer.Get("isError").IsTrue()
	if call.Result != nil || call.Arguments != nil {
		s.Calls = []contract.Call{call}
	}
	return s
}

func judge(s snapshot, opts Options) (ids string, verdict contract.Severity) {
	var all []string
	for _, f := range slices.Concat(findingsOf(s, opts), calls.New(calls.Options{}).Run(s.parsed())) {
		if all = append(all, f.Rule.ID); verdict != failure {
			verdict = f.Severity
		}
	}
	return strings.Join(all, " "), verdict
}

func TestFaultsFromPublicReports(t *testing.T) {
	for id, fault := range faults(t) {
		t.Run(id, func(t *testing.T) {
			ids, verdict := judge(replay(fault, ""), Options{})
			if want := fault.Get("expect").Text(); ids != faultRules[id] || ids != "" && string(verdict) != want {
				t.Errorf("got %q as %s, want %q as %s", ids, verdict, faultRules[id], want)
			}
			if ids, _ := judge(replay(fault, "fixed_"), Options{}); ids != "" {
				t.Errorf("the fixed twin has %s", ids)
			}
		})
	}
}

func TestFaultsUnderProfiles(t *testing.T) {
	for _, c := range []struct{ id, profile, rule string }{
		{"strict-additional-properties", openaiStrict, "strict-open-object"},
		{"input-type-array-null", geminiLegacy, "type-list"},
		{"readonly-omitempty", openaiDirectory, "directory-hint"},
	} {
		fault, opts := faults(t)[c.id], Options{Clients: selecting(t, c.profile)}
		if ids, verdict := judge(replay(fault, ""), opts); ids != c.rule || verdict != failure {
			t.Errorf("%s: got %q as %s, want %s as an error", c.id, ids, verdict, c.rule)
		}
		if ids, _ := judge(replay(fault, "fixed_"), opts); ids != "" {
			t.Errorf("%s: the fixed twin has %s", c.id, ids)
		}
	}
}
