package compat

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpsnap/mcpsnap/contract"
)

func defaultCases() []ruleCase {
	return slices.Concat(listCases(), nameCases(), schemaCases(), validatorCases(), contradictionCases(), textCases(), resultCases(),
		contentCases(), proseCases(), keywordCases())
}

func (c ruleCase) rule() string { return strings.Fields(c.want)[1] }

func (c ruleCase) run(t *testing.T, opts Options) {
	t.Helper()
	if diff := cmp.Diff(strings.Split(c.want, "\n"), lines(findingsOf(c.fault, opts))); diff != "" {
		t.Errorf("the fault (-want +got):\n%s", diff)
	}
	if got := lines(findingsOf(c.nearMiss, opts)); got != nil {
		t.Errorf("the near miss has findings: %q", got)
	}
}

func TestDefaultRules(t *testing.T) {
	for _, c := range defaultCases() {
		t.Run(c.rule(), func(t *testing.T) { c.run(t, Options{Counter: perByte}) })
	}
}

func TestOptInRules(t *testing.T) {
	for word, cases := range optInCases() {
		for _, c := range cases {
			t.Run(c.rule(), func(t *testing.T) {
				c.run(t, Options{Clients: selecting(t, word), Wanted: func(r *contract.Rule) bool { return r.ID == c.rule() }})
				for _, f := range findingsOf(c.fault, Options{}) {
					if f.Rule.ID == c.rule() {
						t.Errorf("it is reported by default: %s", f.Message)
					}
				}
			})
		}
	}
}

func TestRulesAreWhole(t *testing.T) {
	tested := map[string]bool{}
	cases := defaultCases()
	for _, more := range optInCases() {
		cases = append(cases, more...)
	}
	for _, c := range cases {
		tested[c.rule()] = true
	}
	id := regexp.MustCompile(`^[a-z]+(-[a-z0-9]+)+$`)
	for _, r := range New(Options{}).Rules[:len(rules)] {
		if !tested[r.ID] {
			t.Errorf("%s has no case, or is listed twice", r.ID)
		}
		delete(tested, r.ID)
		if !id.MatchString(r.ID) || r.Check != contract.CheckCompatibility || !strings.HasSuffix(r.Reason, ".") || !strings.HasSuffix(r.Fix, ".") {
			t.Errorf("%s lacks a proper ID, check, reason or fix", r.ID)
		}
		checkEvidence(t, r)
	}
}

func checkEvidence(t *testing.T, r *contract.Rule) {
	t.Helper()
	source, date := regexp.MustCompile(`^(https://\S+|[\w.-]+/[\w.-]+#\d+)$`), regexp.MustCompile(`^\d{4}-\d\d(-\d\d)?$`)
	seen := map[string]bool{}
	var byDefault evidence
	for _, e := range r.Evidence {
		client, known := clientNamed(e.Client)
		if !known || seen[e.Client] || e.Effect == "" || e.Severity != failure && e.Severity != warning || !source.MatchString(e.Source) || !date.MatchString(e.Date) {
			t.Errorf("%s has unsound evidence: %+v", r.ID, e)
		}
		seen[e.Client] = true
		if !client.optIn {
			byDefault = append(byDefault, e)
		}
	}
	if byDefault == nil {
		byDefault = r.Evidence
	}
	if want := gravest(byDefault); r.Evidence != nil && r.Severity != want && r.Severity != contract.Off {
		t.Errorf("%s is an %s, but its evidence makes it a %s", r.ID, r.Severity, want)
	}
}

func TestSelectedClientsSetSeverityAndReason(t *testing.T) {
	for _, c := range []struct {
		words    string
		severity contract.Severity
		names    []string
	}{
		{"", failure, []string{"VS Code", "OpenAI", "Codex"}},
		{"no-vscode", warning, []string{"OpenAI", "Codex"}},
		{"no-vscode no-openai no-codex gemini-legacy", warning, []string{"Gemini"}},
		{"no-vscode no-openai no-codex vscode", failure, []string{"VS Code"}},
		{"no-vscode no-openai no-codex", "", nil},
	} {
		var severity contract.Severity
		var names []string
		for _, f := range findingsOf(arg(`{"type":"array"}`), Options{Clients: selecting(t, c.words)}) {
			severity = f.Severity
			names = regexp.MustCompile(`VS Code|OpenAI|Codex|Gemini`).FindAllString(f.Reason, -1)
		}
		if severity != c.severity || !slices.Equal(names, c.names) {
			t.Errorf("with %q: %q for %q, want %q for %q", c.words, severity, names, c.severity, c.names)
		}
	}
}

