package capture

import (
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func redactSecret(text string) string { return strings.ReplaceAll(text, secret, "[secret]") }

func TestCommandsThatFail(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	for want, target := range map[string]Target{
		"the command is empty": Command(nil, nil, ""),
		"cannot start mcpsnap-no-such-command: command not found in PATH": Command([]string{"mcpsnap-no-such-command"}, nil, ""),
		"there is no directory " + missing:                                Command([]string{"go"}, nil, missing),
		"the server exited with code 3\nThe end of its stderr:\n    loading the config\n" +
			"    fatal: cannot reach the database FAKE_SECRET=[secret]": fakeCommand("-mode", "echo", "-fault", "exit"),
		"exited with code 3": fakeCommand("-fault", "exit,grandchild"),
		"not a JSON-RPC message: Server listening on stdio FAKE_SECRET=[secret]\n": fakeCommand("-mode", "echo", "-fault", "stdout-log"),
		`not a JSON-RPC message: {"level":"info","id":2,"msg":"listing"}`:          fakeCommand("-fault", "stdout-json-log"),
		"the database is down FAKE_SECRET=[secret]":                                fakeCommand("-mode", "echo", "-fault", "page-error"),
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			fails(t, target, Options{Redact: redactSecret}, want)
		})
	}
	fails(t, fakeCommand("-fault", "hang"), Options{Timeout: 100 * time.Millisecond}, "connecting: no answer within the timeout of 100ms")
}

func TestDeathInACall(t *testing.T) {
	log := tempFile(t, "")
	s := open(t, fakeCommand("-fault", "exit-on-call", "-log", log), Options{})
	contains(t, callTool(t, s, "greet", "").Failure, "the server exited with code 3\n", "cannot reach the database")
	contains(t, callTool(t, s, "count", "").Failure, "not sent", "exited with code 3")
	equal(t, strings.Count(readFile(t, log), "tools/call"), 1)
}

func TestSecretsAreRedactedBeforeTheCut(t *testing.T) {
	r := redactor(redactSecret)
	equal(t, r.line(strings.Repeat("x", quoteBytes-4)+secret), strings.Repeat("x", quoteBytes-4)+"[sec…")
	equal(t, r.tail(secret+strings.Repeat("x", tailBytes-4)), "    …ret]"+strings.Repeat("x", tailBytes-4))
	equal(t, r.line("a\x1b[2J\r\nb"), `a\x1b[2J b`)
}
