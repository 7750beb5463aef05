package capture

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// minSecret is the length from which a lone value of a query is hidden. A
// shorter one, such as 1 or true, would be found all over a message.
const minSecret = 6

// URL is a server on the streamable HTTP transport. Every request carries
// header, and none goes to another origin. Errors show neither the URL's query
// nor its userinfo, which is sent as basic authentication.
func URL(address string, header http.Header) Target {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The parser's own error quotes the URL.
		return Target{dial: func(context.Context, *conn) (link, error) {
			return nil, errors.New("the URL is not valid: it must look like https://host/path")
		}}
	}
	return Target{secrets: secretsOf(u), dial: func(_ context.Context, c *conn) (link, error) {
		transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 1 << 20}
		return newHTTPLink(c, transport, u, header), nil
	}}
}

// bare returns a URL without its userinfo, query and fragment.
func bare(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}).String()
}

// secretsOf returns the forms in which a server may echo the query and the
// userinfo, longest first.
func secretsOf(u *url.URL) []string {
	values := []string{u.RawQuery, u.User.String()}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		_, value, _ := strings.Cut(pair, "=")
		values = append(values, pair, value)
	}
	if u.User != nil {
		password, _ := u.User.Password()
		basic := base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
		values = append(values, u.User.Username(), password, basic)
	}
	secrets := []string{}
	if u.RawQuery != "" {
		secrets = append(secrets, "?"+u.RawQuery)
	}
	for _, value := range values {
		decoded, _ := url.QueryUnescape(value)
		for _, form := range []string{value, decoded, html.EscapeString(value), url.QueryEscape(value)} {
			if len(form) >= minSecret {
				secrets = append(secrets, form)
			}
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(secrets)
}

// hide replaces the secrets in a text.
func hide(text string, secrets []string) string {
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, "[redacted]")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
