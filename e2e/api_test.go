//go:build e2e

package e2e

import (
	"compress/gzip"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// The name of the mock API is never looked up: mcpsnap reaches it through the mock's
// own proxy, which leads nowhere else.
const (
	apiHost = "api.tracker.test"
	apiKey  = "k3y-0f-the-r3al-api"
)

var stopAPI sync.Map // func(), by script

// api start serves a mock of an issue tracker over TLS, and sets the variables that
// lead mcpsnap there. It logs each request in api.log. api stop shuts it off.
func api(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "stop" {
		stop, _ := stopAPI.Load(ts)
		stop.(func())()
		return
	}
	log, err := os.Create(ts.MkAbs("api.log"))
	ts.Check(err)
	mock := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(log, r.Method, r.URL)
		serveIssues(w, r)
	}))
	mock.TLS = &tls.Config{Certificates: []tls.Certificate{selfSigned(ts)}}
	mock.StartTLS()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != apiHost+":443" {
			fmt.Fprintln(log, "STRAY", r.Host)
			w.WriteHeader(http.StatusForbidden)
			return
		}
		tunnel(w, mock.Listener.Addr().String())
	}))
	stop := sync.OnceFunc(func() {
		proxy.Close()
		mock.Close()
		_ = log.Close()
	})
	stopAPI.Store(ts, stop)
	ts.Defer(stop)
	ts.Check(os.WriteFile(ts.MkAbs("api.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: mock.Certificate().Raw}), 0o666))
	for name, value := range map[string]string{
		"HTTPS_PROXY": proxy.URL, "https_proxy": proxy.URL, "NO_PROXY": "", "no_proxy": "", "SSL_CERT_FILE": ts.MkAbs("api.pem"), "API_KEY": apiKey,
	} {
		ts.Setenv(name, value)
	}
}

func selfSigned(ts *testscript.TestScript) tls.Certificate {
	public, private, err := ed25519.GenerateKey(nil)
	ts.Check(err)
	template := &x509.Certificate{DNSNames: []string{apiHost}, NotAfter: time.Now().Add(time.Hour)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	ts.Check(err)
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: private}
}

func tunnel(w http.ResponseWriter, address string) {
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close() //nolint:errcheck // the other side may have left
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close() //nolint:errcheck // the other side may have left
	fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
	go io.Copy(server, client) //nolint:errcheck // either side may hang up
	_, _ = io.Copy(client, server)
}

// serveIssues has what real APIs have: a key, cookies, compression, a redirect, and
// pages that are linked by their full address.
func serveIssues(w http.ResponseWriter, r *http.Request) {
	var body any
	switch route := r.Method + " " + r.URL.Path; {
	case r.Header.Get("Authorization") != "Bearer "+apiKey:
		http.Error(w, "bad credentials", http.StatusUnauthorized)
		return
	case route == "GET /v1/me":
		http.Redirect(w, r, "https://"+apiHost+"/v1/users/ada", http.StatusFound)
		return
	case route == "GET /v1/users/ada":
		body = map[string]any{"login": "ada"}
	case route == "GET /v1/issues" && r.FormValue("page") == "":
		body = map[string]any{"titles": []string{"First"}, "next": "https://" + apiHost + "/v1/issues?page=2"}
	case route == "GET /v1/issues":
		body = map[string]any{"titles": []string{"Second"}}
	case route == "POST /v1/repos":
		body = map[string]any{"url": "https://" + apiHost + "/v1/repos/7"}
	default:
		http.NotFound(w, r)
		return
	}
	http.SetCookie(w, &http.Cookie{Name: "session", Value: "c00kie-0f-the-api"})
	w.Header().Set("Content-Type", "application/json")
	var out io.Writer = w
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		defer zipped.Close() //nolint:errcheck // the other side may have left
		out = zipped
	}
	_ = json.NewEncoder(out).Encode(body)
}
