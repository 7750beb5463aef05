package upstream_test

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

func forbidden(t *testing.T) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s reached the real API", r.URL) }
}

func TestReplay(t *testing.T) {
	recorded := []contract.Exchange{
		exchange("GET /items", `{"query":{"page":2}}`, `{"text":"second"}`),
		exchange("GET /items", `{"query":{"state":"open"}}`, `{"text":"first"}`),
		exchange("GET /old", `{}`, `{"status":302,"headers":{"Location":"${upstream.api}/new"}}`),
		exchange("GET /new", `{}`, `{"status":503}`),
		exchange("GET /new", `{}`, `{"json":[1]}`),
	}
	const all = "/items?state=open /items?page=2 /old /new"
	for _, c := range []struct{ name, paths, answers, verdict string }{
		{"as recorded", all, "200 first|200 second|503 |200 [1]", ""},
		{"in another order", "/old /items?page=2 /new /items?state=open", "503 |200 second|200 [1]|200 first", ""},
		{"filter dropped", "/items /items?page=2 /old /new", "200 first|200 second|503 |200 [1]", `changed query.state:"open">`},
		{"not sent", "/items?state=open /old /new", "200 first|503 |200 [1]", "unsent GET /items"},
		{"once more", all + " /new", "200 first|200 second|503 |200 [1]|200 [1]", "changed"},
		{"a further page", all + " /items?page=3", "200 first|200 second|503 |200 [1]|424 mcpsnap: GET /items has no recording\n", "unrecorded GET /items"},
		{"a further page first", "/items?page=3 " + all, "200 second|200 first|200 second|503 |200 [1]", "unrecorded GET /items"},
		{"a new endpoint, retried", all + " /x /x", "200 first|200 second|503 |200 [1]" + strings.Repeat("|424 mcpsnap: GET /x has no recording\n", 2), "unrecorded GET /x"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, forbidden(t))
			r.step.Arguments = []byte(`{"state":"open"}`)
			var answers []string
			call := func() {
				answers = nil
				for path := range strings.FieldsSeq(c.paths) {
					answers = append(answers, r.send("GET "+path, ""))
				}
			}
			o := r.replay(recorded, call)
			equal(t, strings.Join(answers, "|"), c.answers)
			if equal(t, verdict(o), c.verdict); o.Unrecorded == nil {
				equal(t, verdict(r.replay(o.Exchanges, call)), "") // as after an update
			}
		})
	}
}

func TestFaultyRecordings(t *testing.T) {
	r := newRig(t, forbidden(t))
	for want, e := range map[string]contract.Exchange{
		`there is no upstream "apo"; did you mean "api"?`:      {Upstream: "apo", Path: "/"},
		`the path must start with / and have no query`:         exchange("GET /a?b=1", `{}`, `{}`),
		`the status must be a number`:                          exchange("GET /a", `{}`, `{"status":"200"}`),
		`unknown key "body" in the response; it takes status,`: exchange("GET /a", `{}`, `{"body":1}`),
		`the response has two bodies, json and text`:           exchange("GET /a", `{}`, `{"json":1,"text":""}`),
		`the query of the request must be an object`:           exchange("GET /a", `{"query":"a=1"}`, `{}`),
		`the base64 of the response`:                           exchange("GET /a", `{}`, `{"base64":"!"}`),
	} {
		_, err := r.Begin(upstream.Options{Steps: []upstream.Step{{File: "f.json", Recorded: []contract.Exchange{e}}}})
		if err == nil || !strings.HasPrefix(err.Error(), "f.json: exchange 1: "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTrafficBetweenStepsLeavesNoTrace(t *testing.T) {
	hits := 0
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) { hits++; writeJSON(w, "[]") })
	session := r.begin(upstream.Step{Record: true})
	session.Enter(1)
	r.send("GET /items", "")
	session.Leave()
	equal(t, r.send("GET /items", ""), "200 []")
	if trial := session.Try(1, nil, upstream.NoFault, func() { r.send("GET /other", "") }); !trial.Incomplete {
		t.Error("a trial with no recording is complete")
	}
	session.Try(1, nil, upstream.RateLimited, func() { equal(t, r.send("GET /items", "")[:3], "429") })
	o := session.End().Steps[1]
	if equal(t, verdict(o)+show(o.Exchanges), `GET /items {} {"status":200,"json":[]}`); hits != 1 {
		t.Errorf("the real API got %d requests", hits)
	}
}

// The hosts here are never dialled: a replay has no way out, and the client has only the proxy.
func TestProxyServesOnlyTheUpstreams(t *testing.T) {
	in, err := upstream.New(map[string]string{"api": "https://api.invalid", "plain": "http://plain.invalid"})
	if err != nil {
		t.Fatal(err)
	}
	pairs, err := in.Proxy("")
	if err != nil {
		t.Fatal(err)
	}
	env := map[string]string{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	pem, _ := os.ReadFile(env["SSL_CERT_FILE"])
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) || strings.Contains(string(pem), "PRIVATE") {
		t.Fatalf("the file holds %s", pem)
	}
	address, _ := url.Parse(env["HTTPS_PROXY"])
	equal(t, address.Hostname(), "127.0.0.1")
	client := func(roots *x509.CertPool) *http.Client {
		return &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(address), TLSClientConfig: &tls.Config{RootCAs: roots}}}
	}
	plain := exchange("GET /b", `{}`, `{"text":"b"}`)
	plain.Upstream = "plain"
	session, _ := in.Begin(upstream.Options{Steps: []upstream.Step{{Recorded: []contract.Exchange{exchange("GET /a", `{}`, `{"text":"${upstream.api}/c"}`), plain}}}})
	equal(t, fetch(t, client(roots), "GET", "https://api.invalid/a", ""), "200 https://api.invalid/c")
	equal(t, fetch(t, client(roots), "GET", "http://plain.invalid/b", ""), "200 b")
	equal(t, fetch(t, &http.Client{Transport: in.Transport()}, "GET", "https://api.invalid/a", ""), "200 https://api.invalid/c")
	fetch(t, client(roots), "GET", "https://other.invalid/", "")
	fetch(t, client(roots), "GET", "http://api.invalid:81/", "")
	equal(t, verdict(session.End().Steps[0]), "refused https://other.invalid, refused http://api.invalid:81")

	in.Close()
	if _, err := os.Stat(env["SSL_CERT_FILE"]); err == nil {
		t.Error("the certificate is left behind")
	}
}
