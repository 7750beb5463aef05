package upstream_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

func TestRecordingIsForAReviewer(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("X-Request-Id", rand.Text())
		w.Header().Set("X-RateLimit-Remaining", "41")
		switch req.URL.Path {
		case "/zipped":
			w.Header().Set("Content-Encoding", "gzip")
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Link", `<http://`+req.Host+`/zipped?page=2>; rel="next"`)
			zipped := gzip.NewWriter(w)
			fmt.Fprint(zipped, `{"z": 12345678901234567890, "a": 1.50}`)
			_ = zipped.Close()
		case "/binary":
			fmt.Fprint(w, "\x89PNG\r\n\x1a\n")
		case "/file.json":
			fmt.Fprint(w, "{\n  \"a\": 1\n}\n")
		default:
			w.WriteHeader(http.StatusNoContent)
		}
	})
	call := func() (got string) {
		var upload bytes.Buffer
		form := multipart.NewWriter(&upload)
		_ = form.WriteField("title", "A file")
		_ = form.Close()
		return strings.Join([]string{
			r.send("GET /zipped?b=2&a=x+y&b=1", "", "Accept: */*", "X-Api-Version: 3", "Traceparent: "+rand.Text(), "Accept-Encoding: br, gzip"),
			r.send("GET /binary", ""), r.send("GET /file.json", ""),
			r.send("PUT /a%20b/c%2fd", "n=1", "Content-Type: application/x-www-form-urlencoded"),
			r.send("POST /upload", upload.String(), "Content-Type: "+form.FormDataContentType()),
		}, "|")
	}
	var live, replayed string
	recorded := r.record(func() { live = call() })
	equal(t, show(recorded), `PUT /a b/c%2Fd {"form":{"n":"1"}} {"status":204}
GET /binary {} {"status":200,"headers":{"content-type":"image/png"},"base64":"iVBORw0KGgo="}
GET /file.json {} {"status":200,"text":"{\n  \"a\": 1\n}\n"}
POST /upload {"parts":[{"name":"title","text":"A file"}]} {"status":204}
GET /zipped {"query":{"a":"x y","b":["2","1"]},"headers":{"x-api-version":"3"}} `+
		`{"status":200,"headers":{"link":"<${upstream.api}/zipped?page=2>; rel=\"next\""},"json":{"z":12345678901234567890,"a":1.50}}`)
	equal(t, verdict(r.replay(recorded, func() { replayed = call() })), "")
	equal(t, replayed, live)
}

func TestNoCredentialIsRecorded(t *testing.T) {
	const key, clientSecret, issued, cookie, signature, session = "k3y-from-the-env", "s3cret of the client", "issued-token", "c00kie-of-the-api", "5igna7ure0f4link", "se55ion-4b1d"
	r := newRig(t, func(w http.ResponseWriter, req *http.Request) {
		switch req.URL.Path {
		case "/token":
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: cookie})
			writeJSON(w, `{"access_token":"`+issued+`","refresh_token":"refresh-me","token_type":"bearer","sid":"`+session+`"}`)
		case "/me":
			writeJSON(w, `{"seen":"`+req.Header.Get("Authorization")+`","cookie":"`+cookie+`","file":"https://files.test/a?sig=`+signature+`","key":"T-1","next_page_token":"p2p2p2p2p2p2p2"}`)
		}
	})
	call := func(key, clientSecret, code string) {
		field := func(body, name string) string {
			_, rest, _ := strings.Cut(body, `"`+name+`":"`)
			value, _, _ := strings.Cut(rest, `"`)
			return value
		}
		token := r.send("POST /token", "grant_type=authorization_code&code="+code+"&client_secret="+clientSecret, "Content-Type: application/x-www-form-urlencoded")
		r.send("GET /me", "", "Authorization: Bearer "+field(token, "access_token"), "X-Session-Token: "+field(token, "sid"), "Cookie: sid="+cookie)
		r.send("GET /bot"+key+"/send?appid="+key+"&key=T-1", "")
	}
	r.variables = map[string]string{"API_KEY": key}
	recorded := r.record(func() { call(key, clientSecret, "one-time-code") })
	equal(t, show(recorded), `GET /bot${API_KEY}/send {"query":{"appid":"${API_KEY}","key":"T-1"}} {"status":200}
GET /me {"headers":{"authorization":"Bearer <access_token>","x-session-token":"<x-session-token>"}} `+
		`{"status":200,"json":{"seen":"Bearer <access_token>","cookie":"<cookie>","file":"https://files.test/a?sig=<sig>","key":"T-1","next_page_token":"p2p2p2p2p2p2p2"}}
POST /token {"form":{"client_secret":"<client_secret>","code":"<code>","grant_type":"authorization_code"}} `+
		`{"status":200,"json":{"access_token":"<access_token>","refresh_token":"<refresh_token>","token_type":"bearer","sid":"<x-session-token>"}}`)

	r.variables = map[string]string{"API_KEY": "placeholder"}
	equal(t, verdict(r.replay(recorded, func() { call("placeholder", "x", "y") })), "")
}

