package scaffold

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/config"
)

func TestNoPasswordOfACommandIsCopied(t *testing.T) {
	for _, c := range [][2]string{
		{"--dsn|app:PW@tcp(db.test)/app", `--dsn, "app:${S_PASSWORD}@tcp(db.test)/app"`},
		{"--dsn|host=db.test password=PW", `--dsn, "host=db.test password=${S_PASSWORD}"`},
		{"--connection-string|Server=db.test;Password=PW;", `--connection-string, "Server=db.test;Password=${S_PASSWORD};"`},
		{"--connection-string=Password=PW;Server=db.test", `"--connection-string=Password=${S_PASSWORD};Server=db.test"`},
		{"-e|GITHUB_PAT=PW|-e|TZ=Europe/Oslo", `-e, "GITHUB_PAT=${GITHUB_PAT}", -e, "TZ=Europe/Oslo"`},
		{`--config|{"apiKey":"PW","port":80}`, `--config, "{\"apiKey\":\"${S_APIKEY}\",\"port\":80}"`},
		{"-c|node s.js --api-key PW --port 80", `-c, "node s.js --api-key ${S_API_KEY} --port 80"`},
		{"-c|API_KEY=PW node s.js", `-c, "API_KEY=${S_API_KEY} node s.js"`},
		{"--db|jdbc:sqlserver://db.test;password=PW", `--db, "${S_URL}"`},
		{"--user|app:PW", `--user, "app:${S_PASSWORD}"`},
		{"--key-file|/etc/key.pem|--auth|oauth|notes-server-v2-linux", `--key-file, /etc/key.pem, --auth, oauth, notes-server-v2-linux`},
	} {
		for _, password := range []string{"swordfish", "s3cr!t"} {
			command := slices.Insert(strings.Split(strings.Replace(c[0], "PW", password, 1), "|"), 0, "srv")
			if got, _ := Config([]config.Server{{Name: "s", Command: command}}); !strings.Contains(got, "[srv, "+c[1]+"]") {
				t.Errorf("want %s in:\n%s", c[1], got)
			}
		}
	}
}

func TestNoKeyOfALineForAShellIsCopied(t *testing.T) {
	const key = "Xq7vLm2Rk9Tz4Wd8"
	for _, command := range [][]string{
		{"TOKEN=" + key, "srv"},
		{"sh", "-c", "npx mcp-remote 'https://mcp.test/s/" + key + "/mcp' --debug"},
		{"sshpass", "-p", key[:9], "ssh", "db.test"},
	} {
		if got, variables := Config([]config.Server{{Name: "s", Command: command}}); strings.Contains(got, key[:9]) || len(variables) != 1 {
			t.Errorf("with the variables %q:\n%s", variables, got)
		}
	}
}
