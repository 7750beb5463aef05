package upstream

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
)

// Proxy starts a proxy on loopback that serves the upstreams and no other host.
// It returns the variables that send a command's traffic there, and make it trust
// the proxy. The hosts in bypass, a list as NO_PROXY has it, are left alone.
func (in *StandIn) Proxy(bypass string) (env []string, err error) {
	var hosts []string
	loopback := false
	for _, s := range in.sites {
		hosts, loopback = append(hosts, s.hostname()), loopback || s.onLoopback()
	}
	root, certificate, err := newCertificates(hosts)
	if err != nil {
		return nil, fmt.Errorf("cannot make the proxy's certificate: %w", err)
	}
	if bypass != "" {
		root = append(root, usualRoots()...)
	}
	file, err := os.CreateTemp("", "mcpsnap-ca-*.pem")
	if err == nil {
		in.closers = append(in.closers, func() error { return os.Remove(file.Name()) })
		_, err = file.Write(root)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write the proxy's certificate: %w", err)
	}
	open, cancel := context.WithCancel(context.Background())
	in.closers = append(in.closers, func() error { cancel(); return nil })
	p := &proxy{in, &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{"http/1.1"}}, open}
	address, err := in.listen(p.serve)
	if err != nil {
		return nil, err
	}

	// What else a server uses on this machine, such as a database, stays in its reach.
	if !loopback {
		bypass = strings.TrimSuffix("localhost,127.0.0.1,::1,"+bypass, ",")
	}
	set := func(value string, names ...string) {
		for _, name := range names {
			env = append(env, name+"="+value)
		}
	}
	set(address, "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy")
	set(bypass, "NO_PROXY", "no_proxy")
	set(file.Name(), "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")
	set("1", "NODE_USE_ENV_PROXY")
	return env, nil
}

// usualRoots returns the certificates that a command would trust without us. Most
// of the variables that name our own replace those, and bypassed hosts need them.
func usualRoots() []byte {
	for _, name := range []string{os.Getenv("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"} {
		if roots, err := os.ReadFile(name); err == nil {
			return roots
		}
	}
	return nil
}

// A proxy never dials: it ends each tunnel itself, and hands the requests in it
// to the stand-in.
type proxy struct {
	*StandIn
	tls *tls.Config
	// open ends when the stand-in is closed.
	open context.Context
}

func (p *proxy) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		p.StandIn.serve(w, r, originOf(r.URL.Scheme, r.URL.Host))
		return
	}
	// Node tunnels plain HTTP too.
	secure, plain := originOf("https", r.Host), originOf("http", r.Host)
	for _, s := range p.sites {
		if s.origin == plain || s.local == plain {
			p.tunnel(w, plain)
			return
		} else if s.origin == secure {
			p.tunnel(w, secure)
			return
		}
	}
	if strings.HasSuffix(r.Host, ":80") {
		secure = plain
	}
	p.StandIn.serve(w, r, secure) // which refuses it
}

func (p *proxy) tunnel(w http.ResponseWriter, origin string) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	raw := conn
	context.AfterFunc(p.open, func() { _ = raw.Close() })
	if _, err := io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	if strings.HasPrefix(origin, "https:") {
		secured := tls.Server(conn, p.tls)
		if err := secured.Handshake(); err != nil {
			if session := p.session.Load(); session != nil {
				session.noteDistrust()
			}
			_ = conn.Close()
			return
		}
		conn = secured
	}
	p.serveConnection(conn, origin)
}

// serveConnection answers the requests on a connection as those for an origin.
func (in *StandIn) serveConnection(conn net.Conn, origin string) {
	server := newServer(func(w http.ResponseWriter, r *http.Request) { in.serve(w, r, origin) })
	_ = server.Serve(&oneConnection{conn: conn}) // returns at once, and leaves the connection being served
}

// oneConnection is a listener that has one connection to give.
type oneConnection struct {
	conn net.Conn
	once sync.Once
}

func (l *oneConnection) Accept() (conn net.Conn, err error) {
	err = net.ErrClosed
	l.once.Do(func() { conn, err = l.conn, nil })
	return conn, err
}

func (l *oneConnection) Close() error   { return nil }
func (l *oneConnection) Addr() net.Addr { return l.conn.LocalAddr() }
