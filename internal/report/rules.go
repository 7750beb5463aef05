package report

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
)

// WriteRules writes rules by check: a table in text, and the whole reference
// page in Markdown, with a heading for each ID.
func WriteRules(w io.Writer, rules []*contract.Rule, opts Options) error {
	all := []jsonRule{}
	for _, r := range rules {
		all = append(all, ruleJSON(r))
	}
	checks := groupBy(rules, func(r *contract.Rule) contract.Check { return r.Check })
	layout := ruleTables
	if opts.Format == Markdown {
		layout = rulePage
	}
	return writeListing(w, layout(checks), object{"rules": all}, opts)
}

// WriteRule writes all that is known of one rule.
func WriteRule(w io.Writer, rule *contract.Rule, opts Options) error {
	return writeListing(w, ruleBlocks(rule), ruleJSON(rule), opts)
}

// WriteChangeRule writes what one kind of change means.
func WriteChangeRule(w io.Writer, rule grade.Rule, opts Options) error {
	blocks := []block{
		line(heading, 3, span{literal, rule.ID}),
		line(paragraph, 0, words("A kind of change. Grade: "+string(rule.Grade)+".")),
		line(gap, 0),
		line(paragraph, 0, words(rule.Meaning)),
	}
	return writeListing(w, blocks, object{"id": rule.ID, "grade": rule.Grade, "meaning": rule.Meaning}, opts)
}

func ruleTables(checks [][]*contract.Rule) []block {
	rows := [][]span{{words("check"), words("rule"), words("default"), words("clients")}}
	for _, rules := range checks {
		check := string(rules[0].Check)
		for _, r := range rules {
			rows = append(rows, []span{{strong, check}, {literal, r.ID}, words(string(r.Severity)), clients(r)})
			check = ""
		}
	}
	return []block{
		{kind: table, rows: rows},
		line(gap, 0),
		line(paragraph, 0, words("For a rule's reason, fix and evidence, run "), span{literal, "mcpsnap rules ID"}, words(".")),
	}
}

func rulePage(checks [][]*contract.Rule) []block {
	blocks := []block{
		line(heading, 1, words("Rules")),
		line(paragraph, 0, words("Every finding names one of these rules. An error fails the run. A warning is printed, and fails it only under "),
			span{literal, "-strict"}, words(". "), span{literal, "mcpsnap rules ID"}, words(" prints one rule.")),
		line(paragraph, 0, words("This page is the output of "), span{literal, "mcpsnap rules -format markdown"},
			words(". To change it, change the rules.")),
	}
	for _, rules := range checks {
		rows := [][]span{{words("rule"), words("default"), words("why")}}
		var details []block
		for _, r := range rules {
			rows = append(rows, []span{{link, r.ID}, words(string(r.Severity)), words(firstSentence(r.Reason))})
			details = append(details, ruleBlocks(r)...)
		}
		blocks = append(blocks, line(heading, 2, words("The "+string(rules[0].Check)+" check")), block{kind: table, rows: rows})
		blocks = append(blocks, details...)
	}
	return append(blocks, changeTable()...)
}

func changeTable() []block {
	rows := [][]span{{words("rule"), words("grade"), words("meaning")}}
	for _, r := range grade.Rules() {
		rows = append(rows, []span{{literal, r.ID}, words(string(r.Grade)), words(r.Meaning)})
	}
	return []block{
		line(heading, 2, words("Kinds of change")),
		line(paragraph, 0, span{literal, "mcpsnap diff"}, words(" gives each change one of these rules, and lists a new finding under its own.")),
		{kind: table, rows: rows},
	}
}

func firstSentence(text string) string {
	if end := strings.Index(text, ". "); end >= 0 {
		return text[:end+1]
	}
	return text
}

func clients(r *contract.Rule) span {
	var names []string
	for _, e := range r.Evidence {
		if !slices.Contains(names, e.Client) {
			names = append(names, e.Client)
		}
	}
	return words(strings.Join(names, ", "))
}

func ruleBlocks(r *contract.Rule) []block {
	standing := "Check: " + string(r.Check) + ". Default: " + string(r.Severity) + "."
	if r.Final {
		standing += " It cannot be accepted."
	}
	blocks := slices.Concat(
		[]block{line(heading, 3, span{literal, r.ID}), line(paragraph, 0, words(standing)), line(gap, 0)},
		advice(r.Reason, r.Fix, 0))
	for sdk, fix := range check.SDKFixes(&r.BySDK) {
		blocks = append(blocks, line(paragraph, 0, span{strong, "Fix, for " + string(sdk) + ":"}, words(" "+fix)))
	}
	if len(r.Evidence) > 0 {
		blocks = append(blocks, line(gap, 0))
	}
	for _, e := range r.Evidence {
		spans := []span{{strong, e.Client}, words(" " + strings.TrimSuffix(e.Effect, "."))}
		if e.Severity != "" {
			spans = append(spans, words(" ("+string(e.Severity)+")"))
		}
		spans = append(append(spans, words(". Source:")), source(e.Source)...)
		blocks = append(blocks, line(bullet, 0, append(spans, words(", "+e.Date+"."))...))
	}
	return blocks
}

// source returns the words of a rule's source, each after a space, with its
// URLs as links.
func source(text string) []span {
	var spans []span
	for word := range strings.FieldsSeq(text) {
		if url := strings.TrimRight(word, ".,;)"); strings.HasPrefix(url, "https://") && !strings.ContainsAny(url, "<>") {
			spans = append(spans, words(" "), span{address, url}, words(word[len(url):]))
		} else {
			spans = append(spans, words(" "+word))
		}
	}
	return spans
}

type jsonRule struct {
	ID         string                  `json:"id"`
	Check      contract.Check          `json:"check"`
	Severity   contract.Severity       `json:"severity"`
	Reason     string                  `json:"reason"`
	Fix        string                  `json:"fix"`
	FixBySDK   map[contract.SDK]string `json:"fixBySdk,omitempty"`
	Acceptable bool                    `json:"acceptable"`
	Evidence   []jsonEvidence          `json:"evidence"`
}

type jsonEvidence struct {
	Client   string            `json:"client"`
	Effect   string            `json:"effect"`
	Severity contract.Severity `json:"severity"`
	Source   string            `json:"source"`
	Date     string            `json:"date"`
}

func ruleJSON(r *contract.Rule) jsonRule {
	out := jsonRule{r.ID, r.Check, r.Severity, r.Reason, r.Fix, maps.Collect(check.SDKFixes(&r.BySDK)), !r.Final, []jsonEvidence{}}
	for _, e := range r.Evidence {
		out.Evidence = append(out.Evidence, jsonEvidence(e))
	}
	return out
}