func TestParallelRequestsGiveTheSameBytes(t *testing.T) {
	var polls atomic.Int32
	r := newRig(t, func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/poll" {
			fmt.Fprint(w, polls.Add(1))
		} else {
			fmt.Fprint(w, req.URL)
		}
	})
	call := func() {
		var sending sync.WaitGroup
		for i := range 20 {
			path := fmt.Sprint("/items?id=", i)
			sending.Go(func() { equal(t, r.send("GET "+path, ""), "200 "+path) })
		}
		sending.Wait()
		equal(t, r.send("GET /poll", "")+r.send("GET /poll", ""), "200 1200 2")
	}
	first := r.run(upstream.Step{Record: true}, call).Exchanges
	polls.Store(0)
	equal(t, show(r.record(call)), show(first))
	for range 50 {
		o := r.replay(first, call)
		equal(t, verdict(o)+show(o.Exchanges), show(first))
	}
}

func TestMasks(t *testing.T) {
	const a, b = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"
	r := newRig(t, func(w http.ResponseWriter, req *http.Request) {
		writeJSON(w, `{"ids":["`+a+`","`+b+`"],"email":"ada@example.com","at":"2026-01-02T03:04:05Z","path":"`+req.URL.Path+`"}`)
	})
	r.step.Masks = []store.Mask{{Preset: "uuid"}, {Path: "nonce"}, {Path: "email"}, {Path: "at"}}
	call := func(madeUp string, ids ...string) {
		r.send("POST /new?nonce="+rand.Text(), `{"id":"`+madeUp+`"}`, "Content-Type: application/json")
		for _, id := range ids {
			if got := r.send("GET /"+id, ""); !strings.Contains(got, `"path":"/`+id) {
				t.Errorf("%s got %s", id, got)
			}
		}
	}
	recorded := r.record(func() { call("33333333-3333-4333-8333-333333333333", a, b) })
	equal(t, show(recorded[2:]), `POST /new {"query":{"nonce":"<nonce-1>"},"json":{"id":"<uuid-1>"}} `+
		`{"status":200,"json":{"ids":["`+a+`","`+b+`"],"email":"<masked>","at":"2026-01-02T03:04:05Z","path":"/new"}}`)
	equal(t, verdict(r.replay(recorded, func() { call("44444444-4444-4444-8444-444444444444", b, a) })), "")
}

func TestLimits(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, req *http.Request) {
		switch req.URL.Path {
		case "/large":
			_, _ = w.Write(make([]byte, upstream.MaxBody+1))
		case "/brotli":
			w.Header().Set("Content-Encoding", "br")
			fmt.Fprint(w, "x")
		case "/endless":
			w.Header().Set("Content-Type", "text/event-stream")
			for req.Context().Err() == nil {
				fmt.Fprint(w, strings.Repeat("data: more\n\n", 1000))
			}
		case "/dropped":
			panic(http.ErrAbortHandler)
		}
	})
	for want, call := range map[string]func() string{
		"the response to GET /large is larger than the limit of 16 MiB": func() string { return r.send("GET /large", "") },
		"the body of PUT /x is larger than the limit":                   func() string { return r.send("PUT /x", strings.Repeat("x", upstream.MaxBody+1)) },
		`the response to GET /brotli is compressed with "br"`:           func() string { return r.send("GET /brotli", "") },
		"the response to GET /endless is an endless stream":             func() string { return r.send("GET /endless", "") },
		"GET /live opens a WebSocket":                                   func() string { return r.send("GET /live", "", "Upgrade: websocket") },
		"GET /dropped did not reach":                                    func() string { return r.send("GET /dropped", "") },
	} {
		var got string
		if o := r.run(upstream.Step{Record: true}, func() { got = call() }); !strings.HasPrefix(verdict(o), "refused "+want) || !strings.HasPrefix(got, "424 ") {
			t.Errorf("got %q and %.80q, want %q", verdict(o), got, want)
		}
	}
}

func TestAQuietStreamIsRefusedByName(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, req *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-req.Context().Done()
	})
	session, err := r.Begin(upstream.Options{Steps: []upstream.Step{{Record: true}}, Timeout: 2 * time.Second})
	if err != nil {
		t.Fatal(err)
	}
	r.send("GET /events", "")
	equal(t, verdict(session.End().Steps[0]), "refused the response to GET /events is an endless stream, or one that takes more than 1s, which is half the timeout")
}

