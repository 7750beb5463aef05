package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

func summaries(findings []Mismatch) (lines []string) {
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s|%s|%s|%s:%d|%s", f.Kind, f.Subject(), f.In, f.File, f.Line, f.Message))
	}
	return lines
}

func (f Files) replacing(name, old, replacement string) Files {
	return f.with(name, strings.Replace(string(f[name]), old, replacement, 1))
}

const conflict = "{\n<<<<<<< HEAD\n  \"a\": 1\n=======\n  \"a\": 2\n>>>>>>> other\n}\n"

func TestCompare(t *testing.T) {
	fresh := must(render(sample()))
	stale := fresh.replacing(tokensFile, "90", "91")
	for want, stored := range map[string]Files{
		"":                                      fresh.with(AcceptedFile, "x").with(BreaksFile, "y"),
		"missing|||:0|there are no goldens yet": {AcceptedFile: []byte("x")},
		"missing|addNote||tools/addNote.json:0|tools/addNote.json is missing":                               stale.less("tools/addNote.json"),
		"orphaned|old||tools/old.json:1|tools/old.json records something that is no longer there":           stale.with("tools/old.json", `{"name":"old"}`),
		"changed|find-notes||tools/find-notes.json:6|tools/find-notes.json differs in description":          stale.replacing("tools/find-notes.json", "Newest", "Oldest"),
		"changed|find-notes||tools/find-notes.json:21|tools/find-notes.json differs in inputSchema":         fresh.replacing("tools/find-notes.json", "993", "992"),
		"changed|addNote.empty|result|calls/addNote.empty.json:9|calls/addNote.empty.json differs in error": fresh.replacing("calls/addNote.empty.json", "-32602", "-1"),
		"changed||instructions|instructions.md:4|instructions.md differs":                                   stale.replacing(instructionsFile, "add", "drop"),
		"changed|||tokens.tsv:6|tokens.tsv differs":                                                         stale,
		"changed||prompts|prompts.json:2|prompts.json cannot be read: unresolved merge markers on line 2":   fresh.with(promptsFile, conflict),
		"changed|||:0|an update of the goldens was interrupted, so they may be part old and part new":       fresh.with(unfinishedFile, ""),
	} {
		equal(t, "findings", strings.Join(summaries(Compare(stored, fresh)), "\n"), want)
	}
}

func TestNewerFormatIsNamed(t *testing.T) {
	fresh := must(render(sample()))
	for _, server := range []string{`{"format": 3}`, "<<<<<<< a\n\"format\": 1\n=======\n\"format\": 3\n>>>>>>> b\n"} {
		stored := fresh.with(ServerFile, server).less("tools/addNote.json")
		findings := Compare(stored, fresh)
		if len(findings) != 1 || !strings.Contains(findings[0].Message, "upgrade mcpsnap") {
			t.Errorf("got %q", summaries(findings))
		}
		dir := t.TempDir()
		writeFiles(t, dir, stored)
		_, loadErr := load(dir)
		_, updateErr := update(dir, fresh)
		if !errors.Is(loadErr, errNewerFormat) || !errors.Is(updateErr, errNewerFormat) {
			t.Errorf("got %v and %v", loadErr, updateErr)
		}
		equal(t, "folder", onDisk(t, dir), stored.texts())
	}
}

// reformat indents with tabs, sorts keys and escapes HTML, as other tools do.
func reformat(name, text string) string {
	if path.Ext(name) != ".json" {
		return text
	}
	return string(must(json.MarshalIndent(jsonv.Of([]byte(text)).Any(), "", "\t")))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	fresh := must(render(sample())).with(AcceptedFile, "rule # é\n")
	crlf := func(_, text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string, string) string {
		return func(name, text string) string {
			return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(name, text)))
		}
	}
	for variant, save := range map[string]func(name, text string) string{
		"CRLF":             crlf,
		"CR":               func(_, text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"trailing spaces":  func(_, text string) string { return strings.ReplaceAll(text, "\n", " \t\n") },
		"spaces for tabs":  func(_, text string) string { return strings.ReplaceAll(text, "\t", "    ") },
		"BOM":              func(_, text string) string { return "\ufeff" + text },
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"no final newline": func(_, text string) string { return strings.TrimSuffix(text, "\n") },
		"added newline":    func(_, text string) string { return text + "\n" },
		"reformatted":      reformat,
	} {
		t.Run(variant, func(t *testing.T) {
			saved, fsys, dir := Files{}, fstest.MapFS{}, t.TempDir()
			for name, text := range fresh.texts() {
				saved[name] = []byte(save(name, text))
				fsys[name] = &fstest.MapFile{Data: saved[name]}
			}
			writeFiles(t, dir, saved)
			stored := must(load(dir))
			equal(t, "from an fs.FS", must(LoadFS(fsys)), stored)
			equal(t, "findings", summaries(Compare(stored, fresh)), nil)
			equal(t, "read back", must(render(must(stored.Snapshot()))).texts(), fresh.less(AcceptedFile).texts())
			equal(t, "written", must(update(dir, fresh)), Written{})
			equal(t, "folder", onDisk(t, dir), saved.texts())
		})
	}
}

