package scaffold

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/config/yamlfile"
)

func TestConfigCopiesNoSecretAndLoads(t *testing.T) {
	servers, _, err := ClientServers([]byte(`{"mcpServers": {
		"my notes": {"command": "npx", "args": ["-y", "a: b", "--api-key", "SECRET1", "--token=SECRET2", "postgres://u:SECRET3@localhost/db"],
			"env": {"DB_PASSWORD": "SECRET4", "DEBUG": true, "REGION": "${env:ZONE}"}},
		"web": {"url": "http://localhost/mcp?key=SECRET5", "headers": {"Authorization": "Bearer SECRET6", "X-Key": "SECRET7"}}
	}}`))
	if err != nil {
		t.Fatal(err)
	}
	text, variables := Config(servers)
	want := []string{"DB_PASSWORD", "MY_NOTES_API_KEY", "MY_NOTES_URL", "TOKEN", "WEB_TOKEN", "WEB_URL", "WEB_X_KEY", "ZONE"}
	if strings.Contains(text, "SECRET") || !slices.Equal(variables, want) {
		t.Errorf("variables %v in:\n%s", variables, text)
	}
	for _, name := range variables {
		t.Setenv(name, "http://v")
	}
	file := filepath.Join(t.TempDir(), yamlfile.FileName)
	// The commented settings must be valid too.
	if err := os.WriteFile(file, []byte(strings.ReplaceAll(text, "\n    # ", "\n    ")), 0o666); err != nil {
		t.Fatal(err)
	}
	loaded, err := yamlfile.Load(file, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(loaded[0].Command, "|"); got != "npx|-y|a: b|--api-key|http://v|--token=http://v|http://v" || len(loaded[0].Calls) != 1 {
		t.Errorf("got command %s and %d calls", got, len(loaded[0].Calls))
	}
}

func TestEditorConfig(t *testing.T) {
	servers, notes, err := ClientServers([]byte(`{
		// "servers": {},
		"servers": {
			"a": {"command": "node", "args": ["${workspaceFolder}/s.js", "${input:api-key}", "//,]", /* why */],
				"env": {"NODE_ENV": "production", "PORT": 8080, "DATA": "/var/notes", "K": "SECRET1", "GONE": null}},
			"b": {"command": "docker run", "args": ["-e", "PAT=SECRET_0123456789abcdefghij", "--no-auth", "image", "--max-tokens", "4096"],
				"env": {"K": "u:SECRET2@${env:HOST}"}, "envFile": ".env"},
			"c": {"url": "http://localhost/s/SECRET_0123456789abcdefghij/mcp", "headers": {"X-Key": "${KEY:-none}"}},
			"old": {"type": "sse", "url": "http://localhost/sse"},
			"off": {"command": "x", "disabled": true},
		},
	}`))
	if err != nil {
		t.Fatal(err)
	}
	text, variables := Config(servers)
	got := text + strings.Join(append(notes, variables...), " ")
	for _, want := range []string{
		`[node, ./s.js, "${API_KEY}", "//,]"]`,
		"NODE_ENV: production\n      PORT: 8080\n      DATA: /var/notes\n      K: \"${K}\"\n    #",
		`[docker, run, -e, "PAT=${PAT}", --no-auth, image, --max-tokens, 4096]`,
		`X-Key: "${KEY:-none}"`,
		`envFile of "b"`, `"old", which is on the older`, `"off", which is disabled. API_KEY C_URL K K_2 PAT`,
	} {
		if !strings.Contains(got, want) || strings.Contains(got, "SECRET") {
			t.Errorf("want %s, and no secret, in:\n%s", want, got)
		}
	}
}

func FuzzClientServers(f *testing.F) {
	f.Add(`{"servers": {"a": {"command": "x ${env:A}", "args": [1, null,], "env": {"": "${input:}"}}}} // end`)
	f.Fuzz(func(t *testing.T, data string) {
		if json.Valid([]byte(data)) && string(withoutComments([]byte(data))) != data {
			t.Errorf("plain JSON became %s", withoutComments([]byte(data)))
		}
		servers, _, _ := ClientServers([]byte(data))
		Config(servers)
	})
}

func TestGoTest(t *testing.T) {
	for source, want := range map[string]string{
		"package s\nfunc New(a int) *mcp.Server\nfunc build() (*mcp.Server, error)": "mcptest.Suite(t, build)",
		"package s\nfunc New() *server.MCPServer":                                   "mcptest.Pipe(server.NewStdioServer(New()))",
		"package main\nimport \"github.com/modelcontextprotocol/go-sdk/mcp\"":       `mcptest.Command("go", "run", ".")`,
		"package s\nfunc (T) New() *mcp.Server":                                     "has no function that takes nothing",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "s.go"), []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := GoTest(dir)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s:\ngot %s\nwant %s", source, got, want)
		}
	}
}