func TestAMaskDoesNotHideAGivenValueThatChanges(t *testing.T) {
	const argument, listed, other = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222", "33333333-3333-4333-8333-333333333333"
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, `["`+listed+`","`+other+`"]`) })
	r.step.Arguments, r.step.Masks = []byte(`{"id":"`+argument+`"}`), []store.Mask{{Preset: "uuid"}, {Path: "nonce"}}
	call := func(id, owner string) func() {
		return func() {
			r.send("GET /owners", "")
			r.send("GET /items?nonce="+rand.Text()+"&id="+id+"&owner="+owner, "")
		}
	}
	recorded := r.record(call(argument, listed))
	equal(t, verdict(r.replay(recorded, call(argument, listed))), "")
	equal(t, verdict(r.replay(recorded, call(argument, other))), `changed query.owner:"`+listed+`">"`+other+`"`)
	equal(t, verdict(r.replay(recorded, call("44444444-4444-4444-8444-444444444444", listed))), `changed query.id:"`+argument+`">"<uuid-1>"`)
}

func TestKeysAsServersSendThem(t *testing.T) {
	r := newRig(t, func(http.ResponseWriter, *http.Request) {})
	send := func() {
		key, escaped := r.variables["API_KEY"], r.variables["SERVICE_KEY"]
		r.send("GET /raw?appid="+key+"&svc="+escaped, "")
		r.send("GET /signed", "", "Api-Sign: "+rand.Text(), "X-Hmac: "+rand.Text(), "X-Sign-In: page")
		r.send("GET /user", "", "Authorization: Basic "+base64.StdEncoding.EncodeToString([]byte(key+":X")))
	}
	r.variables = map[string]string{"API_KEY": "k3y+with/s1gns=", "SERVICE_KEY": "h4nded%2Bout%2Fesc4ped%3D"}
	recorded := r.record(send)
	equal(t, show(recorded), `GET /raw {"query":{"appid":"${API_KEY}","svc":"${SERVICE_KEY}"}} {"status":200}
GET /signed {"headers":{"api-sign":"<api-sign>","x-hmac":"<x-hmac>","x-sign-in":"page"}} {"status":200}
GET /user {"headers":{"authorization":"Basic ${API_KEY}"}} {"status":200}`)
	r.variables = map[string]string{"API_KEY": "placeholder", "SERVICE_KEY": "another-one"}
	equal(t, verdict(r.replay(recorded, send)), "")
}

func TestOlderSpellingsOfCompression(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Encoding", req.URL.Path[1:])
		var packed io.WriteCloser = gzip.NewWriter(w)
		if req.URL.Path == "/deflate" {
			packed, _ = flate.NewWriter(w, flate.BestSpeed)
		}
		fmt.Fprint(packed, "plain")
		_ = packed.Close()
	})
	r.record(func() { equal(t, r.send("GET /x-gzip", "")+r.send("GET /deflate", ""), "200 plain200 plain") })
}

func TestAnyDefaultReplaysUnderAnyName(t *testing.T) {
	r := newRig(t, func(http.ResponseWriter, *http.Request) {})
	call := func() {
		key := r.variables["API_KEY"]
		r.send("POST /bot"+key+"/send?appid="+key+"&mode=test", "<k>"+key+"</k>")
	}
	r.variables = map[string]string{"API_KEY": "k3y-from-the-env"}
	recorded := r.record(call)
	for _, fallback := range []string{"test", "x", ""} {
		r.variables["API_KEY"] = fallback
		o := r.replay(recorded, call)
		equal(t, verdict(o)+show(o.Exchanges), show(recorded))
	}
}

func TestASessionIsACredentialAfterALoginAndInAHeader(t *testing.T) {
	const a, b, c = "Xq7vLm2Rk9Tz4Wd8", "0f6c1d52-7a4e-4b19-9c3d-58e2a7b1f604", "Hs3nB8wYp5Jc2Vg6"
	r := newRig(t, func(w http.ResponseWriter, req *http.Request) {
		if body := map[string]string{"/login": `{"sessionId":"` + a + `"}`, "/open": `{"id":"` + b + `"}`, "/talk": `{"session_id":"` + c + `"}`}[req.URL.Path]; body != "" {
			writeJSON(w, body)
		}
	})
	call := func() {
		value := func(body string) string { return strings.Split(body, `"`)[3] }
		r.send("GET /a?sid="+value(r.send("POST /login", `{"password":"pa55-word"}`, "Content-Type: application/json")), "")
		r.send("GET /b", "", "X-App-Session: "+value(r.send("POST /open", "")))
		r.send("GET /talk", "")
	}
	recorded := r.record(call)
	if got := show(recorded); strings.Contains(got, a) || strings.Contains(got, b) || !strings.Contains(got, c) {
		t.Error(got)
	}
	equal(t, verdict(r.replay(recorded, call)), "")
}
