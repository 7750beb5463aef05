package secret

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
)

func sample() *Set {
	return New(Sources{
		Variables: map[string]string{
			"KEY": "k3y/with&more", "ZONE": "west", "MODE": "production",
			"ODD": `pä"ss w\ord'<😀>`, "PIN": "hunter2", "PEM": "first line of a key\nsecond line of a key", "AUTH": "Bearer inner-t0ken",
			"DB": "postgres://admin:db-passw0rd@localhost/notes?sslmode=disable", "JSON": `{"api_key": "json-s3cret", "kind": "account"}`,
			"DEBUG": "true", "N": "1", "ACCOUNT": "20481024",
		},
		Header: http.Header{"authorization": {"Bearer t0ken-value"}, "Cookie": {"a=crumbs-1; b=crumbs-2"}, "Content-Type": {"application/json"}, "X-Team": {"field notes"}},
		URL:    "http://ada:pa%20ssword@localhost/mcp?sig=abc%2Bdefgh",
	})
}

func TestText(t *testing.T) {
	s := sample()
	for in, want := range map[string]string{
		"got Bearer t0ken-value.":      "got <Authorization header>.",
		"xt0ken-valuex":                "x<Authorization header>x",
		`value "t0ken-v…`:              `value "<Authorization header>…`,
		"t0ken-v is only a prefix":     "t0ken-v is only a prefix",
		"crumbs-2":                     "<Cookie header b>",
		"k3y%2Fwith%26more":            "${KEY}",
		`{"k":"k3y/with\u0026more"}`:   `{"k":"${KEY}"}`,
		"azN5L3dpdGgmbW9yZQ==":         "${KEY}==",
		"west, not western or my_west": "${ZONE}, not western or my_west",
		"true in 1 case":               "true in 1 case",
		"/mcp?sig=abc%2Bdefgh":         "/mcp?<URL query>",
		"abc+defgh and pa ssword":      "<URL query> and <URL password>",

		// Any escaping of the punctuation.
		`p\u00e4\"ss w\\ord'<\ud83d\ude00>`:             "${ODD}",
		`p\\u00E4\\\"ss w\\\\ord\\u0027\\u003c😀\\u003e`: "${ODD}",
		`p%c3%a4%22ss+w%5Cord'%3C%F0%9F%98%80%3E`:       "${ODD}",
		`p&#228;&quot;ss w\ord&#x27;&lt;😀&gt;`:          "${ODD}",
		"k3y%252Fwith%2526more and k3y/with&amp;more":   "${KEY} and ${KEY}",
		`a\nwest, a%20west, get_hunter2`:                `a\n${ZONE}, a%20${ZONE}, get_${PIN}`,
		`got "pä\"ss w…`:                                `got "${ODD}…`,
		"eDp0MGtlbi12YWx1ZTp5":                          "eDp<Authorization header>Tp5", // x:t0ken-value:y
		"YWRhOnBhIHNzd29yZA==":                          "<URL userinfo>==",
		// Pieces.
		"second line of a key":                "${PEM line 2}",
		"inner-t0ken db-passw0rd json-s3cret": "${AUTH} ${DB password} ${JSON api_key}",
		// What healthy servers say for reasons of their own.
		"In production, an admin may disable the notes of an account, as application/json.": "In production, an admin may disable the notes of an account, as application/json.",
	} {
		if got := s.Text(in); got != want || s.Text(got) != want {
			t.Errorf("%q: got %q, then %q; want %q", in, got, s.Text(got), want)
		}
	}
}

