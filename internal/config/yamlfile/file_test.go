package yamlfile

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check/annotations"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

func load(t *testing.T, text string, names ...string) ([]config.Server, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	file := filepath.Join("sub", "c.yaml")
	if err := os.Mkdir("sub", 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(file, names, false)
}

func TestLoad(t *testing.T) {
	t.Setenv("KEY", "s3cret")
	t.Setenv("EMPTY", "")
	got, err := load(t, `
servers:
  local: &local
    command: [node, server.js, 0x1F, "--key=${KEY}", "$${KEY} $1"]
    env: {PORT: 8080, MODE: "${EMPTY:-dev}"}
    dir: ../app
    protocol: 2025-11-25
    timeout: 2m
    budget: 1_000
    rules: {untyped-field: off}
    masks: [uuid, {unordered: notes}]
    annotations: {find: {readOnlyHint: true}}
    calls:
      - {tool: find, label: 1, repeat: false, arguments: {id: 9007199254740993, zip: 01234, half: .5, day: 2027-01-02}}
      - {resource: "note://1", expectError: true}
  copy:
    <<: *local
    budget: 5
  remote:
    url: http://localhost/mcp
    headers: {authorization: "Bearer ${KEY}"}
    goldens: elsewhere
`)
	if err != nil {
		t.Fatal(err)
	}
	local := config.Server{
		Name: "local", Goldens: filepath.FromSlash("sub/testdata/mcpsnap/local"), Dir: "app",
		Command:   []string{"node", "server.js", "0x1F", "--key=s3cret", "${KEY} $1"},
		Env:       []string{"PORT=8080", "MODE=dev"},
		Variables: map[string]string{"KEY": "s3cret"},
		Defaults:  map[string]string{"EMPTY": "dev"},
		Settings: config.Settings{
			Protocol: "2025-11-25", Timeout: 2 * time.Minute, Budget: 1000,
			Rules: map[string]contract.Severity{"untyped-field": contract.Off},
			Masks: []store.Mask{{Preset: "uuid"}, {Unordered: "notes"}},
		},
		Annotations: map[string]annotations.Expected{"find": {ReadOnly: true}},
		Calls: []config.Call{
			{Repeat: new(bool), Call: contract.Call{
				Method: contract.CallTool, Name: "find", Label: "1",
				Arguments: []byte(`{"id":9007199254740993,"zip":"01234","half":0.5,"day":"2027-01-02"}`),
			}},
			{Call: contract.Call{Method: contract.ReadResource, Name: "note://1", WantError: true}},
		},
	}
	copied := local
	copied.Name, copied.Goldens, copied.Budget = "copy", filepath.FromSlash("sub/testdata/mcpsnap/copy"), 5
	want := []config.Server{local, copied, {
		Name: "remote", Goldens: filepath.FromSlash("sub/elsewhere"), URL: "http://localhost/mcp",
		Header: http.Header{"Authorization": {"Bearer s3cret"}}, Variables: local.Variables,
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func aliasBomb() string {
	text := "a0: &a0 [x, x]\n"
	for i := range 40 {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	return text
}

func TestErrors(t *testing.T) {
	const head = "servers:\n  a:\n    command: [x]\n"
	for text, want := range map[string]string{
		"# nothing\n":          "c.yaml is empty",
		"server: {}":           `c.yaml:1: unknown key "server" in the file; did you mean "servers"?`,
		head + "    bugdet: 5": `c.yaml:4: unknown key "bugdet" in servers.a; did you mean "budget"?`,
		head + "    calls:\n    - {tool: t, args: {}}":                       `c.yaml:5: unknown key "args" in servers.a.calls[0]; did you mean "arguments"?`,
		head + "    strict: yes":                                             "c.yaml:4: servers.a.strict must be true or false, not text",
		head + "    budget: 1e999999":                                        "c.yaml:4: servers.a.budget must be a whole number",
		head + "    rules: {x: ignore}":                                      `servers.a.rules.x must be one of "error", "warning", "off"`,
		head + "    timeout: soon":                                           "c.yaml:4: timeout must be a duration",
		head + "    command: [y]":                                            `c.yaml:4: the key "command" is already on line 3`,
		"servers:\n  a:\n    setup: [x]":                                     "needs a command, a url, or both",
		head + "    headers: {a: b}":                                         "c.yaml:4: headers has no effect with a command",
		head + "    dir: ${MCPSNAP_TEST_UNSET}":                              "c.yaml:4: the variable MCPSNAP_TEST_UNSET is not set",
		head + "    dir: ${OPEN":                                             "is not closed",
		head + "    calls: [{tool: a}]\n    x: {a: 1, notes[0].id: n2}":      "line 5: inside {...}, a path with [ ] needs quotes",
		head + "    args: [a, ${B}]":                                         "needs quotes",
		head + "    calls: [{label: a}]":                                     "exactly one of tool, prompt and resource",
		head + "    masks: [{pattern: '('}]":                                 "c.yaml:4: ",
		head + "  A: {command: x}":                                           `servers "a" and "A" have the same golden folder`,
		head + "---\n" + head:                                                "more than one YAML document",
		"servers: {a: {command: node server.js}}":                            "write it as a list",
		head + "    rules: {untyped: off}":                                   `c.yaml:4: there is no rule "untyped"`,
		head + "    protocol: 2025-6-18":                                     `c.yaml:4: servers.a.protocol must be one of "` + strings.Join(capture.Protocols(), `", "`) + `"`,
		head + "    timeout: 30":                                             `must be text, not a whole number; for example "30s"`,
		head + "    env: [A=b]":                                              `must be a map, not a list; for example {"NAME":"value"}`,
		head + "    cwd: .":                                                  `unknown key "cwd" in servers.a; it takes command, args, setup, upstreams, env, dir,`,
		head + "    dir: ${env:HOME}":                                        "c.yaml:4: write a variable as ${NAME}",
		head + "    <<: defaults":                                            "c.yaml:4: << merges a map",
		head + "+    budget: 5\n    dir: .":                                  "(line 4: remove the + that a diff puts",
		head + "\tbudget: 5":                                                 "(line 4: YAML is indented with spaces, not tabs)",
		"servers: {a: {url: localhost/mcp}}":                                 "c.yaml:1: url must start with http://",
		"a: &a " + strings.Repeat("x", maxBytes/4) + "\nb: [*a, *a, *a, *a]": "past the limit",
		"servers: &a {a: *a}":                                                "past the limit",
		aliasBomb():                                                          "past the limit",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.90q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestKeysWithNothingAfterThem(t *testing.T) {
	got, err := load(t, `
x-shared: &shared {budget: 5}
servers:
  a:
    <<: *shared
    command: x
    args:
    env:
    headers:
    masks:
    rules:
    clients:
    capabilities:
    calls:
      - tool: t
        arguments:
`)
	if err != nil || got[0].Budget != 5 || got[0].Capabilities != nil || got[0].Calls[0].Arguments != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOnlyChosenServersNeedTheirVariables(t *testing.T) {
	const text = "servers:\n  one: {command: x}\n  two: {command: '${MCPSNAP_TEST_UNSET}'}\n"
	if got, err := load(t, text, "one"); err != nil || len(got) != 1 {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := load(t, text, "onw"); err == nil || !strings.Contains(err.Error(), `did you mean "one"?`) {
		t.Errorf("got %v", err)
	}
}

func FuzzDocument(f *testing.F) {
	f.Add("servers:\n  a: &a {command: [x], budget: 1.0, calls: [{tool: t, arguments: {a: '${A:-b}'}}]}\n  b: {<<: [*a]}")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := parseYAML("c.yaml", []byte(text))
		if err == nil {
			err = d.check()
		}
		if err != nil {
			if !strings.HasPrefix(err.Error(), "c.yaml") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		for _, m := range d.root.Get("servers").Members() {
			(&reader{document: d, variables: map[string]string{}}).server(m.Key, m.Value)
		}
	})
}
