package store

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

func withTools(tools ...string) *contract.Snapshot {
	s := &contract.Snapshot{Name: "test"}
	for _, raw := range tools {
		s.Tools = append(s.Tools, contract.Tool{Name: jsonv.Of([]byte(raw)).Get("name").Text(), Raw: json.RawMessage(raw)})
	}
	return s
}

func named(names ...string) *contract.Snapshot {
	var tools []string
	for _, name := range names {
		tools = append(tools, `{"name":`+quote(name)+`}`)
	}
	return withTools(tools...)
}

// manyTools returns n tools whose descriptions all have the given word.
func manyTools(n int, word string) *contract.Snapshot {
	tools := make([]string, n)
	for i := range tools {
		tools[i] = fmt.Sprintf(`{"name":"tool-%d","description":"The %s one.\nIt has two lines.","inputSchema":{"type":"object",`+
			`"properties":{"id":{"type":"string","description":"An id."},"n":{"type":["null","integer"]}},"required":["n","id"]}}`, i, word)
	}
	return withTools(tools...)
}

func quote(text string) string { return jsonv.NewString(text).String() }

func call(name, result string) contract.Call {
	return contract.Call{Method: contract.CallTool, Name: name, Answer: contract.Answer{Result: json.RawMessage(result)}}
}

func textBlock(text string) string { return `{"type":"text","text":` + quote(text) + `}` }

// result returns a tool's result with data, its twin in text, and blocks of prose.
func result(data string, prose ...string) string {
	blocks := []string{textBlock(data)}
	for _, text := range prose {
		blocks = append(blocks, textBlock(text))
	}
	return `{"content":[` + strings.Join(blocks, ",") + `],"structuredContent":` + data + `}`
}

func textResult(text string) string { return `{"content":[` + textBlock(text) + `]}` }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func withCalls(calls ...contract.Call) *contract.Snapshot { return &contract.Snapshot{Calls: calls} }

func renderCalls(calls ...contract.Call) Files { return must(render(withCalls(calls...))) }

func (f Files) with(name, content string) Files {
	f = maps.Clone(f)
	f[name] = []byte(content)
	return f
}

func (f Files) less(name string) Files {
	f = maps.Clone(f)
	delete(f, name)
	return f
}

func (f Files) texts() map[string]string {
	texts := map[string]string{}
	for name, data := range f {
		texts[name] = string(data)
	}
	return texts
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s (-want +got):\n%s", what, cmp.Diff(want, got, cmpopts.EquateErrors()))
	}
}

func equalJSON(t testing.TB, got []byte, want string) {
	t.Helper()
	if !jsonv.Equal(jsonv.Of(got), must(jsonv.Parse([]byte(want)))) {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}

func wantError(t testing.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got error %v, want one with %q", err, words)
	}
}

// roundTrip renders s, reads it back, and checks that this renders the same.
func roundTrip(t testing.TB, s *contract.Snapshot) (Files, *contract.Snapshot) {
	t.Helper()
	files := must(render(s))
	back := must(files.Snapshot())
	equal(t, "second rendering", must(render(back)).texts(), files.texts())
	return files, back
}

func writeFiles(t testing.TB, dir string, files Files) {
	t.Helper()
	for name, data := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// onDisk returns every file under dir, hidden ones too, byte for byte.
func onDisk(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(name string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[filepath.ToSlash(must(filepath.Rel(dir, name)))] = string(must(os.ReadFile(name)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func shuffled[T any](r *rand.Rand, list []T) []T {
	list = slices.Clone(list)
	r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

// shuffleKeys returns v with the members of every object in random order.
func shuffleKeys(r *rand.Rand, v *jsonv.Value) *jsonv.Value {
	if v.Kind() != jsonv.Object {
		return mapItems(v, func(item *jsonv.Value) *jsonv.Value { return shuffleKeys(r, item) })
	}
	members := shuffled(r, v.Members())
	for i, m := range members {
		members[i].Value = shuffleKeys(r, m.Value)
	}
	return jsonv.NewObject(members...)
}

func capture(t testing.TB, name string) *contract.Snapshot {
	v := must(jsonv.Parse(corpus.Read(t, name)))
	s := &contract.Snapshot{
		Name:         v.Get("initialize").Get("serverInfo").Get("name").Text(),
		Capabilities: v.Get("initialize").Get("capabilities").Raw(),
		Instructions: v.Get("initialize").Get("instructions").Text(),
		Prompts:      v.Get("prompts").RawItems(),
		Resources:    v.Get("resources").RawItems(),
		Templates:    v.Get("resourceTemplates").RawItems(),
	}
	for _, tool := range v.Get("tools").Items() {
		s.Tools = append(s.Tools, contract.Tool{Name: tool.Get("name").Text(), Raw: tool.Raw()})
	}
	return s
}

func render(s *contract.Snapshot) (Files, error) { return Render(check.NewPass(s)) }

// canonical returns each tool as [Canonical] spells it, sorted.
func canonical(s *contract.Snapshot) (tools []string) {
	for _, tool := range Canonical(check.NewPass(s)).Tools {
		tools = append(tools, tool.String())
	}
	slices.Sort(tools)
	return tools
}

func load(dir string) (Files, error) { return Folder{Dir: dir}.Load(context.Background()) }

func update(dir string, fresh Files) (Written, error) {
	return Folder{Dir: dir}.Update(context.Background(), always(fresh))
}

func always(fresh Files) func(Files) (Files, error) {
	return func(Files) (Files, error) { return fresh, nil }
}
