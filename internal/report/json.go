package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// writeJSON writes value with its strings exact, but spelt so that the
// output is as safe to print as text is.
func writeJSON(w io.Writer, value any) error {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(value); err != nil {
		return fmt.Errorf("writing the report as JSON: %w", err)
	}
	return writeString(w, Plain(b.String()))
}

// list makes an empty slice [] in JSON, and not null.
func list[T any](s []T) []T {
	if s == nil {
		return []T{}
	}
	return s
}

type jsonPlace struct {
	Server string        `json:"server,omitempty"`
	Tool   string        `json:"tool"`
	Label  string        `json:"label,omitempty"`
	In     contract.Part `json:"in"`
	Path   string        `json:"path"`
	File   string        `json:"file,omitempty"`
	Line   int           `json:"line,omitempty"`
}

func placeJSON(server string, p contract.Place) jsonPlace {
	return jsonPlace{server, p.Tool, p.Label, p.In, p.Path, p.File, p.Line}
}

type jsonFinding struct {
	Check    contract.Check    `json:"check"`
	Rule     string            `json:"rule"`
	Severity contract.Severity `json:"severity"`
	jsonPlace
	Message string `json:"message"`
	Detail  string `json:"detail,omitempty"`
	Reason  string `json:"reason"`
	Fix     string `json:"fix"`
}

type jsonChange struct {
	Rule  string      `json:"rule"`
	Grade grade.Grade `json:"grade"`
	jsonPlace
	Message      string          `json:"message"`
	Witness      json.RawMessage `json:"witness,omitempty"`
	OldText      string          `json:"oldText,omitempty"`
	NewText      string          `json:"newText,omitempty"`
	Texts        []grade.Text    `json:"texts,omitempty"`
	Reason       string          `json:"reason,omitempty"`
	Fix          string          `json:"fix,omitempty"`
	Acknowledged string          `json:"acknowledged,omitempty"`
	Paste        string          `json:"paste,omitempty"`
	Fails        bool            `json:"fails"`
}

// changesJSON lists the changes of all the diffs, breaks first.
func changesJSON(diffs []review.Diff) []jsonChange {
	var sorted [levels][]jsonChange
	for _, d := range diffs {
		for _, c := range d.Changes {
			l := changeLevel(c)
			sorted[l] = append(sorted[l], jsonChange{
				c.Rule, c.Grade, placeJSON(d.Name, c.Place), c.Message, c.Witness,
				c.OldText, c.NewText, c.Texts, c.Reason, c.Fix, c.Acknowledged, paste(d, c), d.FailOn.Fails(c),
			})
		}
	}
	return list(slices.Concat(sorted[:]...))
}

type jsonFailure struct {
	Server  string `json:"server"`
	Message string `json:"message"`
}

type jsonWritten struct {
	Added   []string `json:"added"`
	Changed []string `json:"changed"`
	Removed []string `json:"removed"`
}

type jsonRun struct {
	Name          string           `json:"name"`
	Dir           string           `json:"dir,omitempty"`
	OK            bool             `json:"ok"`
	Checks        []contract.Check `json:"checks"`
	Tools         int              `json:"tools"`
	Tokens        int              `json:"tokens"`
	Budget        int              `json:"budget,omitempty"`
	Accepted      int              `json:"accepted"`
	Uncalled      []string         `json:"uncalled"`
	Variations    int              `json:"variations,omitempty"`
	CallsLeftOut  int              `json:"callsLeftOut,omitempty"`
	Written       *jsonWritten     `json:"written,omitempty"`
	Skipped       bool             `json:"skipped,omitempty"`
	NewlyAccepted []jsonFinding    `json:"newlyAccepted,omitempty"`
}

type jsonChecks struct {
	OK       bool          `json:"ok"`
	Failures []jsonFailure `json:"failures"`
	Findings []jsonFinding `json:"findings"`
	Changes  []jsonChange  `json:"changes"`
	Servers  []jsonRun     `json:"servers"`
}

func findingsJSON(server string, findings []contract.Finding) (out []jsonFinding) {
	for _, f := range findings {
		out = append(out, jsonFinding{f.Rule.Check, f.Rule.ID, f.Severity, placeJSON(server, f.Place), f.Message, f.Detail, f.Reason, f.Fix})
	}
	return out
}

func checksJSON(runs []suite.Result) jsonChecks {
	out := jsonChecks{OK: true, Failures: []jsonFailure{}, Findings: []jsonFinding{}, Servers: []jsonRun{}}
	var mismatches []review.Diff
	for _, r := range runs {
		server := jsonRun{
			Name: r.Name, Dir: r.Dir, OK: !r.Fails(), Checks: list(r.Checks), Tools: r.Tools, Tokens: r.Tokens, Budget: r.Budget,
			Accepted: r.Accepted, Uncalled: list(r.Uncalled), Variations: r.Variations, CallsLeftOut: r.CallsLeftOut, Skipped: r.Skipped,
		}
		if w := r.Written; w != nil {
			server.Written = &jsonWritten{list(w.Added), list(w.Changed), list(w.Removed)}
			server.NewlyAccepted = findingsJSON(r.Name, r.NewlyAccepted)
		}
		out.OK, out.Servers = out.OK && server.OK, append(out.Servers, server)
		if r.Failure != "" {
			out.Failures = append(out.Failures, jsonFailure{r.Name, r.Failure})
		}
		out.Findings = append(out.Findings, findingsJSON(r.Name, r.Findings)...)
		mismatches = append(mismatches, mismatchDiff(r))
	}
	// "error" sorts before "warning".
	slices.SortStableFunc(out.Findings, func(a, b jsonFinding) int { return cmp.Compare(a.Severity, b.Severity) })
	out.Changes = changesJSON(mismatches)
	return out
}

type jsonDiff struct {
	Name       string `json:"name"`
	OK         bool   `json:"ok"`
	Bump       string `json:"bump"`
	Note       string `json:"note,omitempty"`
	BreaksFile string `json:"breaksFile,omitempty"`
	Tokens     shift  `json:"tokens"`
}

type jsonDiffs struct {
	OK      bool         `json:"ok"`
	Bump    string       `json:"bump"`
	Changes []jsonChange `json:"changes"`
	Tokens  tokenShifts  `json:"tokens"`
	Servers []jsonDiff   `json:"servers"`
}

func diffsJSON(diffs []review.Diff) jsonDiffs {
	out := jsonDiffs{true, review.Bump(diffs...), changesJSON(diffs), shiftsOf(diffs...), []jsonDiff{}}
	for _, d := range diffs {
		server := jsonDiff{d.Name, !d.Fails(), review.Bump(d), d.Note, d.BreaksFile(), shiftsOf(d).shift}
		out.OK, out.Servers = out.OK && server.OK, append(out.Servers, server)
	}
	return out
}
