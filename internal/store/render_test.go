package store

import (
	"encoding/json"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

// sample returns a snapshot with something of everything that format 1 records.
func sample() *contract.Snapshot {
	s := withTools(
		`{"inputSchema":{"required":["text","limit"],"properties":{"text":{"type":"string","description":"What to look for, as in <b> & café."},`+
			`"limit":{"maximum":9007199254740993,"default":1.0,"type":["null","integer"]},"sort":{"enum":["newest","best"]}},"type":"object"},`+
			`"annotations":{"readOnlyHint":true,"title":"Find notes"},"x-owner":"search",`+
			`"description":"Finds notes.\n\nNewest first.\u202e","name":"find-notes"}`,
		`{"name":"addNote","inputSchema":{"type":"object"}}`,
		`{"name":"files/read","inputSchema":{"type":"object"}}`,
		`null`,
	)
	s.Name, s.Instructions = "notes", "# Notes\n\nSearch first. \r\nThen add.\n"
	s.Capabilities = json.RawMessage(`{"tools":{"listChanged":true},"prompts":{},"resources":{}}`)
	s.Prompts = []json.RawMessage{[]byte(`{"name":"summary"}`), []byte(`{"arguments":[{"required":true,"name":"topic"}],"name":"draft"}`)}
	s.Resources = []json.RawMessage{[]byte(`{"uri":"notes://logo","name":"logo"}`)}
	s.Templates = []json.RawMessage{[]byte(`{"uriTemplate":"notes://{id}","name":"note"}`)}
	s.Tokens = &contract.Tokens{Encoding: "o200k_base", Whole: true, Instructions: 9, Tools: map[string]int{"find-notes": 90, "addNote": 12, "files/read": 13, "": 1}}
	s.Calls = []contract.Call{
		call("find-notes", result(`{"notes":[{"text":"milk\neggs","id":"<uuid-1>"}]}`, "Found 1 note.")),
		{Method: contract.CallTool, Name: "addNote", Label: "empty", Arguments: []byte(`{"text":""}`), WantError: true,
			Answer: contract.Answer{Error: []byte(`{"message":"text is empty","code":-32602}`)}},
		{Method: contract.GetPrompt, Name: "draft", Arguments: []byte(`{"topic":"milk"}`),
			Answer: contract.Answer{Result: []byte(`{"messages":[{"content":{"text":"Write\nabout milk.","type":"text"},"role":"user"}]}`)}},
		{Method: contract.ReadResource, Name: "notes://logo", Answer: contract.Answer{Result: []byte(
			`{"contents":[{"blob":"aGVsbG8=","mimeType":"image/png","uri":"notes://logo"},{"uri":"notes://logo","text":"{\n  \"$lines\": [1]\n}"}]}`)}},
	}
	return s
}

// The folder is the promise of format 1: it is never regenerated.
func TestFormat1Fixture(t *testing.T) {
	stored := must(load("../../testdata/format1"))
	equal(t, "mismatches", summaries(Compare(stored, must(render(sample())))), nil)
	s := sample()
	s.Format = 1
	fresh, back := roundTrip(t, s)
	equal(t, "files", fresh.texts(), stored.less(AcceptedFile).less(BreaksFile).texts())
	equal(t, "snapshot", must(stored.Snapshot()), back)
	equal(t, "origin", back.Origin, contract.Goldens)
	equal(t, "tokens", back.Tokens, sample().Tokens)
	equal(t, "instructions", back.Instructions, sample().Instructions)
	equal(t, "decisions", stored.has(AcceptedFile) && stored.has(BreaksFile), true)
}

// unordered spells v without regard to the order of keys, required names and types.
func unordered(v *jsonv.Value, key string) string {
	var kids []string
	for _, m := range v.Members() {
		kids = append(kids, quote(m.Key)+":"+unordered(m.Value, m.Key))
	}
	for _, item := range v.Items() {
		kids = append(kids, unordered(item, ""))
	}
	if v.Kind() == jsonv.Object || key == "required" || key == "type" {
		slices.Sort(kids)
	}
	if kids == nil {
		return v.String()
	}
	return v.Kind().String() + "(" + strings.Join(kids, ",") + ")"
}

func TestCorpusKeepsItsMeaning(t *testing.T) {
	for _, name := range corpus.Files(t) {
		t.Run(name, func(t *testing.T) {
			s := capture(t, name)
			files, _ := roundTrip(t, s)
			dir := t.TempDir()
			must(update(dir, files))
			back := must(must(load(dir)).Snapshot())
			meaning := func(s *contract.Snapshot) (all []string) {
				for _, tool := range s.Tools {
					equal(t, "plain name", files.has("tools/"+tool.Name+".json"), true)
					all = append(all, unordered(withHints(jsonv.Of(tool.Raw)), ""))
				}
				for _, entry := range slices.Concat(s.Prompts, s.Resources, s.Templates) {
					all = append(all, unordered(jsonv.Of(entry), ""))
				}
				slices.Sort(all)
				return append(all, s.Name, s.Instructions)
			}
			equal(t, "meaning", meaning(back), meaning(s))

			r, mixed := rand.New(rand.NewPCG(1, 2)), *s
			mixed.Tools, mixed.Prompts = shuffled(r, s.Tools), shuffled(r, s.Prompts)
			for i, tool := range mixed.Tools {
				mixed.Tools[i].Raw = shuffleKeys(r, jsonv.Of(tool.Raw)).Raw()
			}
			equal(t, "shuffled", must(render(&mixed)).texts(), files.texts())
			equal(t, "canonical", canonical(&mixed), canonical(s))
		})
	}
}

func TestSchemasAreOrderedByPosition(t *testing.T) {
	for name, c := range map[string]struct {
		a, b string
		same bool
	}{
		"required":           {`{"required":["a","b"]}`, `{"required":["b","a"]}`, true},
		"types":              {`{"items":[{"type":["null","array"]}]}`, `{"items":[{"type":["array","null"]}]}`, true},
		"in a definition":    {`{"$defs":{"enum":{"required":["a","b"]}}}`, `{"$defs":{"enum":{"required":["b","a"]}}}`, true},
		"under anyOf":        {`{"anyOf":[{"required":["a","b"]}]}`, `{"anyOf":[{"required":["b","a"]}]}`, true},
		"dependentRequired":  {`{"dependentRequired":{"x":["a","b"]}}`, `{"dependentRequired":{"x":["b","a"]}}`, true},
		"keys of a default":  {`{"default":{"a":1,"b":2}}`, `{"default":{"b":2,"a":1}}`, true},
		"enum":               {`{"enum":["a","b"]}`, `{"enum":["b","a"]}`, false},
		"list in a default":  {`{"default":{"required":["a","b"]}}`, `{"default":{"required":["b","a"]}}`, false},
		"list in an example": {`{"examples":[{"type":["a","b"]}]}`, `{"examples":[{"type":["b","a"]}]}`, false},
		"tuple":              {`{"prefixItems":[true,false]}`, `{"prefixItems":[false,true]}`, false},
	} {
		a, b := withTools(`{"name":"t","inputSchema":`+c.a+`}`), withTools(`{"inputSchema":`+c.b+`,"name":"t"}`)
		equal(t, name, len(Compare(must(render(a)), must(render(b)))) == 0, c.same)
		equal(t, name, canonical(a)[0] == canonical(b)[0], c.same)
	}
}

func TestCanonicalAddsNothing(t *testing.T) {
	s := withTools(`{"description":"d","name":"b"}`, `{"name":"a"}`)
	equal(t, "tools", canonical(s), []string{`{"name":"a"}`, `{"name":"b","description":"d"}`})
	equal(t, "original", string(s.Tools[0].Raw), `{"description":"d","name":"b"}`)
}

func TestNoiseChangesNoGolden(t *testing.T) {
	quiet := withTools(`{"name":"t"}`)
	quiet.Capabilities = []byte(`{"tools":{},"resources":{}}`)
	quiet.Resources = []json.RawMessage{[]byte(`{"uri":"a","annotations":{"lastModified":"2020-01-01T00:00:00Z"}}`)}
	quiet.Calls = []contract.Call{call("t", result(`{"a":1,"b":2}`)), call("u", `{"resultType":"input_required","requestState":"x"}`)}

	loud := withTools(`{"name":"t","annotations":{"readOnlyHint":false,"openWorldHint":true}}`)
	loud.Protocol, loud.Info = "2026-07-28", []byte(`{"version":"2"}`)
	loud.Capabilities = []byte(`{"experimental":{},"resources":{"subscribe":false},"tools":{"listChanged":false}}`)
	loud.Resources = []json.RawMessage{[]byte(`{"uri":"a","annotations":{"lastModified":"2021-01-01T00:00:00Z"}}`)}
	loud.Calls = []contract.Call{
		call("t", `{"resultType":"complete","ttlMs":0,"cacheScope":"public","isError":false,"structuredContent":{"b":2,"a":1},`+
			`"_meta":{"io.modelcontextprotocol/serverInfo":{"version":"2"}},"content":[`+textBlock("{\n \"b\": 2,\n \"a\": 1\n}")+`]}`),
		call("u", `{"resultType":"input_required","requestState":"y"}`),
	}
	files := must(render(loud))
	equal(t, "files", files.texts(), must(render(quiet)).texts())
	equal(t, "kind of result", strings.Contains(string(files["calls/u.json"]), "input_required"), true)
}

func TestResultsReadBack(t *testing.T) {
	for _, raw := range []string{
		result(`{"description":["p","q"],"a":["x","y"],"b":"x\ny","ttlMs":1}`),
		result(`{"$json":{"$lines":["a"]},"$same":"structuredContent"}`),
		result(`[{"$$lines":"a\n"},1.50,1e999999]`, "", "\n", "a\r\nb", "123", `"quoted"`, "{not json}"),
		`{"content":[{"type":"text","text":{"$same":"structuredContent"}},{"text":["a","b"]},null,[1]],"structuredContent":{}}`,
		`{"content":[` + textBlock(`{"a":1.0}`) + `],"structuredContent":{"a":1},"_meta":{"mine":1},"isError":true}`,
		`{"content":[{"type":"image","data":"not base64!"},{"type":"other","data":"aGVsbG8="}]}`,
		textResult(strings.Repeat("[", 510) + strings.Repeat("]", 510)),
		`null`, `"a\nb"`, `[]`,
	} {
		_, back := roundTrip(t, &contract.Snapshot{Calls: []contract.Call{call("t", raw)}})
		got, want := jsonv.Of(back.Calls[0].Result), jsonv.Of([]byte(raw))
		equal(t, "result", unordered(got, ""), unordered(want, ""))
	}
}

func TestBinaryContentIsSummedUp(t *testing.T) {
	of := func(data string) Files {
		return renderCalls(call("t", `{"content":[{"type":"audio","data":"`+data+`"},{"type":"resource","resource":{"blob":"`+data+`"}}]}`))
	}
	equal(t, "summaries", strings.Count(string(of("aGVsbG8=")["calls/t.json"]), `"<5 bytes, sha256 2cf24dba5fb0`), 2)
	equal(t, "findings for other bytes", len(Compare(of("aGVsbG8="), of("aGVsbG4="))), 1)
}

func TestEveryNameGetsASafeFileOfItsOwn(t *testing.T) {
	names := []string{
		"../x", "a/b", `a\b`, "a_b", "CON", "con.txt", "LPT1", ".", "..", ".hidden", "dot.", "", " ", "a\tb", "a\nb", "\x00",
		strings.Repeat("x", 300), strings.Repeat("x", 301), "getUser", "getuser", "GETUSER", "caf\u00e9", "cafe\u0301",
		"a.b", "a", "a~2", "(instructions)", "(encoding)", `"a"`, "prompt@a", "<<<<<<< x", SafeName("a/b"),
	}
	s := named(names...)
	s.Tools = append(s.Tools, withTools(`null`, `null`, `7`, `{}`, `{"name":5}`, `{"name":"a","title":"twin"}`).Tools...)
	s.Tokens = &contract.Tokens{Encoding: "my\tcounter", Tools: map[string]int{}}
	for i, name := range names {
		s.Tokens.Tools[name] = i
		for _, method := range methods {
			for _, label := range []string{"", "b", "B", "../" + name} {
				s.Calls = append(s.Calls, contract.Call{Method: method, Name: name, Label: label, Answer: contract.Answer{Result: []byte(`{}`)}})
			}
		}
	}
	for i := range 12 {
		s.Calls = append(s.Calls, call("again", textResult(strings.Repeat("x", 12-i))))
	}
	files, back := roundTrip(t, s)
	equal(t, "counts", []int{len(back.Tools), len(back.Calls)}, []int{len(s.Tools), len(s.Calls)})
	equal(t, "tokens", back.Tokens, s.Tokens)
	folded := map[string]bool{}
	for name := range files {
		device, _, _ := strings.Cut(path.Base(name), ".")
		if !generated(name) || isIgnored(name) || !filepath.IsLocal(name) || isDevice(device) || len(name) > 200 || folded[strings.ToLower(name)] {
			t.Errorf("%q is not safe, or not distinct", name)
		}
		folded[strings.ToLower(name)] = true
	}
	s.Tools = shuffled(rand.New(rand.NewPCG(1, 2)), s.Tools)
	equal(t, "in another order", must(render(s)).texts(), files.texts())

	dir := t.TempDir()
	must(update(dir, files))
	equal(t, "on disk", must(load(dir)).texts(), files.texts())
	equal(t, "removed again", len(must(update(dir, must(render(named())))).Removed), len(files)-1)
}

func TestOrdinaryNamesStayPlain(t *testing.T) {
	files := must(render(named("getUser", "API-post-page", "notes.list", "console", "x", "X")))
	for _, name := range []string{"getUser", "API-post-page", "notes.list", "console", "x"} {
		equal(t, name, files.has("tools/"+name+".json"), true)
	}
}

func TestRenderRefusesWhatItCouldNotReadBack(t *testing.T) {
	deep := strings.Repeat("[", jsonv.MaxDepth) + strings.Repeat("]", jsonv.MaxDepth)
	_, err := render(&contract.Snapshot{Calls: []contract.Call{call("t", deep)}})
	wantError(t, err, "calls/t.json: JSON is nested deeper")
	_, err = render(withTools(`{"name":`))
	wantError(t, err, "invalid JSON")
}

func TestSnapshotRefusesDamage(t *testing.T) {
	files := must(render(sample()))
	for words, damaged := range map[string]Files{
		"there is no server.json":                       {},
		"server.json: it has no format number":          files.with(ServerFile, `{}`),
		"newer format: server.json says format 3":       files.with(ServerFile, `{"format":3}`),
		"tools/x.json: invalid JSON on line 2":          files.with("tools/x.json", "{\n,"),
		"instructions.md: unresolved merge markers":     files.with(instructionsFile, "a\n<<<<<<< HEAD\n"),
		"tokens.tsv: line 2 is not a name, a tab and a": files.with(tokensFile, "(encoding)\tx\na\tmany\n"),
		"tokens.tsv: no line names the encoding":        files.with(tokensFile, "a\t1\n"),
		"calls/x.json: it names no tool":                files.with("calls/x.json", `{}`),
		"prompts.json: it is not an object of lists":    files.with(promptsFile, `[]`),
		"was interrupted":                               files.with(unfinishedFile, ""),
	} {
		_, err := damaged.Snapshot()
		wantError(t, err, words)
	}
}

func FuzzRender(f *testing.F) {
	f.Add(string(sample().Tools[0].Raw), "a \r\n<<<<<<< b\n")
	f.Add(result(`{"$lines":["a\nb"]}`, "x\ny"), "&#x20;<!-- end -->")
	f.Add(`{"messages":[{"content":{"type":"resource","resource":{"text":"[1]","blob":"AA=="}}}]}`, "\ufeff")
	f.Fuzz(func(t *testing.T, raw, text string) {
		text = strings.ToValidUTF8(text, "?")
		s := withTools(raw)
		s.Instructions, s.Capabilities, s.Prompts = text, []byte(raw), []json.RawMessage{[]byte(raw)}
		s.Calls = []contract.Call{call(text, raw), call("text", textResult(raw))}
		s.Tokens = &contract.Tokens{Encoding: text, Tools: map[string]int{text: 1}}
		if _, err := render(s); err != nil {
			return
		}
		files, back := roundTrip(t, s)
		equal(t, "instructions", back.Instructions, text)
		equal(t, "tokens", back.Tokens, s.Tokens)
		equal(t, "tool", unordered(jsonv.Of(back.Tools[0].Raw), ""), unordered(withHints(jsonv.Of([]byte(raw))), ""))
		// As a stored file, any text is compared without a crash.
		for name := range files {
			Compare(files.with(name, raw), files)
		}
	})
}