func TestSnapshot(t *testing.T) {
	got := sample().Snapshot(&contract.Snapshot{Calls: []contract.Call{{
		Answer: contract.Answer{Result: []byte(`{"t0ken-\u0076alue":[20481024,204810240,true]}`)},
	}}})
	if got, want := string(got.Calls[0].Result), `{"<Authorization header>":["${ACCOUNT}",204810240,true]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzText(f *testing.F) {
	f.Add("s3cret/\xff\\", "é…", `\`)
	f.Fuzz(func(t *testing.T, value, before, after string) {
		value = "Zq" + value + "7Zq7Zq"
		if got := New(Sources{Variables: map[string]string{"V": value}}).Text(before + " " + value + " " + after); strings.Count(got, "${V}") == 0 {
			t.Errorf("%q is not replaced in %q", value, got)
		}
	})
}

func TestSettingsLeaveTheContractAlone(t *testing.T) {
	s := New(Sources{
		URL:       "http://localhost/mcp?toolset=database&toolset=functions&key=k3y-0f-url",
		Variables: map[string]string{"TIMEOUT_MS": "5000", "TEAM": "platform"},
		Declared:  map[string]string{"TENANT": "acme"},
		Inherited: []string{"PGPASSWORD=swordfish"},
	})
	tool := `{"name":"list_database","description":"Lists the swordfish database of platform, in 5000 ms.","inputSchema":{"properties":` +
		`{"platform":{"enum":["platform","functions","acme","k3y-0f-url"],"maxLength":5000},"name":{"default":"platform"}},"required":["platform"]}}`
	want := strings.NewReplacer("of platform, in 5000", "of ${TEAM}, in ${TIMEOUT_MS}", `"default":"platform"`, `"default":"${TEAM}"`,
		"acme", "${TENANT}", "k3y-0f-url", "<URL query key>").Replace(tool)
	got := s.Snapshot(&contract.Snapshot{Tools: []contract.Tool{{Name: "list_database", Raw: []byte(tool)}}}).Tools[0]
	if got.Name != "list_database" || string(got.Raw) != want {
		t.Errorf("got  %s %s\nwant %s", got.Name, got.Raw, want)
	}
	if got, want := s.Text("list_database: database, functions, swordfish"), "list_database: <URL query toolset>, <URL query toolset 2>, ${PGPASSWORD}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := s.CredentialsIn("database platform acme swordfish k3y-0f-url"); len(got) != 1 || got[0] != "<URL query key>" {
		t.Errorf("the credentials are %q", got)
	}
}

func TestCredentialsInWhatAServerIsHanded(t *testing.T) {
	const pw = "Xq7vLm2Rk9Tz4Wd8"
	for _, form := range []string{
		"postgres://app:PW@db.test/app", "redis://:PW@db.test:6379/0", "mongodb+srv://app:PW@a.test,b.test/app?w=1", "https://PW@log.test/42",
		"host=db.test user=app password=PW sslmode=off", "host=db.test password='PW'", "app:PW@tcp(db.test:3306)/app",
		"Server=db.test;User Id=app;Password=PW;", "Driver={SQL};Uid=app;Pwd={PW}", "jdbc:postgresql://db.test/app?user=app&password=PW",
		"jdbc:sqlserver://db.test:1433;user=app@corp;password=PW", "jdbc:oracle:thin:app/PW@db.test:1521/app", "app/PW@db.test:1521/app",
		"AccountName=app;AccountKey=PW;EndpointSuffix=x.test", "Endpoint=sb://x.test/;SharedAccessKeyName=root;SharedAccessKey=PW",
		"https://x.test/c?sv=2020&sig=PW", "https://hooks.chat.test/services/T01/B02/PW", `{"db":{"apiKey":"PW"}}`, "user: app\npassword: PW",
		"Authorization: Bearer PW", "X-Api-Key: PW", "serve --api-key PW --port 1", "GITHUB_PAT=PW", "curl -u app:PW x",
		"cache.test:6380,password=PW,ssl=True", "api-key=PW,team=notes", "mysql -uroot -pPW app", "sshpass -p PW ssh db.test",
		"redis-cli -h cache.test -a PW", "binddn=app bindpw=PW",
		"<db><password>PW</password></db>", "smtp://ada@mail.test:PW@mail.test:587", "https://rpc.test/v3/PW", "app:PW@10.0.0.1",
		"machine db.test login app password PW", "first.last:PW@tcp(db.test)/app", `{"args": ["--token", "PW"]}`, "https://fn.test/api/f?code=PW",
	} {
		value := strings.Replace(form, "PW", pw, 1)
		for name, from := range map[string]Sources{
			"variable": {Variables: map[string]string{"X": value}}, "env": {Env: []string{"X=" + value}},
			"inherited": {Inherited: []string{"X=" + value}}, "word": {Command: []string{"srv", "--x", value}}, "flag": {Command: []string{"srv", "--x=" + value}},
		} {
			s := New(from)
			if got := s.Known("denied for " + pw + "!"); strings.Contains(got, pw[:4]) || s.CredentialsIn(pw) == nil {
				t.Errorf("%s as %s: got %s", form, name, got)
			}
		}
	}
	s := New(Sources{
		Command: []string{"npx", "@scope/srv@1.2.3", "--api-key", "flag-k3y", "--max-tokens", "4096", "--key-file", "/etc/key.pem", "--no-auth", "image:tag@sha256:0a1b"},
		Env:     []string{"API_KEY=env-k3y", "PROJECT_KEY=PROJ2024", "DB=postgres://app:p@ss/w0rd@db.test/app"},
		Inherited: []string{
			"API_KEY=other-k3y", "GITHUB_TOKEN=inherited-t0ken", "PWD=/home/ada", "TOKEN_URL=https://id.test/t", "SSH_AUTH_SOCK=agent.4021", "KEYMAP=de-latin1",
			"JOB=https://ci.test/run/0a1b2c3d4e5f60718293", "GIT_AUTHOR_NAME=somebody", "REPO=git@host.test:a/b.git",
		},
	})
	const quiet = " @scope/srv@1.2.3 4096 /etc/key.pem image:tag@sha256:0a1b PROJ2024 /home/ada https://id.test/t agent.4021 de-latin1 0a1b2c3d4e5f60718293 somebody git@host.test:a/b.git"
	if got, want := s.Known("flag-k3y env-k3y other-k3y inherited-t0ken p@ss/w0rd"+quiet), "<--api-key> ${API_KEY} ${API_KEY 2} ${GITHUB_TOKEN} ${DB password}"+quiet; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAKeyInThePathOfAURL(t *testing.T) {
	const address = "http://localhost:1/s/shortkey/mcp?v=2"
	for want, from := range map[string]Sources{
		"${URL address} failed":                      {URL: address, Variables: map[string]string{"URL": address}},
		"http://localhost:1/s/<URL path>/mcp failed": {URL: strings.Replace(address, "shortkey", "Xq7vLm2Rk9Tz4Wd8", 1)},
	} {
		if got := New(from).Text(strings.TrimSuffix(from.URL, "?v=2") + " failed"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOrdinarySettingsAreNoCredentials(t *testing.T) {
	for _, pair := range []string{
		"AUTH_REGION=us-east-1", "AUTH_SCOPES=read:org", "TOKEN_MODEL=gpt-4o-mini", "TOKEN_ENCODING=cl100k_base", "JIRA_KEY=PROJ-1234",
		"S3_KEY=reports/2031/q1.csv", "TLS_KEY=certs/server.key", "GOOGLE_APPLICATION_CREDENTIALS=creds/sa.json", "USE_TOKEN=always",
		"POSTGRES_PASSWORD=postgres", "DATABASE_URL=postgres://app:secret@db.test/app", "PLUGIN=github:acme/notes@v1.2.3", "TO=mailto:dev-team@acme.test",
		"CI_COMMIT_TITLE=secret: rotate the keys", "API=https://api.test/v1/notes",
	} {
		_, value, _ := strings.Cut(pair, "=")
		for _, from := range []Sources{{Env: []string{pair}}, {Inherited: []string{pair}}} {
			if got := New(from).Known(value); got != value {
				t.Errorf("%s is shown as %s", pair, got)
			}
		}
	}
	s := New(Sources{
		Command: []string{"sshpass", "-p", "hunter22", "npx", "mcp-remote", "https://mcp.test/s/" + random + "/mcp"},
		Env:     []string{"NEO4J_AUTH=neo4j/pass123", "DB_PASSWORD_PROD=sesame2031", "MAPS_KEY=test-key-123"},
	})
	if got, want := s.Known("hunter22 neo4j/pass123 sesame2031 test-key-123 "+random), "<--password> ${NEO4J_AUTH} ${DB_PASSWORD_PROD} ${MAPS_KEY} <argument 5 path>"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestPasswordsWithPunctuation(t *testing.T) {
	for value, password := range map[string]string{
		"postgres://app:12/k9Tz4W@db.test/app":         "12/k9Tz4W",
		"postgres://app:20312031@db.test/app":          "20312031",
		"postgres://app:a;'<k9Tz4W@db.test/app":        "a;'<k9Tz4W",
		"host=db.test password=a&k9Tz4W sslmode=off":   "a&k9Tz4W",
		"Server=db.test;Password=a&k9Tz4W;User Id=app": "a&k9Tz4W",
		"grant=password&password=k9Tz4W&user=app":      "k9Tz4W",
		"postgres://db.test:5432/app?user=ada@corp":    "",
		"https://host.test:8080/people/ada@corp":       "",
	} {
		var found string
		for _, m := range DetectInSetting(value) {
			found += value[m.Start:m.End]
		}
		if found != password {
			t.Errorf("found %q in %s, want %q", found, value, password)
		}
	}
}
