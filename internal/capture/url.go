package capture

import (
	"context"
	"net/http"
	"net/url"
)

// URL is a server on the streamable HTTP transport. Every request carries
// header, and none goes to another origin. The URL's userinfo is sent as basic
// authentication. Errors give the URL without that and without its query.
func URL(address string, header http.Header) Target {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The parser's own error quotes the URL.
		return unreachable("the URL is not valid: it must look like https://host/path")
	}
	return Target{name: bare(u), dial: func(_ context.Context, c *conn) (link, error) {
		transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 1 << 20}
		return newHTTPLink(c, transport, u, header), nil
	}}
}

// bare returns a URL without its userinfo, query and fragment.
func bare(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}).String()
}