func TestSelectRefuses(t *testing.T) {
	for word, want := range map[string]string{
		"openai-strikt": `unknown client "openai-strikt"; the choices are openai-chat, openai-strict,`,
		"no-emacs":      `unknown client "no-emacs"`,
		"no-spec":       `client "spec" cannot be dropped`,
	} {
		if _, err := Select(word); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Select(%q) = %v, want %s", word, err, want)
		}
	}
}

func TestServerNameCountsTowardLength(t *testing.T) {
	s := named(long(30))
	s.Name = long(30)
	got := lines(findingsOf(s, Options{Clients: selecting(t, "no-gemini")}))
	if len(got) != 1 || !strings.Contains(got[0], "and 60 with the server's name") {
		t.Errorf("findings: %q", got)
	}
}

func TestTheConfigsKeyCountsTowardLength(t *testing.T) {
	got := lines(findingsOf(named(long(30)), Options{Key: long(31)}))
	if len(got) != 1 || !strings.Contains(got[0], "and 61 with the server's name") {
		t.Errorf("findings: %q", got)
	}
}

func TestMissingContentFailsOnlyTheNewerTypeScriptClient(t *testing.T) {
	for want, s := range map[bool]snapshot{false: result(`{}`), true: modern(result(`{"resultType":"complete"}`))} {
		if reason := findingsOf(s, Options{})[0].Reason; strings.Contains(reason, "TypeScript") != want {
			t.Errorf("on %s: %s", s.Protocol, reason)
		}
	}
}

func TestPlaces(t *testing.T) {
	s := answering(in(`"properties":{"x":{"$ref":"#/$defs/a"}},"$defs":{"a":{"items":{"enum":[""]}}}`), `{"content":[{"type":"text","text":1}]}`)
	s.Calls[0].Label = "hot"
	var got []contract.Place
	for _, f := range findingsOf(s, Options{}) {
		got = append(got, f.Place)
	}
	want := []contract.Place{
		{Tool: "fire", In: contract.InInput, Path: "x[]", Pointer: "/inputSchema/$defs/a/items"},
		{Tool: "fire", Label: "hot", In: contract.InResult, Path: "content[].text", Pointer: "/result/content/0/text"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestALongWayIsNamedByWhereItEnds(t *testing.T) {
	var definitions []string
	for i := range 200 {
		definitions = append(definitions, fmt.Sprintf(`"d%d":{"items":{"$ref":"#/$defs/d%d"}}`, i, i+1))
	}
	findings := findingsOf(field(`{"$ref":"#/$defs/d0"}},"$defs":{`+strings.Join(definitions, ",")), Options{})
	if len(findings) != 1 || findings[0].Path != "$defs.d199[]" {
		t.Errorf("findings: %q", lines(findings))
	}
}

func TestSlowValuesShareOneLimit(t *testing.T) {
	s := in(`"properties":{"a":{"pattern":"a","default":"a"},"b":{"pattern":"b","default":"b"},"c":{"type":"string","default":1}}`)
	p := &pass{Pass: s.parsed(), rule: defaultInvalid, stalled: 2 * maxStalled}
	p.checkTool(readTool(0, p.Tools[0]))
	want := []string{
		`error value-unchecked fire: input a: its default "a" could not be checked: slow patterns and references have used up the limit of 3s`,
		"warning default-invalid fire: input c refuses its own default 1: got number, want string",
	}
	if diff := cmp.Diff(want, lines(p.findings)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func FuzzCheck(f *testing.F) {
	for _, c := range defaultCases() {
		if tools := c.fault.Tools; len(tools) > 0 && len(tools[0].Raw) < 500 {
			f.Add(string(tools[0].Raw), `{"content":[{"type":"text","text":"[null]"}],"structuredContent":{"x":1}}`)
		}
	}
	f.Add(toolWith(`"inputSchema":{"$ref":"#","required":[1,"a"],"default":1e999999,"enum":[1e999999,1e999999]},"outputSchema":[]`), `7`)
	f.Add(`{"name":"fire","inputSchema":true`, `{"content":[null,{"type":"resource"}],"structuredContent":[],"isError":true}`)
	f.Fuzz(func(t *testing.T, entry, answer string) {
		s := relisted(answering(listing(entry), answer), listing(answer))
		for _, finding := range findingsOf(s, Options{Clients: everyClient(), Wanted: everyRule, Counter: perByte}) {
			if finding.Message == "" || finding.Severity != failure && finding.Severity != warning {
				t.Errorf("unsound finding: %+v", finding)
			}
		}
	})
}