func described(text string) Files {
	return must(render(withTools(`{"name":"t","description":` + quote(text) + `}`)))
}

func numbered(n int, word string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "%s %d\n", word, i)
	}
	return b.String()
}

func TestOneWordIsOneLine(t *testing.T) {
	text := numbered(60, "line")
	stored, fresh := described(text), described(strings.Replace(text, "line 30", "row 30", 1))
	const want = `@@ line 32
      "line 28",
      "line 29",
-     "line 30",
+     "row 30",
      "line 31",
      "line 32",`
	equal(t, "diff", Compare(stored, fresh)[0].Detail, want)
	stored = stored.with("tools/t.json", reformat("t.json", string(stored["tools/t.json"])))
	equal(t, "diff of a reformatted file", Compare(stored, fresh)[0].Detail, want)
}

func TestDiffsAreShort(t *testing.T) {
	long, huge := strings.Repeat("é word ", 5000), numbered(50_000, "line")
	for _, c := range []struct{ stored, fresh, removed, added string }{
		{long + "before " + long, long + "after " + long, "before", "after"},
		{huge, numbered(50_000, "row"), `"line 0"`, `"row 0"`},
		{huge, strings.ReplaceAll(huge, "000\n", "000!\n"), `"line 1000"`, `"line 1000!"`},
		{"plain", "pla\u200bin", `"plain"`, `"pla\u200bin"`},
	} {
		detail := Compare(described(c.stored), described(c.fresh))[0].Detail
		if strings.Count(detail, "\n") > 70 || len(detail) > 3000 || strings.ToValidUTF8(detail, "") != detail ||
			!strings.Contains(detail, c.removed) || !strings.Contains(detail, c.added) {
			t.Errorf("want a short diff from %s to %s, got:\n%.4000s", c.removed, c.added, detail)
		}
	}
}

func TestLocator(t *testing.T) {
	s := sample()
	s.Tools = append(s.Tools, named("addnote").Tools...)
	files := must(render(s))
	find := Locator("", files)
	locate := func(place contract.Place) (string, int) {
		find(&place)
		return place.File, place.Line
	}
	for _, c := range []struct {
		place      contract.Place
		file, text string
	}{
		{contract.Place{Tool: "find-notes", In: contract.InInput, Pointer: "/inputSchema/properties/limit/maximum"}, "tools/find-notes.json", `"maximum":`},
		{contract.Place{Tool: "find-notes", In: contract.InInput, Pointer: "/inputSchema/properties/sort/gone/too"}, "tools/find-notes.json", `"sort":`},
		{contract.Place{Tool: "find-notes", In: contract.InInput}, "tools/find-notes.json", `"inputSchema":`},
		{contract.Place{Tool: "addNote", In: contract.InAnnotations}, toolFile("addNote").paths()[0], `"annotations":`},
		{contract.Place{Tool: "find-notes", In: contract.InResult, Pointer: "/result/structuredContent/notes/0/id"}, "calls/find-notes.json", `"id":`},
		{contract.Place{Tool: "addNote", Label: "empty", In: contract.InArguments}, "calls/addNote.empty.json", `"arguments":`},
		{contract.Place{Tool: "notes://logo", In: contract.InResult, Pointer: "/result/contents/1/text/$lines"}, "calls/resource@" + SafeName("notes://logo") + ".json", `"$$lines":`},
		{contract.Place{In: contract.InPrompts, Pointer: "/prompts/1/name"}, promptsFile, `"name": "summary"`},
		{contract.Place{In: contract.InTemplates}, resourcesFile, `"resourceTemplates":`},
		{contract.Place{In: contract.InInstructions}, instructionsFile, "# Notes"},
		{contract.Place{Tool: "gone"}, "", ""},
	} {
		file, line := locate(c.place)
		lines := strings.Split("\n"+string(files[file]), "\n")
		if file != c.file || !strings.Contains(lines[line], c.text) {
			t.Errorf("%+v: got %s:%d, want %s at %s", c.place, file, line, c.file, c.text)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	check := func(b *testing.B, s *contract.Snapshot) {
		dir := b.TempDir()
		must(update(dir, must(render(s))))
		b.ReportAllocs()
		for b.Loop() {
			if findings := Compare(must(load(dir)), must(render(s))); findings != nil {
				b.Fatal(findings)
			}
		}
	}
	b.Run("todoist", func(b *testing.B) { check(b, capture(b, "todoist-mcp@11.0.0.json")) })
	for _, n := range []int{3, 500, 5000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { check(b, manyTools(n, "old")) })
	}
}

func BenchmarkDiff(b *testing.B) {
	for _, n := range []int{20_000, 200_000} {
		stored, fresh := described(numbered(n, "line")), described(numbered(n, "row"))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				Compare(stored, fresh)
			}
		})
	}
}
