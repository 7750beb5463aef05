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

func updated(file *Accepted, findings ...contract.Finding) *Accepted {
	next, unused := file.Refresh(findings, func(string) bool { return true })
	return next.Drop(unused)
}

func TestALineExcusesOnlyItsFault(t *testing.T) {
	faulty := func(fault string) contract.Finding {
		f := finding("a", "x")
		f.Fault = fault
		return f
	}
	loose, _ := ParseAccepted([]byte("rule a output x # why\n"))
	if !loose.Excuses(faulty("maximum,format")) {
		t.Error("a line without a fault does not pass")
	}
	exact := updated(loose, faulty("maximum,format"))
	if got, want := string(exact.Bytes()), "rule a output x format # why\nrule a output x maximum\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for fault, want := range map[string]bool{"maximum": true, "format,maximum": true, "type:string": false, "maximum,enum": false} {
		if exact.Excuses(faulty(fault)) != want {
			t.Errorf("%s: excused is not %t", fault, want)
		}
	}
}

func TestALineFollowsARenamedTool(t *testing.T) {
	file, _ := ParseAccepted([]byte("rule old output x # why\n"))
	file.FormerNames = map[string]string{"new": "old"}
	if file.Excuses(finding("other", "x")) || file.Excuses(finding("new", "y")) {
		t.Error("the line excuses more than it did")
	}
	if got, want := string(updated(file, finding("new", "x")).Bytes()), "rule new output x # why\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheOrderOfAdditionsDoesNotShow(t *testing.T) {
	a, b := []contract.Finding{finding("a", "")}, []contract.Finding{finding("b", "")}
	if x, y := new(Accepted).Add(a).Add(b).Bytes(), new(Accepted).Add(b).Add(a).Bytes(); string(x) != string(y) {
		t.Errorf("%q is not %q", x, y)
	}
}

func TestAcceptThenPrune(t *testing.T) {
	a, b := finding("a", "x[]"), finding("b c", "")
	final := (&contract.Rule{ID: "final", Final: true}).At(contract.Place{}, "")
	file, err := ParseAccepted([]byte("# mine\nrule\ta  output x[]  # until v2\nfinal -\n"))
	if err != nil || !file.Excuses(a) || file.Excuses(b) || file.Excuses(finding("a", "y")) || file.Excuses(final) {
		t.Fatalf("got %+v, %v", file, err)
	}
	all := []contract.Finding{b, a, b, final}
	file = updated(file, all...).Add(all)
	if got, want := string(file.Bytes()), "# mine\nrule\ta  output x[]  # until v2\nrule \"b c\" output\n"; got != want {
		t.Errorf("after Add: got %q, want %q", got, want)
	}
	if got, want := string(updated(file).Bytes()), "# mine\n# until v2\n"; got != want {
		t.Errorf("after Prune: got %q, want %q", got, want)
	}
	if got := updated(new(Accepted).Add(all)).Bytes(); len(got) != 0 {
		t.Errorf("a file of ours alone stays: %q", got)
	}
}

func TestBadLines(t *testing.T) {
	for text, want := range map[string]string{
		"\nrule\n":                         "accepted.txt:2: want a rule",
		"rule a output x since last March": `start a comment or a reason with "#"`,
		`rule "a`:                          "not closed",
		"<<<<<<< HEAD":                     "merge markers",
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
		{entry, "tool-removed old # unused.", "", ""},
		{entry, "tool-removed old # again\n" + entry, "again", ""},
		{entry, entry + entry, "unused", ""},
		{entry, entry + "tool-removed old # again\n", "again", ""},
		{"", "tool-removed other # unused", "", ""},
		{"", BreakLine(change) + " unused", "unused", ""},
		{"", BreakLine(change), "", "d/breaks.txt:1: the line gives no reason"},
	} {
		changes := []grade.Change{change}
		err := Acknowledge(changes, "d", Breaks{Own: []byte(c.base)}, Breaks{Own: []byte(c.current)})
		if changes[0].Acknowledged != c.want || (err == nil) != (c.err == "") || err != nil && !strings.HasPrefix(err.Error(), c.err) {
			t.Errorf("%q to %q: got %q, %v", c.base, c.current, changes[0].Acknowledged, err)
		}
	}
}

func TestSharedBreaks(t *testing.T) {
	line := []byte("tool-removed old # unused\n")
	beside := map[string][]byte{"other": line}
	for name, c := range map[string]struct {
		base, current Breaks
		want          string
	}{
		"new":                  {Breaks{Own: line}, Breaks{Own: line, Shared: line}, "unused"},
		"old":                  {Breaks{Shared: line}, Breaks{Shared: line}, ""},
		"moved up":             {Breaks{Own: line}, Breaks{Shared: line}, ""},
		"moved down":           {Breaks{Shared: line}, Breaks{Own: line}, ""},
		"from another folder":  {Breaks{Neighbours: beside}, Breaks{Shared: line}, ""},
		"kept by another, too": {Breaks{Neighbours: beside}, Breaks{Shared: line, Neighbours: beside}, "unused"},
	} {
		changes := []grade.Change{{Rule: "tool-removed", Place: contract.Place{Tool: "old"}}}
		if err := Acknowledge(changes, "d", c.base, c.current); err != nil || changes[0].Acknowledged != c.want {
			t.Errorf("%s: got %q, %v", name, changes[0].Acknowledged, err)
		}
	}
}

func FuzzEntryReadsBack(f *testing.F) {
	f.Add("-", "#")
	f.Add("a\nb", `x["a b"]`)
	f.Add("", `"`)
	f.Fuzz(func(t *testing.T, tool, path string) {
		found := finding(tool, path)
		text := new(Accepted).Add([]contract.Finding{found}).Bytes()
		if file, err := ParseAccepted(text); err != nil || !file.Excuses(found) {
			t.Errorf("%q: %v", text, err)
		}
	})
}
