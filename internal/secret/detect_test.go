package secret

import (
	"strconv"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
)

// Tokens of real providers' forms are put together here, so that no scanner takes this file for a leak.
const random = "Xq7vLm2Rk9Tz4Wd8Hn3Bc6Jf1Gs5Yp0AeUiO"

var (
	jwt = "ey" + "JhbGciOiJub25lIn0.ey" + "JzdWIiOiIxIn0." + random
	pem = "-----BEGIN " + "PRIVATE KEY-----\n" + random + "\n" + random + "\n-----END " + "PRIVATE KEY-----"
)

func TestDetect(t *testing.T) {
	for in, want := range map[string]string{
		"use gh" + "p_" + random + ".":                     "use <GitHub token>.",
		`a\nsk` + "-proj-" + random:                        `a\n<API key>`,
		"AK" + "IA" + strings.ToUpper(random[:16]):         "<AWS access key>",
		"id " + jwt + ". Next":                             "id <JWT>. Next",
		pem + "\nafter":                                    "<private key>\nafter",
		`{"enrol_token": "` + random + `"}`:                `{"enrol_token": "<enrol_token>"}`,
		`"{\"password\":\"sword\\\"fish\",\"a\":1}"`:       `"{\"password\":\"<password>\",\"a\":1}"`,
		`{"pass": "hunter22"} <password>sesame</password>`: `{"pass": "<pass>"} <password><password></password>`,
		"see the next " + jwt:                              "see the next <JWT>",
		"Password: hunter22, thanks":                       "Password: <Password>, thanks",
		"Authorization: Bearer " + random:                  "Authorization: Bearer <Authorization>",
		"dial mysql://app:swordfish@db.test:3306/x@y":      "dial mysql://app:<password>@db.test:3306/x@y",
		"https://x.test/f?v=1&sig=" + random + "&a=b":      "https://x.test/f?v=1&sig=<sig>&a=b",
		"https://hooks.chat.test/T01/" + random:            "https://hooks.chat.test/T01/<URL key>",
	} {
		var none *Set
		if got := none.Text(in); got != want || none.Text(got) != got {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestDetectIsQuiet(t *testing.T) {
	for _, in := range []string{
		`{"nextPageToken": "R", "next_token": "R", "continuationToken": "R", "cursor": "R", "sha": "R", "password_hash": "R", "key": "R", "signature": "R"}`,
		`{"tokens": 1234567, "token_count": "123456789012345", "max_token": "R", "token_type": "Bearer", "token": "USDC", "public_key": "R"}`,
		`{"password": "********", "secret": "[REDACTED]", "api_key": "${API_KEY}", "pwd": "/home/ada", "password": "must not be empty"}`,
		`{"token": "0x` + strings.Repeat("a1", 20) + `", "password": {"type": "string"}, "secret": true}`,
		`{"nextCursor": "` + jwt + `", "skipToken": "R", "nextForwardToken": "R", "pwd": "src/app", "pass": "100%", "require_password": "always"}`,
		"--- PASS: TestFoo/bar_1 (0.00s) api_key=settings.API_KEY_V2, existingSecret: postgres-creds-2031 ?page_token=" + jwt,
		"https://git.test/acme/webhook-relay/commit/R https://git.test/a/b/blob/R/src/hooks.ts",
		"Enter your password: then press return. A Bearer token is needed. Basic authentication too.",
		"password = request.form.get('password'); token=self.access_token; connect(password=password)",
		`privateKey: pemEncodedPrivateKey, password: this.userPassword, client_secret="your-0auth-secret" Bearer eyJhbGciOiJIUzI1NiIs... a://user:password@host`,
		"gh" + "p_" + strings.Repeat("x", 36) + " sk-learn-is-a-library-for-machine-learning AK" + "IAIOSFODNN7EXAMPLE",
		"https://host.test:8080/a@b https://host.test/commit/R mailto:ada@host.test ssh://git@host.test:22/x eyJwYWdlIjoyfQ==",
		"-----BEGIN " + "PRIVATE KEY-----\n...\n-----END PRIVATE KEY----- -----BEGIN CERTIFICATE-----\nR",
	} {
		in = strings.NewReplacer(`"R"`, `"`+random+`"`, "/R", "/"+random, "\nR", "\n"+random).Replace(in)
		if matches := Detect(in); matches != nil {
			t.Errorf("%s is taken for a %s in %s", in[matches[0].Start:matches[0].End], matches[0].Kind, in)
		}
	}
}

func TestHideCarried(t *testing.T) {
	answer := func(token string) contract.Answer {
		return contract.Answer{Result: []byte(`{"content":[{"text":"Use ` + token + ` now"}],"structuredContent":{"token":"` + token + `"}}`)}
	}
	again := answer("b" + random)
	calls := HideCarried([]contract.Call{{Answer: answer("a" + random), Again: &again}, {Answer: answer("c" + random)}})
	for i, got := range []contract.Answer{calls[0].Answer, *calls[0].Again, calls[1].Answer} {
		if want := answer([]string{"<token>", "<token>", "<token 2>"}[i]); string(got.Result) != string(want.Result) {
			t.Errorf("got %s, want %s", got.Result, want.Result)
		}
	}
}

func TestStandInsDoNotDependOnTheOrderOfKeys(t *testing.T) {
	a, b := `"a":{"token":"a`+random+`"}`, `"b":{"token":"b`+random+`"}`
	for _, data := range []string{"{" + a + "," + b + "}", "{" + b + "," + a + "}"} {
		for _, result := range []string{`{"structuredContent":` + data + `}`, `{"text":` + strconv.Quote(data) + `}`} {
			got := string(HideCarried([]contract.Call{{Answer: contract.Answer{Result: []byte(result)}}})[0].Result)
			if !strings.Contains(strings.ReplaceAll(got, `\`, ""), `"b":{"token":"<token 2>"}`) {
				t.Errorf("got %s", got)
			}
		}
	}
}

func FuzzDetect(f *testing.F) {
	for _, seed := range []string{pem, jwt, `password=\"a\\"`, "a://b:c@d/e@f", "-u a:", "token={", "--key ", "a:b@c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, matches := range [][]Match{Detect(text), DetectInSetting(text)} {
			done := 0
			for _, m := range matches {
				if m.Start < done || m.End <= m.Start || m.End > len(text) {
					t.Fatalf("%v in %q", matches, text)
				}
				done = m.End
			}
		}
		New(Sources{Variables: map[string]string{"TOKEN": text}, URL: text}).Text(text)
	})
}

func BenchmarkDetect(b *testing.B) {
	for name, piece := range map[string]string{
		"prose": "The ferry leaves at 10:30, see https://harbour.test/times?day=1. ",
		"json":  `{"key":"PROJ-12","token":"USDC","author":"somebody","id":"` + random + `"},`,
	} {
		text := strings.Repeat(piece, 1<<20/len(piece))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Detect(text)
			}
		})
	}
}

func TestASemicolonInAPassword(t *testing.T) {
	for setting, want := range map[string]string{
		"host=db.test password=sword;fish7 user=app": "sword;fish7", "Password=sword fish7;User Id=app": "sword fish7", "Password=sword7;": "sword7",
	} {
		if m := DetectInSetting(setting); len(m) != 1 || setting[m[0].Start:m[0].End] != want {
			t.Errorf("%s: got %v, want %s", setting, m, want)
		}
	}
}
