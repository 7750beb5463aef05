package ledger

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
)

func finding(tool, path string) contract.Finding {
	return (&contract.Rule{ID: "rule"}).At(contract.Place{Tool: tool, In: contract.InOutput, Path: path}, "")
}

func TestAcceptThenPrune(t *testing.T) {
	a, b := finding("a", "x[]"), finding("b c", "")
	final := (&contract.Rule{ID: "final", Final: true}).At(contract.Place{}, "")
	file, err := ParseAccepted([]byte("# mine\nrule\ta  output x[]  # until v2\nfinal -\n"))
	if err != nil || !file.Excuses(a) || file.Excuses(b) || file.Excuses(finding("a", "y")) || file.Excuses(final) {
		t.Fatalf("got %+v, %v", file, err)
	}
	all := []contract.Finding{b, a, b, final}
	file = file.Prune(all).Add(all)
	if got, want := string(file.Bytes()), "# mine\nrule\ta  output x[]  # until v2\nrule \"b c\" output\n"; got != want {
		t.Errorf("after Add: got %q, want %q", got, want)
	}
	if got, want := string(file.Prune(nil).Bytes()), "# mine\n# until v2\n"; got != want {
		t.Errorf("after Prune: got %q, want %q", got, want)
	}
	if got := newAccepted(nil).Add(all).Prune(nil).Bytes(); len(got) != 0 {
		t.Errorf("a file of ours alone stays: %q", got)
	}
}

func TestBadLines(t *testing.T) {
	for text, want := range map[string]string{
		"\nrule\n":                    "accepted.txt:2: want a rule",
		"rule a output x since March": `start a comment or a reason with "#"`,
		`rule "a`:                     "not closed",
		"<<<<<<< HEAD":                "merge markers",
	} {
		if _, err := ParseAccepted([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAcknowledge(t *testing.T) {
	change := grade.Change{Rule: "tool-removed", Place: contract.Place{Tool: "old"}}
	const entry = "tool-removed old # unused\n"
	for _, c := range []struct{ base, current, want, err string }{
		{"", entry, "unused", ""},
		{entry, "tool-removed  old  #unused", "", ""},
		{entry, entry + "tool-removed old # again\n", "again", ""},
		{"", "tool-removed other # unused", "", ""},
		{"", BreakLine(change) + " unused", "unused", ""},
		{"", BreakLine(change), "", "breaks.txt:1: the line gives no reason"},
	} {
		changes := []grade.Change{change}
		err := Acknowledge(changes, []byte(c.base), []byte(c.current))
		if changes[0].Acknowledged != c.want || (err == nil) != (c.err == "") || err != nil && !strings.HasPrefix(err.Error(), c.err) {
			t.Errorf("%q to %q: got %q, %v", c.base, c.current, changes[0].Acknowledged, err)
		}
	}
}

func FuzzEntryReadsBack(f *testing.F) {
	f.Add("-", "#")
	f.Add("a\nb", `x["a b"]`)
	f.Add("", `"`)
	f.Fuzz(func(t *testing.T, tool, path string) {
		found := finding(tool, path)
		text := newAccepted(nil).Add([]contract.Finding{found}).Bytes()
		if file, err := ParseAccepted(text); err != nil || !file.Excuses(found) {
			t.Errorf("%q: %v", text, err)
		}
	})
}
