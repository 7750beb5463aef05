package compat

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

func captured(t testing.TB, name string) snapshot {
	t.Helper()
	s, err := capture.ParseSaved(corpus.Read(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return &fixture{Snapshot: *s}
}

var wasteRules = []string{"unused-definition", "repeated-definition", "description-restates-name"}

func TestRealServersGetOnlyWarningsWorthActingOn(t *testing.T) {
	expected := append([]string{"output-dialect", "description-too-long", "input-too-large", "default-invalid", "named-tool-missing"}, wasteRules...)
	for _, name := range corpus.Files(t) {
		for _, f := range findingsOf(captured(t, name), Options{Counter: perByte}) {
			if f.Severity != warning || !slices.Contains(expected, f.Rule.ID) {
				t.Errorf("%s: %q", name, lines([]contract.Finding{f}))
			}
		}
	}
}

// BenchmarkCheck leaves out the waste rules, whose time is that of counting tokens.
func BenchmarkCheck(b *testing.B) {
	todoist := captured(b, "todoist-mcp@11.0.0.json")
	opts := Options{Wanted: func(r *contract.Rule) bool { return r.Severity != contract.Off && !slices.Contains(wasteRules, r.ID) }}
	for _, size := range []int{len(todoist.Tools), 500, 5000} {
		s := &fixture{Snapshot: contract.Snapshot{Name: todoist.Name}}
		for i := range size {
			model := todoist.Tools[i%len(todoist.Tools)]
			name := fmt.Sprint(model.Name, i)
			s.Tools = append(s.Tools, contract.Tool{Name: name, Raw: jsonv.Of(model.Raw).With("name", jsonv.NewString(name)).Raw()})
		}
		b.Run(fmt.Sprint(size, " tools"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				findingsOf(s, opts)
			}
		})
	}
}

func TestOnlyRealMissingToolsAreNamedInTheCorpus(t *testing.T) {
	var got []string
	for _, name := range corpus.Files(t) {
		for _, f := range findingsOf(captured(t, name), Options{Wanted: func(r *contract.Rule) bool { return r == &toolNotListed.Rule }}) {
			got = append(got, f.Fault)
		}
	}
	// server-everything lists get-roots-list only for a client that has roots.
	if want := []string{"update_issue", "update_issue", "get-roots-list"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
