package footprint_test

import (
	"bytes"
	"encoding/csv"
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/footprint"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

func captured(t testing.TB, name string) *contract.Snapshot {
	t.Helper()
	capture, err := jsonv.Parse(corpus.Read(t, name))
	if err != nil {
		t.Fatal(err)
	}
	s := &contract.Snapshot{Instructions: capture.Get("initialize").Get("instructions").Text()}
	for _, tool := range capture.Get("tools").Items() {
		s.Tools = append(s.Tools, contract.Tool{Name: tool.Get("name").Text(), Raw: tool.Raw()})
	}
	return s
}

func TestCorpusCountsEqualTheReference(t *testing.T) {
	// The table counts whole lists. These two have icons.
	withoutIcons := map[string]int{"github-mcp-server@2026-02-21-d982175.json": 14992, "github-mcp-server@2026-08-20-64a49f3.json": 28268}
	reader := csv.NewReader(strings.NewReader(string(corpus.Read(t, "tokens.tsv"))))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) != 1+len(corpus.Files(t)) {
		t.Fatalf("tokens.tsv has %d rows, want a heading and one for each capture: %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		want := map[string]string{}
		for i, heading := range rows[0] {
			want[heading] = row[i]
		}
		s := captured(t, want["file"])
		if reference, ok := withoutIcons[want["file"]]; ok {
			for i, tool := range s.Tools { // the figures above count every tool
				s.Tools[i].Raw = bytes.Replace(tool.Raw, []byte(`"visibility":["app"]`), []byte(`"visibility":["model"]`), 1)
			}
			if got := footprint.Measure(s, nil).Tools; got != reference {
				t.Errorf("%s: %d tokens, want %d", want["file"], got, reference)
			}
			continue
		}
		for _, encoding := range []string{"o200k", "cl100k"} {
			c, err := footprint.Encoding(encoding + "_base")
			if err != nil {
				t.Fatal(err)
			}
			m := footprint.Measure(s, c)
			for column, got := range map[string]int{"tools_" + encoding: m.Tools, "instructions_" + encoding: m.Instructions} {
				if strconv.Itoa(got) != want[column] {
					t.Errorf("%s: %s = %d, want %s", want["file"], column, got, want[column])
				}
			}
		}
	}
}

// Notion's server sends nine definitions with each of 24 tools, and uses 12 of
// the 216. No other server has waste that can simply be deleted.
func TestCorpusWaste(t *testing.T) {
	for _, name := range corpus.Files(t) {
		got, want := map[footprint.WasteKind]int{}, map[footprint.WasteKind]int{}
		for _, w := range footprint.Waste(captured(t, name), nil) {
			switch w.Kind {
			case footprint.UnusedDefinition, footprint.DuplicateDefinition, footprint.RestatedName:
				got[w.Kind] += len(w.Places)
			}
		}
		if name == "notion-mcp-server@2.5.2.json" {
			want[footprint.UnusedDefinition] = 204
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
